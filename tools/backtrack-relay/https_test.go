package main

import (
	"crypto/tls"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/backtrack-game/backtrack/tools/internal/labcert"
)

func (r running) dial(t *testing.T, trust *tls.Config) error {
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}}
	conn, _, err := websocket.Dial(t.Context(), "wss://"+r.https+"/relay", &websocket.DialOptions{HTTPClient: client})
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return err
}

func TestAGivenCertificateIsServedAndReplacedWithoutARestart(t *testing.T) {
	t.Parallel()
	cert, key := filepath.Join(t.TempDir(), "cert"), filepath.Join(t.TempDir(), "key")
	first, err := labcert.Write(cert, key, "127.0.0.1")
	if err != nil {
		t.Fatal(err)
	}
	// As an editor on Windows saves it.
	text, _ := os.ReadFile(cert)
	if err := os.WriteFile(cert, []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	relay := start(t, "--https", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key)
	if err := relay.dial(t, first); err != nil {
		t.Fatal(err)
	}
	relay.await(t, "/metrics", `backtrack_relay_https_connections{kind="websocket"} 1`)

	second, err := labcert.Write(cert, key, "127.0.0.1")
	for giveUp := time.Now().Add(time.Minute); err == nil && relay.dial(t, second) != nil; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("the new certificate was never served")
		}
	}
	relay.await(t, "/metrics", `backtrack_relay_https_connections{kind="websocket"} 2`)
	relay.stop()
	if log := relay.wait(); err != nil || strings.Count(log, `"msg":"certificate"`) != 2 || strings.Contains(log, "handshake error") {
		t.Errorf("%v\n%s", err, log)
	}
}
