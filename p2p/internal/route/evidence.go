package route

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// EntryStep says what someone is stuck at whose knocks have no answer. It is zero while the
// relay's name is being looked up, and with an internet code, whose call says why it fails.
func (r *Route) EntryStep() diagnosis.Step {
	switch {
	case r.Piped:
		return diagnosis.SearchingPipe
	case r.RelayState.Resolving || r.Extra.Given():
		return 0
	case r.Internet:
		return diagnosis.Invited
	case len(r.Relay) > 0 || (r.WebSocket && (r.Uplink.Proxied || r.RelayState.Name == diagnosis.Resolved)):
		return diagnosis.Knocking
	case r.WebSocket && len(r.Hosts) == 0:
		return diagnosis.NamingRelay
	}
	// A default relay that cannot be found must not keep two players on one LAN apart.
	return diagnosis.SearchingLAN
}

// Evidence returns what the route has for a diagnosis.
func (r *Route) Evidence(step diagnosis.Step, role protocol.Role) diagnosis.Evidence {
	e := diagnosis.Evidence{
		Step: step, Hosts: role == protocol.Host, Watches: role == protocol.Watcher,
		Uplink: r.Uplink, Relay: r.RelayState, Code: r.Keys.Code.String(), Mine: diagnosis.Side{Browser: r.InBrowser},
	}
	e.Server, e.Port, _ = invite.SplitServer(r.RelayName, invite.DefaultPort) // it fails only with no relay
	if needsNoRoute := slices.ContainsFunc(r.Relay, func(a netip.AddrPort) bool { return !datagram.IsPublic(a.Addr()) }); needsNoRoute {
		e.Uplink.NoRoute = false
	}
	return e
}
