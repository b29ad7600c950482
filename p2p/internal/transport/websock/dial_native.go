//go:build !js

package websock

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// ErrRedirected is how a sign-in page often answers. No redirect is followed.
var ErrRedirected = errors.New("the server redirects")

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
		conn, _, err := websocket.Dial(ctx, url, options)
		if err != nil {
			return nil, err
		}
		return Wrap(conn), nil
	}
}
