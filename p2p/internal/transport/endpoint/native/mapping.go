package native

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
)

// followMapping asks the router for a port once the route has a use for one, and returns the answer whenever that changes.
func (e *machine) followMapping() *netip.AddrPort {
	if e.keeper == nil {
		if !e.plays || !wantsMapping(e.Addr().Addr(), e.route) {
			return nil
		}
		e.keeper = portmap.Start(e.Addr())
	}
	status := e.keeper.Status()
	if status == e.mapping {
		return nil
	}
	e.mapping = status
	return &status.Public
}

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
