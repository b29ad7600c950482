//go:build !js

package websock

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAWebServerThatOpensNoWebSocketIsToldFromASignInPage(t *testing.T) {
	for status, want := range map[int]DialError{
		http.StatusUpgradeRequired:               {Unreached: "its web server answers 426 Upgrade Required, and opens no WebSocket"},
		http.StatusBadGateway:                    {Unreached: "its web server answers 502 Bad Gateway, and opens no WebSocket"},
		http.StatusNotFound:                      {Unreached: "its web server answers 404 Not Found, and opens no WebSocket"},
		http.StatusOK:                            {Intercepted: true},
		http.StatusFound:                         {Intercepted: true},
		http.StatusNetworkAuthenticationRequired: {Intercepted: true},
	} {
		server := httptest.NewServer(http.RedirectHandler("/", status))
		_, err := NewDialer(new(net.Dialer).DialContext)(t.Context(), server.URL)
		server.Close()
		if got, _ := errors.AsType[DialError](err); got.Intercepted != want.Intercepted || got.Unreached != want.Unreached {
			t.Errorf("%d gives %#v", status, got)
		}
	}
}

func TestARedirectFromAServerThatHasProvedItsNameIsNoSignInPage(t *testing.T) {
	got := explain(&http.Response{StatusCode: http.StatusFound, TLS: &tls.ConnectionState{}}, errors.New("no upgrade"))
	if got.Intercepted || got.Unreached == "" {
		t.Errorf("got %#v", got)
	}
}
