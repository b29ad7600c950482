package udp

import (
	"net"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// hopOption is one way to read and set how far a socket's datagrams travel.
type hopOption struct {
	get func() (int, error)
	set func(int) error
}

// limitHops gives c the TTL that d asks for, and returns what undoes that. macOS refuses
// the IPv4 option on a dual-stack socket, and applies the IPv6 one to both families.
func limitHops(c net.PacketConn, d datagram.Datagram) (restore func()) {
	four, six := ipv4.NewPacketConn(c), ipv6.NewPacketConn(c)
	if d.Remote.Addr().Is6() {
		return setFirst(int(d.TTL), hopOption{six.HopLimit, six.SetHopLimit})
	}
	return setFirst(int(d.TTL), hopOption{four.TTL, four.SetTTL}, hopOption{six.HopLimit, six.SetHopLimit})
}

func setFirst(hops int, options ...hopOption) (restore func()) {
	for _, option := range options {
		if normal, err := option.get(); err == nil && option.set(hops) == nil {
			return func() { _ = option.set(normal) } // it has just worked
		}
	}
	return func() {}
}
