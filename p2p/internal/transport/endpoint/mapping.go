package endpoint

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/route"
)

// wantsMapping reports whether a socket bound to bind should ask the router for a
// port: only when the player has chosen to play beyond this machine, and to be
// reached directly.
func wantsMapping(bind netip.Addr, r route.Route) bool {
	if bind.IsLoopback() || r.RelayOnly {
		return false
	}
	isElsewhere := func(relay netip.AddrPort) bool {
		own := slices.ContainsFunc(r.Local, func(local netip.AddrPort) bool { return local.Addr() == relay.Addr() })
		return !own && !relay.Addr().IsLoopback()
	}
	return r.Internet || slices.ContainsFunc(r.Relay, isElsewhere)
}
