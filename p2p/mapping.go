package p2p

import (
	"net/netip"
	"slices"
)

// wantsMapping reports whether a socket bound to bind should ask the router for a
// port: only when the player has chosen to play beyond this machine, and to be
// reached directly.
func wantsMapping(bind netip.Addr, route Route) bool {
	if bind.IsLoopback() || route.RelayOnly {
		return false
	}
	isElsewhere := func(relay netip.AddrPort) bool {
		own := slices.ContainsFunc(route.Local, func(local netip.AddrPort) bool { return local.Addr() == relay.Addr() })
		return !own && !relay.Addr().IsLoopback()
	}
	return route.Internet || slices.ContainsFunc(route.Relay, isElsewhere)
}
