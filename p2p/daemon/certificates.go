package daemon

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/idna"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
)

// certificates give the HTTPS port its present certificate.
type certificates interface {
	get(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// protocols are those of TLS that they need beside HTTP.
	protocols() []string
	// keep looks after the certificate until ctx ends.
	keep(ctx context.Context)
}

// rereadEvery is how soon a renewed certificate is taken up.
const rereadEvery = 2 * time.Second

// certFiles are a certificate and key that the operator provides, and replaces from time to time.
type certFiles struct {
	cert, key string
	log       *eventLog
	present   atomic.Pointer[tls.Certificate]
}

func newCertFiles(cert, key string, log *eventLog) (*certFiles, error) {
	files := &certFiles{cert: cert, key: key, log: log}
	_, err := files.read()
	return files, err
}

func (f *certFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.present.Load(), nil }

func (*certFiles) protocols() []string { return nil }

// read leaves the present certificate in use if the files make none, as when only one has been replaced so far.
func (f *certFiles) read() (changed bool, err error) {
	certPEM, err := readText(f.cert, maxPEMBytes)
	if err != nil {
		return false, fmt.Errorf("reading the certificate: %w", err)
	}
	keyPEM, err := readText(f.key, maxPEMBytes)
	if err != nil {
		return false, fmt.Errorf("reading the certificate's key: %w", err)
	}
	pair, err := tls.X509KeyPair([]byte(certPEM), []byte(keyPEM))
	if err != nil {
		return false, fmt.Errorf("%q and %q are not a certificate and its key, in PEM and with no password: %w", f.cert, f.key, err)
	}
	former := f.present.Swap(&pair)
	return former == nil || !slices.EqualFunc(former.Certificate, pair.Certificate, slices.Equal), nil
}

// maxPEMBytes is many times a certificate with its chain.
const maxPEMBytes = 1 << 20

func (f *certFiles) keep(ctx context.Context) {
	f.log.certificate(f.present.Load())
	var problem string // which is logged once for as long as it lasts
	for job.Sleep(ctx, rereadEvery) {
		changed, err := f.read()
		if changed {
			f.log.certificate(f.present.Load())
		}
		if err == nil {
			problem = ""
		} else if err.Error() != problem {
			problem = err.Error()
			f.log.add("keeping the last certificate", slog.String("reason", problem))
		}
	}
}

const (
	// After a failure, an authority is asked again at doubling intervals. Let's Encrypt allows five failures an hour.
	firstACMEWait = 2 * time.Minute
	lastACMEWait  = time.Hour
	// expiryWarning is well after a renewal should have come, which is when a third of a certificate's life is left.
	expiryWarning = 7 * 24 * time.Hour
)

// acmeCertificates are obtained and renewed by the TLS-ALPN challenge, which needs no port but 443.
type acmeCertificates struct {
	manager  *autocert.Manager
	domain   string
	log      *eventLog
	obtained atomic.Bool
}

func newACME(w Web, log *eventLog) (*acmeCertificates, error) {
	domain, err := idna.Lookup.ToASCII(strings.TrimSuffix(strings.TrimSpace(w.domain), "."))
	if err != nil || !strings.Contains(domain, ".") || strings.Trim(domain, "0123456789.") == "" {
		return nil, fmt.Errorf("--domain is %q; it must be a name like relay.example.org", w.domain)
	}
	dir, err := certDir(w.certDir)
	if err != nil {
		return nil, fmt.Errorf("there is nowhere to keep certificates: %w; give --cert-dir", err)
	}
	return &acmeCertificates{domain: domain, log: log, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(domain),
		Cache: autocert.DirCache(dir), Client: &acme.Client{DirectoryURL: w.acme},
	}}, nil
}

// certDir returns a folder that can be written. Without one, each start would use up one of the few certificates that a name may have in a week.
func certDir(given string) (string, error) {
	dir := cmp.Or(given, os.Getenv("STATE_DIRECTORY")) // which systemd sets
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(config, "backtrack-relay")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	trial, err := os.MkdirTemp(dir, "trial")
	if err != nil {
		return "", err
	}
	return dir, os.Remove(trial)
}

func (*acmeCertificates) protocols() []string { return []string{acme.ALPNProto} }

// get answers the authority's challenge at any time. Nobody else may set off a
// request to it, so they get the one certificate that keep has obtained, or none.
func (a *acmeCertificates) get(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if slices.Equal(hello.SupportedProtos, a.protocols()) {
		return a.manager.GetCertificate(hello)
	}
	if !a.obtained.Load() {
		return nil, fmt.Errorf("there is no certificate for %s yet", a.domain)
	}
	return a.obtain()
}

// obtain is quick once there is a certificate, which the manager then renews.
func (a *acmeCertificates) obtain() (*tls.Certificate, error) {
	return a.manager.GetCertificate(&tls.ClientHelloInfo{ServerName: a.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}})
}

func (a *acmeCertificates) keep(ctx context.Context) {
	present, err := a.obtain()
	for wait := firstACMEWait; err != nil; wait = min(2*wait, lastACMEWait) {
		a.log.add("no certificate yet; TCP port 443 of the domain must lead to this relay", slog.String("reason", err.Error()), slog.Duration("next_try_in", wait))
		if !job.Sleep(ctx, wait) {
			return
		}
		present, err = a.obtain()
	}
	a.obtained.Store(true)
	a.log.certificate(present)
	// The manager renews in silence, and fails in silence.
	for job.Sleep(ctx, lastACMEWait) {
		switch latest, err := a.obtain(); {
		case err == nil && !latest.Leaf.Equal(present.Leaf):
			present = latest
			a.log.certificate(present)
		case time.Until(present.Leaf.NotAfter) < expiryWarning:
			a.log.add("the certificate has not been renewed; TCP port 443 of the domain must lead to this relay", slog.Time("expires", present.Leaf.NotAfter))
		}
	}
}

func (l *eventLog) certificate(c *tls.Certificate) {
	l.add("certificate", slog.String("names", strings.Join(c.Leaf.DNSNames, " ")), slog.Time("expires", c.Leaf.NotAfter))
}
