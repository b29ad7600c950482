package udp

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// adapterAddr is one address of one network interface that is up.
type adapterAddr struct {
	name      string
	prefix    netip.Prefix
	broadcast bool
}

// adapterAddrs returns what it can: a machine that lists nothing still has loopback.
func adapterAddrs() (list []adapterAddr) {
	interfaces, _ := net.Interfaces()
	for _, adapter := range interfaces {
		addrs, _ := adapter.Addrs()
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && adapter.Flags&net.FlagUp != 0 {
				list = append(list, adapterAddr{adapter.Name, prefix, adapter.Flags&net.FlagBroadcast != 0})
			}
		}
	}
	return list
}

// virtual reports whether the name is that of a container's or a VPN's adapter.
func (a adapterAddr) virtual() bool {
	return slices.ContainsFunc([]string{"docker", "br-", "veth", "virbr", "vmnet", "vbox", "cni", "lxc", "tun", "tap", "utun", "wg"},
		func(prefix string) bool { return strings.HasPrefix(strings.ToLower(a.name), prefix) })
}

// listensAt reports whether another machine could reach the socket at one of this machine's addresses.
func (s *Socket) listensAt(ip netip.Addr) bool {
	selfAssigned := ip.Is4() && ip.IsLinkLocalUnicast()
	visible := ip.IsGlobalUnicast() || selfAssigned
	bound := s.addr.Addr().IsUnspecified() || s.addr.Addr() == ip
	return visible && bound && s.Reaches(ip)
}

// usable keeps the addresses at which the socket can be reached from another
// machine. Virtual adapters go last, so that a bound on a list cuts them first.
func (s *Socket) usable(all []adapterAddr) []adapterAddr {
	var physical, virtual []adapterAddr
	for _, a := range all {
		if !s.listensAt(a.prefix.Addr()) {
			continue
		}
		if a.virtual() {
			virtual = append(virtual, a)
		} else {
			physical = append(physical, a)
		}
	}
	return append(physical, virtual...)
}

// LocalAddrs returns where the socket may be reached without crossing a NAT.
func (s *Socket) LocalAddrs() []netip.AddrPort { return s.localAddrs(adapterAddrs()) }

func (s *Socket) localAddrs(all []adapterAddr) (addrs []netip.AddrPort) {
	if !s.addr.Addr().IsUnspecified() {
		return []netip.AddrPort{s.addr}
	}
	for _, a := range s.usable(all) {
		addrs = append(addrs, netip.AddrPortFrom(a.prefix.Addr(), s.addr.Port()))
	}
	if len(addrs) == 0 {
		addrs = append(addrs, netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), s.addr.Port()))
	}
	return addrs
}

// Broadcasts returns the broadcast address of each LAN that the socket is on.
func (s *Socket) Broadcasts() []netip.Addr { return s.broadcastAddrs(adapterAddrs()) }

func (s *Socket) broadcastAddrs(all []adapterAddr) (addrs []netip.Addr) {
	for _, a := range s.usable(all) {
		if !a.broadcast || !a.prefix.Addr().Is4() || a.prefix.Bits() > 30 {
			continue
		}
		ip := a.prefix.Addr().As4()
		for bit := a.prefix.Bits(); bit < 32; bit++ {
			ip[bit/8] |= 0x80 >> (bit % 8)
		}
		if addr := netip.AddrFrom4(ip); !slices.Contains(addrs, addr) {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}

// Neighbours returns a port at each of the other addresses of the socket's
// first private LAN. Of a LAN that is larger, it takes the nearest 253.
func (s *Socket) Neighbours(port uint16) []netip.AddrPort { return s.neighbours(adapterAddrs(), port) }

func (s *Socket) neighbours(all []adapterAddr, port uint16) (addrs []netip.AddrPort) {
	const widest = 24
	for _, a := range s.usable(all) {
		own := a.prefix.Addr()
		if !a.broadcast || !own.Is4() || !own.IsPrivate() {
			continue
		}
		near := netip.PrefixFrom(own, max(a.prefix.Bits(), widest)).Masked()
		for ip := near.Addr().Next(); near.Contains(ip.Next()); ip = ip.Next() {
			if ip != own {
				addrs = append(addrs, netip.AddrPortFrom(ip, port))
			}
		}
		break
	}
	return addrs
}
