// Package webdial opens TCP connections to web servers, through the proxy in HTTPS_PROXY if there is one.
// It reaches only what the game's socket could, and from that socket's address. With the socket on
// loopback it uses no proxy, since one on this machine would carry the connection off it.
package webdial

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"

	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// headStart is how long one address is tried alone, as RFC 8305 advises.
	headStart = 250 * time.Millisecond
	// maxProxyAnswer bounds the headers with which a proxy opens a tunnel.
	maxProxyAnswer = 16 << 10
)

// Dialer dials for one socket. It sets no deadline of its own.
type Dialer struct {
	Socket *udp.Socket
	// Resolved, if set, is called whenever a name's look-up has ended, well or not.
	Resolved func()
}

// DialContext connects to HOST:PORT. It is for [http.Transport], whose own use of a proxy would not carry a ws:// address.
func (d Dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	via, err := httpproxy.FromEnvironment().ProxyFunc()(&url.URL{Scheme: "https", Host: address})
	switch {
	case err != nil:
		return nil, err
	case via == nil || d.Socket.Addr().Addr().IsLoopback():
		return direct(d).DialContext(ctx, network, address)
	case via.Scheme == "http" || via.Scheme == "https":
		return d.tunnel(ctx, via, address)
	}
	socks, err := proxy.FromURL(via, direct(d))
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, network, address)
}

func (d Dialer) tunnel(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	port := cmp.Or(via.Port(), map[string]string{"http": "80", "https": "443"}[via.Scheme])
	tcp, err := direct(d).DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), port))
	if err != nil {
		return nil, err
	}
	hangUp := func() { _ = tcp.Close() } // nothing of ours is on its way
	defer context.AfterFunc(ctx, hangUp)()
	conn := tcp
	if via.Scheme == "https" {
		conn = tls.Client(tcp, &tls.Config{ServerName: via.Hostname()})
	}
	if err := askForTunnel(conn, via.User, address); err != nil {
		hangUp()
		return nil, err
	}
	return conn, nil
}

func askForTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// A web server never speaks first, so the buffer takes nothing of the tunnel's.
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxProxyAnswer)), request)
	if err == nil && answer.StatusCode != http.StatusOK {
		return &proxyError{status: answer.StatusCode}
	}
	return err
}

// Proxied reports whether a proxy is named.
func Proxied() bool { return httpproxy.FromEnvironment().HTTPSProxy != "" }

// Impostor reports whether a TLS handshake failed because something else answered than the server that was named.
func Impostor(err error) bool {
	return errors.As(err, new(x509.HostnameError)) || errors.As(err, new(x509.UnknownAuthorityError)) ||
		errors.As(err, new(tls.RecordHeaderError)) || errors.Is(err, http.ErrSchemeMismatch)
}

// Obstacle returns what a player could act on in a failure to connect, or nil.
func Obstacle(err error) error {
	if denied, ok := errors.AsType[*proxyError](err); ok {
		return denied
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return errOutOfDate
	}
	return nil
}

var errOutOfDate = errors.New("its certificate has expired, or this machine's clock is wrong")

// proxyError says that the proxy would not open a tunnel.
type proxyError struct{ status int }

func (e *proxyError) Error() string {
	return fmt.Sprintf("the proxy in HTTPS_PROXY answers %d %s", e.status, http.StatusText(e.status))
}

// direct dials with no proxy.
type direct Dialer

func (d direct) Dial(network, address string) (net.Conn, error) {
	return d.DialContext(context.Background(), network, address)
}

// DialContext races the name's addresses, since any may be dead.
func (d direct) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, portText, badAddress := net.SplitHostPort(address)
	port, badPort := strconv.ParseUint(portText, 10, 16)
	if err := cmp.Or(badAddress, badPort); err != nil {
		return nil, err
	}
	addrs, err := d.Socket.Resolve(ctx, host, uint16(port))
	if d.Resolved != nil {
		d.Resolved()
	}
	if err != nil {
		return nil, err
	}
	var dialer net.Dialer
	if bind := d.Socket.Addr().Addr(); !bind.IsUnspecified() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(bind, 0))
	}
	return race(ctx, addrs, func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
		return dialer.DialContext(ctx, network, d.Socket.OnWire(addr).String())
	})
}

// race dials each address a head start after the last, and keeps the first connection.
func race(ctx context.Context, addrs []netip.AddrPort, dial func(context.Context, netip.AddrPort) (net.Conn, error)) (winner net.Conn, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type outcome struct {
		conn net.Conn
		err  error
	}
	outcomes := make(chan outcome)
	for i, addr := range addrs {
		go func() {
			select {
			case <-ctx.Done(): // which fails the dial at once
			case <-time.After(time.Duration(i) * headStart):
			}
			conn, err := dial(ctx, addr)
			outcomes <- outcome{conn, err}
		}()
	}
	for range addrs {
		switch o := <-outcomes; {
		case o.err != nil:
			err = errors.Join(err, o.err)
		case winner == nil:
			winner = o.conn
			stop()
		default:
			_ = o.conn.Close() // it was never used
		}
	}
	if winner != nil {
		return winner, nil
	}
	return nil, err
}
