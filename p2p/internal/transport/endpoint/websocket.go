package endpoint

import (
	"net"
	"net/url"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// openWebSocket gives the route a second way to its relay, at port 443 of the same name. Nothing is dialled until it is used.
func (e *Endpoint) openWebSocket() {
	host, _, err := invite.SplitServer(e.Route.RelayName, invite.DefaultPort)
	if err != nil {
		return // there is no relay
	}
	at := url.URL{Scheme: "wss", Host: net.JoinHostPort(host, "443"), Path: websock.Path}
	e.webSocket = websock.NewClient(at.String(), webDialer(e.socket), e.socket.Deliver)
	e.socket.Attach(e.webSocket)
	e.Route.WebSocket = true
}
