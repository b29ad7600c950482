//go:build !js

package websock

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// ErrRedirected is how a sign-in page often answers. No redirect is followed.
var ErrRedirected = errors.New("the server redirects")

// StatusError is the HTTP status with which a server would not open a WebSocket, as a reverse proxy that passes none on.
type StatusError int

func (status StatusError) Error() string {
	return fmt.Sprintf("its web server answers %d %s, and opens no WebSocket", int(status), http.StatusText(int(status)))
}

// maxHeaderBytes bounds a server's answer to the upgrade.
const maxHeaderBytes = 16 << 10

// NewDialer returns a dialer whose connections come from dial. With a nil trust it trusts what the system does.
func NewDialer(dial func(ctx context.Context, network, address string) (net.Conn, error), trust *tls.Config) Dialer {
	dialShallow := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if tcp, ok := conn.(*net.TCPConn); ok {
			KeepShallow(tcp)
		}
		return conn, err
	}
	options := &websocket.DialOptions{HTTPClient: &http.Client{
		Transport:     &http.Transport{DialContext: dialShallow, TLSClientConfig: trust, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes},
		CheckRedirect: func(*http.Request, []*http.Request) error { return ErrRedirected },
	}}
	return func(ctx context.Context, url string) (Conn, error) {
		conn, answer, err := websocket.Dial(ctx, url, options)
		if answer != nil && answer.StatusCode != http.StatusSwitchingProtocols {
			return nil, StatusError(answer.StatusCode)
		}
		if err != nil {
			return nil, err
		}
		return Wrap(conn), nil
	}
}
