package native

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
)

// askRouter starts to keep a port there, if a player's route has come to have a use for one.
func (e *program) askRouter() {
	if e.keeper == nil && e.plays && wantsMapping(e.Addr().Addr(), &e.route) {
		e.keeper = portmap.Start(e.Addr())
	}
}

// followMapping returns the router's answer whenever that changes.
func (e *program) followMapping() *netip.AddrPort {
	if e.keeper == nil {
		return nil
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
func wantsMapping(bind netip.Addr, r *route.Route) bool {
	if bind.IsLoopback() || r.RelayOnly {
		return false
	}
	isElsewhere := func(relay netip.AddrPort) bool {
		own := slices.ContainsFunc(r.Local, func(local netip.AddrPort) bool { return local.Addr() == relay.Addr() })
		return !own && !relay.Addr().IsLoopback()
	}
	return r.Internet || slices.ContainsFunc(r.Relay, isElsewhere)
}
