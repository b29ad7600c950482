//go:build !js

package mailbox

import (
	"context"
	"net"
	"time"

	"github.com/coder/websocket"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/webdial"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// bytePause holds a server to 125 KB a second, whatever kind of frame it floods with.
const bytePause = 8 * time.Microsecond

// Beside returns a way to connect that reaches only what the game's socket could.
func Beside(socket *udp.Socket) Connect {
	return func(ctx context.Context, url string, resolved func()) (websock.Conn, error) {
		dialSlow := func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := webdial.Dialer{Socket: socket, Resolved: resolved}.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return slowConn{conn}, nil
		}
		conn, err := websock.Open(ctx, url, dialSlow, websocket.DialOptions{OnPingReceived: pongSlowly})
		if err != nil {
			return nil, err
		}
		return websock.WrapText(conn, maxFrame), nil
	}
}

func pongSlowly(context.Context, []byte) (answer bool) {
	time.Sleep(framePause)
	return true
}

// slowConn is a connection that is read at a bounded rate.
type slowConn struct{ net.Conn }

func (c slowConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	time.Sleep(time.Duration(n) * bytePause)
	return n, err
}
