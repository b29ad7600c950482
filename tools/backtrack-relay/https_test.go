package main

import (
	"crypto/tls"
	"errors"
	"io"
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
	relay := start(t, program(), "--https", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key)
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
	} else if !strings.Contains(log, "--relay NAME:") {
		t.Errorf("players are given an address, which a certificate is seldom for:\n%s", log)
	}
}

func TestThePageHasTheRelaysPolicyForWhenAStaticHostSendsNone(t *testing.T) {
	t.Parallel()
	withPage := program()
	withPage.Page = os.DirFS("../../client/internal/web/page")
	relay := start(t, withPage, "--https", "127.0.0.1:0")
	defer relay.wait()
	defer relay.stop()
	answer, err := http.Get("http://" + relay.https)
	if err != nil {
		t.Fatal(err)
	}
	html, err := io.ReadAll(answer.Body)
	policy, _, _ := strings.Cut(answer.Header.Get("Content-Security-Policy"), "; frame-ancestors") // which a meta element cannot say
	want := `http-equiv="Content-Security-Policy" content="` + policy + `"`
	if err = errors.Join(err, answer.Body.Close()); err != nil || !strings.Contains(string(html), want) {
		t.Errorf("index.html lacks %s (%v)", want, err)
	}
}
