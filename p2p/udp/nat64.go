package udp

import (
	"context"
	"net"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// Many phone networks have only IPv6, and a NAT64 that stands for each IPv4 address at an IPv6
// one. Players swap addresses and not names, so the name server cannot translate for them. The
// socket does, both ways, and a machine sees only IPv4 behind one more NAT.

// The system is asked whether it has a route to these, which are set aside for documentation. Nothing is sent.
var (
	farIPv4 = netip.MustParseAddrPort("192.0.2.1:9")
	farIPv6 = netip.MustParseAddrPort("[2001:db8:ffff::1]:9")
)

// FindWayOut reports whether the socket has a route to the internet. If that is over IPv6 alone, it asks
// the name server for a NAT64, and the socket uses any from then on. It may be called again, from any goroutine.
func (s *Socket) FindWayOut(ctx context.Context) bool {
	four, six := s.hasRoute(farIPv4), s.hasRoute(farIPv6)
	if four || !six {
		s.nat64.Store(nil)
		return four
	}
	// The name has only two IPv4 addresses, so any other is a translation (RFC 7050).
	ips, err := s.resolver().LookupNetIP(ctx, "ip6", "ipv4only.arpa.")
	if noAnswer := err != nil && !(&ResolveError{Err: err}).Unknown(); !noAnswer {
		s.nat64.Store(nat64Among(ips))
	}
	return true
}

func (s *Socket) hasRoute(to netip.AddrPort) bool {
	if !s.Reaches(to.Addr()) {
		return false
	}
	c, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(to))
	if err != nil {
		return false
	}
	defer closeSide(c)
	return c.LocalAddr().(*net.UDPAddr).IP.IsGlobalUnicast()
}

// nat64 is the prefix under which a translator embeds IPv4 addresses.
type nat64 struct{ netip.Prefix }

// nat64Among finds the prefix in the addresses of ipv4only.arpa, or returns nil.
func nat64Among(ips []netip.Addr) *nat64 {
	wellKnown := netip.AddrFrom4([4]byte{192, 0, 0, 170})
	for _, ip := range ips {
		for _, bits := range []int{96, 64, 56, 48, 40, 32} {
			n := &nat64{netip.PrefixFrom(ip, bits).Masked()}
			if ip.Unmap().Is6() && (n.embed(wellKnown) == ip || n.embed(wellKnown.Next()) == ip) {
				return n
			}
		}
	}
	return nil
}

// place returns where byte i of an IPv4 address goes: after the prefix, but never in byte 8 (RFC 6052).
func (n *nat64) place(i int) int {
	const reserved = 8
	start := n.Bits() / 8
	if start <= reserved && start+i >= reserved {
		return start + i + 1
	}
	return start + i
}

func (n *nat64) embed(ip netip.Addr) netip.Addr {
	six := n.Addr().As16()
	for i, b := range ip.As4() {
		six[n.place(i)] = b
	}
	return netip.AddrFrom16(six)
}

func (n *nat64) extract(ip netip.Addr) netip.Addr {
	var four [4]byte
	for i := range four {
		four[i] = ip.As16()[n.place(i)]
	}
	return netip.AddrFrom4(four)
}

// OnWire returns the address to give the system for addr, which differs behind a NAT64.
func (s *Socket) OnWire(addr netip.AddrPort) netip.AddrPort {
	if n := s.nat64.Load(); n != nil && addr.Addr().Is4() && datagram.IsPublic(addr.Addr()) {
		return netip.AddrPortFrom(n.embed(addr.Addr()), addr.Port())
	}
	return addr
}

// fromWire gives each peer one identity, whichever way it was heard.
func (s *Socket) fromWire(addr netip.AddrPort) netip.AddrPort {
	if n := s.nat64.Load(); n != nil && n.Contains(addr.Addr()) {
		return netip.AddrPortFrom(n.extract(addr.Addr()), addr.Port())
	}
	return unmap(addr)
}

// Sibling opens another socket on the same address, which shares this one's NAT64.
func (s *Socket) Sibling() (*Socket, error) {
	sibling, err := Listen(s.addr.Addr(), 0)
	if err == nil {
		sibling.nat64 = s.nat64
	}
	return sibling, err
}
