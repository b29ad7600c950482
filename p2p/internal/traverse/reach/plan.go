package reach

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
)

const (
	// strictHeadStart is a round of knocks, after which a NAT that is known to be strict is probed.
	strictHeadStart = 700 * time.Millisecond
	// plainHeadStart is for two NATs that may both be cones. It outlasts the link's eager probes.
	plainHeadStart = 2 * time.Second
)

// Peer is what the link knows of the other player, where a relay has introduced them.
type Peer struct {
	// Addrs are those that they have offered, if they take part in port probing.
	Addrs []netip.AddrPort
	// Handshakes counts the link's, and Direct says that it has a direct path.
	Handshakes int
	Direct     bool
}

// advanceProbing probes only toward an address that the other player has named, in a sealed record or on the link.
func (r *Reach) advanceProbing(turn *pace.Turn, at Situation) {
	wanted, met := r.planByCall(), at.InTouch
	if r.cfg.HasRelay {
		wanted, met = r.planByLink(at.Peer), at.Peer.Direct
	}
	if met {
		r.probing.settle(wanted.meeting)
		return
	}
	if !datagram.IsPublic(wanted.meeting.from.Addr()) || !datagram.IsPublic(wanted.meeting.toward.Addr()) {
		wanted = plan{}
	}
	r.probing.advance(turn, wanted, func() uint64 { return secure.Uint64(r.cfg.Rand) })
}

// planByLink does both parts: with the relay as its one STUN server, neither side knows whether it is strict.
func (r *Reach) planByLink(peer Peer) plan {
	i := slices.IndexFunc(peer.Addrs, func(a netip.AddrPort) bool { return a.Addr().Is4() && datagram.IsPublic(a.Addr()) })
	if i < 0 {
		return plan{}
	}
	meeting := occasion{from: r.found.seen, toward: peer.Addrs[i], serial: uint64(peer.Handshakes)}
	return plan{meeting: meeting, opens: true, probes: true, after: plainHeadStart}
}

func (r *Reach) planByCall() plan {
	if r.exchange == nil || r.call.engaged.IsZero() {
		return plan{}
	}
	mine, theirs := &r.call.mine, r.exchange.Theirs()
	// A strict side's first openers go nowhere, so it need not wait for the other to be ready.
	ready := r.answered() || mine.Strict
	bothStrict := mine.Strict && theirs.Strict
	if !theirs.Probes || !ready || bothStrict {
		return plan{}
	}
	wanted := plan{opens: !theirs.Strict, probes: !mine.Strict, after: plainHeadStart}
	wanted.meeting = occasion{from: mine.Public, toward: theirs.Public, serial: uint64(mine.Call ^ theirs.Call)}
	if mine.Strict || theirs.Strict {
		wanted.after = strictHeadStart
	}
	return wanted
}
