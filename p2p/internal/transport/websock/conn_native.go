//go:build !js

package websock

import (
	"context"
	"net"

	"github.com/coder/websocket"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// socketBuffer holds what a relay allows a client to send in a slow round trip, twice over.
const socketBuffer = 32 << 10

// native is a Conn in a program. Its calls take no context, since one that ends would close the connection.
type native struct {
	conn *websocket.Conn
	kind websocket.MessageType
}

// Wrap returns conn as a Conn for datagrams. A longer message ends it.
func Wrap(conn *websocket.Conn) Conn {
	conn.SetReadLimit(datagram.MaxSize)
	return native{conn, websocket.MessageBinary}
}

// WrapText is Wrap for messages of text, of up to so many bytes.
func WrapText(conn *websocket.Conn, limit int) Conn {
	conn.SetReadLimit(int64(limit))
	return native{conn, websocket.MessageText}
}

func (n native) Read() ([]byte, error) {
	_, message, err := n.conn.Read(context.Background())
	return message, err
}

func (n native) Write(message []byte) error {
	return n.conn.Write(context.Background(), n.kind, message)
}

func (n native) Close() { _ = n.conn.CloseNow() } // nobody waits for a goodbye

// KeepShallow has the system hold little of a connection's data, so that what
// is stale waits in a [Queue], which can drop it. The defaults work too, with more delay.
func KeepShallow(conn *net.TCPConn) {
	_ = conn.SetReadBuffer(socketBuffer)
	_ = conn.SetWriteBuffer(socketBuffer)
	limitUnsent(conn)
}
