package daemon

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/webport"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/page"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

const (
	// httpsPort is where clients look for a relay's WebSocket.
	httpsPort = websock.Port
	// defaultConnections take about 120 MiB.
	defaultConnections = 2048
	// defaultConnectionsPerSource are both players of each room that a source may open.
	defaultConnectionsPerSource = 128
)

// Web describes a relay's HTTPS port, by which players come when their network passes no UDP, and browsers always.
type Web struct {
	// Addr is the TCP address to listen on, such as ":443".
	Addr string
	// The certificate is either in CertFile and KeyFile, which are read again when they change, or
	// obtained for Domain by ACME. With neither, the port speaks plain HTTP, for a reverse proxy.
	CertFile, KeyFile string
	Domain            string
	// CertDir keeps what ACME gave, and ACME is the directory of an authority other than Let's Encrypt.
	CertDir, ACME string
	// Proxies are the reverse proxies whose word on a client's address counts.
	Proxies []netip.Prefix
	// Page, if set, is the game for browsers: see package page.
	Page fs.FS
	// Connections bounds those in all, and ConnectionsPerSource those from an IPv4 address or IPv6 /64. Zero means 2048 and 128.
	Connections, ConnectionsPerSource int
}

func (w Web) plain() bool { return w.CertFile == "" && w.Domain == "" }

// check finds what is wrong before anything is opened.
func (w Web) check() error {
	addr, err := net.ResolveTCPAddr("tcp", w.Addr)
	switch {
	case err != nil:
		return fmt.Errorf("--https is %q; it must be like :443 or 192.0.2.1:443", w.Addr)
	case (w.CertFile == "") != (w.KeyFile == ""):
		return errors.New("give both --tls-cert and --tls-key")
	case w.CertFile != "" && w.Domain != "":
		return errors.New("give --domain or --tls-cert, not both")
	case w.plain() && len(w.Proxies) == 0 && !addr.IP.IsLoopback():
		return errors.New("--https needs a certificate: give --domain, or --tls-cert and --tls-key; behind a reverse proxy, name that with --proxy")
	}
	return nil
}

// webListener is a port that is bound, and has yet to be served.
type webListener struct {
	Web
	listener     *net.TCPListener
	certificates certificates // nil for plain HTTP
}

func (w Web) listen(log *eventLog) (*webListener, error) {
	if err := w.check(); err != nil {
		return nil, err
	}
	var err error
	l := &webListener{Web: w}
	if w.Domain != "" {
		l.certificates, err = newACME(w, log)
	} else if w.CertFile != "" {
		l.certificates, err = newCertFiles(w.CertFile, w.KeyFile, log)
	}
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", w.Addr)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; a port below 1024 needs root, or CAP_NET_BIND_SERVICE", err)
	} else if err != nil {
		return nil, err
	}
	l.listener = listener.(*net.TCPListener)
	return l, nil
}

// publicPort is where the world reaches the listener. A proxy stands at 443, and ACME works only if 443 leads here.
func (l *webListener) publicPort() uint16 {
	if l.CertFile == "" || len(l.Proxies) > 0 {
		return httpsPort
	}
	return l.listener.Addr().(*net.TCPAddr).AddrPort().Port()
}

func (l *webListener) config(limits relay.Limits, udpPort uint16) webport.Config {
	defaults := relay.DefaultLimits()
	cfg := webport.Config{Proxies: l.Proxies, Page: http.HandlerFunc(noPage), Limits: webport.Limits{
		Connections:          cmp.Or(l.Connections, defaultConnections),
		ConnectionsPerSource: cmp.Or(l.ConnectionsPerSource, defaultConnectionsPerSource),
		OpensPerSecond:       cmp.Or(limits.HandshakesPerSecond, defaults.HandshakesPerSecond),
		// The relay tells a client who is over its own limit, and so must be the first to notice.
		BytesPerSecond: 2 * cmp.Or(limits.BytesPerSecond, defaults.BytesPerSecond),
	}}
	if l.Page != nil {
		files := page.Handler(l.Page)
		cfg.Page = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Server-Timing", fmt.Sprintf("%s;desc=%d", websock.RelayTiming, udpPort))
			files.ServeHTTP(w, r)
		})
	}
	if l.certificates != nil {
		// A WebSocket needs HTTP/1.1, and one request at a time keeps a connection's cost bounded.
		cfg.TLS = &tls.Config{GetCertificate: l.certificates.get, NextProtos: append([]string{"http/1.1"}, l.certificates.protocols()...)}
	}
	return cfg
}

func noPage(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "This is a game's relay. It was built without the game's web page.", http.StatusNotFound)
}
