package mailbox

import (
	"context"

	"github.com/coder/websocket"

	"github.com/backtrack-game/backtrack/p2p/udp"
)

// connect leaves all to the browser, which does not say why it fails.
func connect(ctx context.Context, url string, _ *udp.Socket, resolved func()) (*websocket.Conn, error) {
	resolved()
	conn, _, err := websocket.Dial(ctx, url, nil)
	return conn, err
}
