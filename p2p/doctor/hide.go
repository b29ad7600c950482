package doctor

import (
	"net/netip"
	"regexp"
	"slices"
)

// ipv4 finds the addresses that the system puts in an error about the router.
var ipv4 = regexp.MustCompile(`\d+\.\d+\.\d+\.\d+`)

// hidden stands for an address in the report's words.
const hidden = "hidden"

// WithoutAddresses returns a report that can be posted. Each of this machine's addresses
// becomes the unspecified one of its family. The ports stay, since they show the kind of NAT.
func (r Report) WithoutAddresses() Report {
	r.Public, r.STUN = hideAll(r.Public), slices.Clone(r.STUN)
	for i := range r.STUN {
		r.STUN[i].Saw = hideAll(r.STUN[i].Saw)
	}
	r.Mapping.Public, r.Mapping.Message = hide(r.Mapping.Public), ipv4.ReplaceAllString(r.Mapping.Message, hidden)
	return r
}

func hideAll(addrs []netip.AddrPort) []netip.AddrPort {
	addrs = slices.Clone(addrs)
	for i, addr := range addrs {
		addrs[i] = hide(addr)
	}
	return addrs
}

func hide(addr netip.AddrPort) netip.AddrPort {
	switch {
	case addr.Addr().Is4():
		return netip.AddrPortFrom(netip.IPv4Unspecified(), addr.Port())
	case addr.Addr().Is6():
		return netip.AddrPortFrom(netip.IPv6Unspecified(), addr.Port())
	}
	return addr
}
