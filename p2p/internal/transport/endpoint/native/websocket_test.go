package native

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
)

func TestAWebServerThatOpensNoWebSocketIsToldFromASignInPage(t *testing.T) {
	for status, want := range map[int]diagnosis.Web{
		http.StatusUpgradeRequired: {Failed: true, Unreached: "its web server answers 426 Upgrade Required, and opens no WebSocket"},
		http.StatusBadGateway:      {Failed: true, Unreached: "its web server answers 502 Bad Gateway, and opens no WebSocket"},
		http.StatusFound:           {Failed: true, Intercepted: true},
	} {
		server := httptest.NewServer(http.RedirectHandler("/", status))
		_, err := websock.NewDialer(new(net.Dialer).DialContext, nil)(t.Context(), server.URL)
		server.Close()
		if got := WebState(websock.Status{Err: err}); got != want {
			t.Errorf("%d gives %+v", status, got)
		}
	}
}
