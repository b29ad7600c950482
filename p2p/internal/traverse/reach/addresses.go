package reach

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

// addresses is what is known of where a socket may be reached.
type addresses struct {
	list []netip.AddrPort
	// public says that one of them works from the internet, and strict that the
	// NAT picks a new port for every destination.
	public, strict bool
	// seen is the first IPv4 address that a server saw, or the likeliest if only the DHT has seen this machine.
	seen netip.AddrPort
	// servers are the STUN servers that answered.
	servers []netip.AddrPort
	// description is a browser's.
	description ice.Description
}

// gather puts together what STUN servers and the DHT saw, what the router mapped and the socket's own addresses.
func gather(results []binding.Result, seenByDHT netip.Addr, mapped netip.AddrPort, local []netip.AddrPort) addresses {
	found := addresses{strict: binding.Strict(results)}
	var seen []netip.AddrPort
	for _, result := range results {
		if !result.Public.IsValid() {
			continue
		}
		seen, found.servers = append(seen, result.Public), append(found.servers, result.Server)
		if result.Public.Addr().Is4() {
			found.seen = cmp.Or(found.seen, result.Public)
		}
	}
	var samePort netip.AddrPort
	if ip := cmp.Or(found.seen.Addr(), seenByDHT); ip.IsValid() && mapped.IsValid() {
		// A router behind another knows its own port, but not the address that the world sees.
		mapped = netip.AddrPortFrom(ip, mapped.Port())
	} else if ip.IsValid() && len(local) > 0 {
		// A person may have forwarded the socket's port, which STUN need not show. Most routers also keep it if they can.
		samePort = netip.AddrPortFrom(ip, local[0].Port())
	}
	for _, addr := range slices.Concat([]netip.AddrPort{mapped}, seen, []netip.AddrPort{samePort}, local) {
		if addr.IsValid() && !slices.Contains(found.list, addr) {
			found.list = append(found.list, addr)
		}
	}
	found.seen, found.public = cmp.Or(found.seen, samePort), len(publicAmong(found.list)) > 0
	found.servers = bestServersFirst(found.servers)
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
