package reach

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
)

// addresses is what is known of where a socket may be reached.
type addresses struct {
	list []netip.AddrPort
	// public says that one of them works from the internet, and strict that the
	// NAT picks a new port for every destination.
	public, strict bool
	// seen is the first IPv4 address that a server saw.
	seen netip.AddrPort
	// servers are the STUN servers that answered.
	servers []netip.AddrPort
}

// gather puts together what STUN servers saw, what the router mapped and the socket's own addresses.
func gather(results []binding.Result, mapped netip.AddrPort, local []netip.AddrPort) addresses {
	found := addresses{strict: binding.Strict(results)}
	var seen []netip.AddrPort
	var forwarded netip.AddrPort
	for _, result := range results {
		if !result.Public.IsValid() {
			continue
		}
		seen, found.servers = append(seen, result.Public), append(found.servers, result.Server)
		ip := result.Public.Addr()
		if ip.Is4() {
			found.seen = cmp.Or(found.seen, result.Public)
		}
		if ip.Is4() && mapped.IsValid() {
			// A router behind another knows its own port, but not the address that the world sees.
			mapped = netip.AddrPortFrom(ip, mapped.Port())
		} else if ip.Is4() && len(local) > 0 {
			// A person may have forwarded the socket's port, which STUN need not show.
			forwarded = netip.AddrPortFrom(ip, local[0].Port())
		}
	}
	found.public = datagram.IsPublic(mapped.Addr()) || slices.ContainsFunc(seen, func(a netip.AddrPort) bool { return datagram.IsPublic(a.Addr()) })
	found.servers = bestServersFirst(found.servers)
	for _, addr := range slices.Concat([]netip.AddrPort{mapped}, seen, []netip.AddrPort{forwarded}, local) {
		if addr.IsValid() && !slices.Contains(found.list, addr) {
			found.list = append(found.list, addr)
		}
	}
	return found
}

// bestServersFirst puts IPv4 servers at different addresses first. A guest is
// told of two, and only two such can show it that its NAT is strict.
func bestServersFirst(servers []netip.AddrPort) []netip.AddrPort {
	var best, rest []netip.AddrPort
	for _, server := range servers {
		sameMachine := func(other netip.AddrPort) bool { return other.Addr() == server.Addr() }
		if server.Addr().Is4() && !slices.ContainsFunc(best, sameMachine) {
			best = append(best, server)
		} else {
			rest = append(rest, server)
		}
	}
	return append(best, rest...)
}
