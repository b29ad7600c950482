package reach

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

// A page cannot send STUN requests. Its browser does, and tells it what came of them.

// SetOwn takes what a browser has found, in place of any before.
func (r *Reach) SetOwn(own ice.Own) { r.own, r.cfg.AwaitSTUN, r.stale = own, false, true }

// Description goes with Addrs. It is zero for a program.
func (r *Reach) Description() ice.Description { return r.found.description }

func gatherInBrowser(own ice.Own) addresses {
	if !own.Browser() {
		return addresses{}
	}
	found := addresses{description: own.Description, list: slices.Concat(own.Seen, own.Local, []netip.AddrPort{ice.Channel})}
	for _, seen := range own.Seen {
		if seen.Addr().Is4() {
			found.seen = cmp.Or(found.seen, seen)
			found.strict = found.strict || seen.Addr() == found.seen.Addr() && seen != found.seen
		}
	}
	found.public = len(publicAmong(found.list)) > 0
	return found
}
