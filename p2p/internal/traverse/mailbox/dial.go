package mailbox

import (
	"context"
	"net"
	"net/netip"
	"time"
)

const (
	// addressPatience leaves time for a second address, if the first is dead.
	addressPatience = 3 * time.Second
	// bytePause holds a server to 125 KB a second, whatever kind of frame it floods with.
	bytePause = 8 * time.Microsecond
)

// Resolver returns the addresses at which a host may be contacted.
type Resolver func(ctx context.Context, host string, port uint16) ([]netip.AddrPort, error)

func dialer(bind netip.Addr, resolve Resolver) func(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: addressPatience}
	if bind.IsValid() && !bind.IsUnspecified() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(bind, 0))
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		host, portText, _ := net.SplitHostPort(address) // package http made it
		port, err := net.DefaultResolver.LookupPort(ctx, network, portText)
		if err != nil {
			return nil, err
		}
		addrs, err := resolve(ctx, host, uint16(port))
		for _, addr := range addrs {
			var conn net.Conn
			if conn, err = dialer.DialContext(ctx, network, addr.String()); err == nil {
				return slowConn{conn}, nil
			}
		}
		return nil, err
	}
}

// slowConn is a connection that is read at a bounded rate.
type slowConn struct{ net.Conn }

func (c slowConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	time.Sleep(time.Duration(n) * bytePause)
	return n, err
}
