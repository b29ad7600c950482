package p2p

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/portmap"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// wantsMapping reports whether a socket bound to bind should ask the router for a
// port: only when the player has chosen to play beyond this machine, and to be
// reached directly.
func wantsMapping(bind netip.Addr, route Route) bool {
	if bind.IsLoopback() || route.RelayOnly {
		return false
	}
	return route.Internet || slices.ContainsFunc(route.Relay, func(relay netip.AddrPort) bool {
		own := slices.ContainsFunc(route.Local, func(local netip.AddrPort) bool { return local.Addr() == relay.Addr() })
		return !own && !relay.Addr().IsLoopback()
	})
}

// withMapping returns a step function that first tells the seat any news from the router.
func withMapping[S any, I rollback.Input](keeper *portmap.Keeper, step func(*Seat[S, I])) func(*Seat[S, I]) {
	var told *portmap.Status
	return func(seat *Seat[S, I]) {
		if status := keeper.Status(); status != told {
			told = status
			seat.SetMapping(status.Public)
		}
		step(seat)
	}
}
