package daemon

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// onDisk is a certificate in use, and what its files first held.
type onDisk struct {
	*certFiles
	certPEM, keyPEM []byte
}

func newOnDisk(tb testing.TB, log *eventLog) onDisk {
	key, template := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), &x509.Certificate{}
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	d := onDisk{
		&certFiles{cert: filepath.Join(tb.TempDir(), "cert"), key: filepath.Join(tb.TempDir(), "key"), log: log},
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}
	d.replace(tb, d.certPEM, d.keyPEM)
	if _, err := d.read(); errors.Join(certErr, keyErr, err) != nil {
		tb.Fatal(certErr, keyErr, err)
	}
	return d
}

func (d onDisk) replace(tb testing.TB, cert, key []byte) {
	if err := errors.Join(os.WriteFile(d.cert, cert, 0o600), os.WriteFile(d.key, key, 0o600)); err != nil {
		tb.Fatal(err)
	}
}

func TestABadCertificateIsLoggedOnceEachTimeThatItComes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var text bytes.Buffer
		d := newOnDisk(t, newEventLog(slog.New(slog.NewTextHandler(&text, nil))))
		stop := d.log.start()
		go d.keep(t.Context())
		for _, cert := range [][]byte{nil, d.certPEM, nil} {
			d.replace(t, cert, d.keyPEM)
			time.Sleep(3*rereadEvery + time.Millisecond)
		}
		if stop(); strings.Count(text.String(), "keeping the last certificate") != 2 {
			t.Error(text.String())
		}
	})
}

func FuzzWhateverReplacesTheCertificateOneIsStillServed(f *testing.F) {
	d := newOnDisk(f, nil)
	f.Add(d.certPEM, d.keyPEM)
	f.Add(append([]byte("\ufeff"), d.certPEM...), d.certPEM)
	f.Fuzz(func(t *testing.T, cert, key []byte) {
		before := d.present.Load()
		d.replace(t, cert, key)
		_, err := d.read()
		if served, _ := d.get(nil); served.Leaf == nil || served.PrivateKey == nil || (err != nil && served != before) {
			t.Errorf("after %v, it serves %+v", err, served)
		}
	})
}
