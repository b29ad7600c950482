package datagram

import (
	"net/netip"
	"slices"
)

// unrouted are the ranges that the internet does not carry, though
// [netip.Addr.IsPrivate] and IsGlobalUnicast take them for public. The ranges
// for documentation and benchmarks are left out, since labs use them as public.
var unrouted = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // a carrier's own NAT, RFC 6598
	netip.MustParsePrefix("192.0.0.0/24"),  // between an IPv6 carrier and its customer, RFC 7335
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("100::/64"), // for discarding, RFC 6666; it holds the addresses that only stand for a way
}

// IsPublic reports whether ip may be reached from the internet.
func IsPublic(ip netip.Addr) bool {
	ip = ip.Unmap()
	isUnrouted := slices.ContainsFunc(unrouted, func(p netip.Prefix) bool { return p.Contains(ip) })
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !isUnrouted
}
