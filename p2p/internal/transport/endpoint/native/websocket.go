package native

import (
	"net"
	"net/url"
	"strconv"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/webdial"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// openWebSocket gives the route a second way to its relay, at port 443 of the same name. Nothing is dialled until it is used.
func (e *program) openWebSocket() {
	e.webSocket = WebSocketTo(e.Socket, e.route.RelayName)
	e.route.WebSocket = e.webSocket != nil
}

// WebSocketTo has socket carry to a relay what is sent to datagram.WebRelay. It returns nil for a name that cannot be one.
func WebSocketTo(socket *udp.Socket, relay string) *websock.Client {
	host, _, err := invite.SplitServer(relay, invite.DefaultPort)
	if err != nil {
		return nil
	}
	at := url.URL{Scheme: "wss", Host: net.JoinHostPort(host, strconv.Itoa(websock.Port)), Path: websock.Path}
	client := websock.NewClient(at.String(), websock.NewDialer(webdial.Dialer{Socket: socket}.DialContext), socket.Deliver)
	socket.Attach(client)
	return client
}
