//go:build !js

package websock

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/webdial"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// maxHeaderBytes bounds a server's answer to the upgrade.
const maxHeaderBytes = 16 << 10

// DialTCP makes the connection under a WebSocket.
type DialTCP func(ctx context.Context, network, address string) (net.Conn, error)

// NewDialer returns a dialer for datagrams.
func NewDialer(dial DialTCP) Dialer {
	dialShallow := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if tcp, ok := conn.(*net.TCPConn); ok {
			KeepShallow(tcp)
		}
		return conn, err
	}
	return func(ctx context.Context, url string) (Conn, error) {
		conn, err := Open(ctx, url, dialShallow, websocket.DialOptions{})
		if err != nil {
			return nil, err
		}
		return Wrap(conn), nil
	}
}

// Open opens a WebSocket, and follows no redirect. Its error is a [DialError].
func Open(ctx context.Context, url string, dial DialTCP, options websocket.DialOptions) (*websocket.Conn, error) {
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes}
	defer transport.CloseIdleConnections() // which also ends a dial that ctx has abandoned
	options.HTTPClient = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	conn, answer, err := websocket.Dial(ctx, url, &options)
	if err != nil {
		return nil, explain(answer, err)
	}
	return conn, nil
}

// explain says what a failure tells of the network.
func explain(answer *http.Response, err error) DialError {
	failure := DialError{Err: err, Intercepted: webdial.Impostor(err)}
	if unresolved, ok := errors.AsType[*udp.ResolveError](err); ok {
		failure.Unreached = unresolved.Error()
	} else if obstacle := webdial.Obstacle(err); obstacle != nil {
		failure.Unreached = obstacle.Error()
	} else if answer != nil && isSignInPage(answer) {
		failure.Intercepted = true
	} else if answer != nil {
		failure.Unreached = fmt.Sprintf("its web server answers %d %s, and opens no WebSocket", answer.StatusCode, http.StatusText(answer.StatusCode))
	}
	return failure
}

// isSignInPage reports whether a page or a redirect came from a server that has not proved its name.
func isSignInPage(answer *http.Response) bool {
	servedPage := answer.StatusCode >= http.StatusOK && answer.StatusCode < http.StatusBadRequest
	return answer.TLS == nil && (servedPage || answer.StatusCode == http.StatusNetworkAuthenticationRequired)
}
