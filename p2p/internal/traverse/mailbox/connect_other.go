//go:build !js

package mailbox

import (
	"context"
	"errors"
	"net"
	"net/http"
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
		return connect(ctx, url, socket, resolved)
	}
}

// connect follows no redirect.
func connect(ctx context.Context, url string, socket *udp.Socket, resolved func()) (websock.Conn, error) {
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := webdial.Dialer{Socket: socket, Resolved: resolved}.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return slowConn{conn}, nil
	}}
	defer transport.CloseIdleConnections() // which also ends a dial that ctx has abandoned
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	conn, answer, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: client, OnPingReceived: pongSlowly})
	if err != nil {
		return nil, explain(answer, err)
	}
	return websock.WrapText(conn, maxFrame), nil
}

// explain picks out the failures that tell something of the network.
func explain(answer *http.Response, err error) error {
	if unresolved, ok := errors.AsType[*udp.ResolveError](err); ok {
		return unreachedError{unresolved}
	}
	if obstacle := webdial.Obstacle(err); obstacle != nil {
		return unreachedError{obstacle}
	}
	servedPage := answer != nil && answer.StatusCode >= http.StatusOK && answer.StatusCode < http.StatusBadRequest
	asksToSignIn := answer != nil && answer.StatusCode == http.StatusNetworkAuthenticationRequired
	if servedPage || asksToSignIn || webdial.Impostor(err) {
		return errIntercepted
	}
	return err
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
