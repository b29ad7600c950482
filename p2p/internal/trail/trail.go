// Package trail keeps the last few good states of a match, about a second apart.
// From one of them and the inputs since, any recent tick can be simulated afresh:
// for a player who rejoins, for a referee that starts, and for its ruling.
package trail

import (
	"slices"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Length leaves the oldest state two seconds back, which is further than the
// newest of another machine's trail can be.
const Length = 3

// Trail is at least one snapshot, oldest first. Nothing may change a snapshot's bytes.
type Trail []rollback.Snapshot

// Add returns the trail with snapshot as its newest, in place of any that is as late.
func (t Trail) Add(snapshot rollback.Snapshot) Trail {
	earlier := t.UpTo(snapshot.Tick - 1)
	return slices.Concat(earlier[max(len(earlier)+1-Length, 0):], Trail{snapshot})
}

// UpTo returns those that are no later than tick, which may be none.
func (t Trail) UpTo(tick rollback.Tick) Trail {
	for len(t) > 0 && t.Newest().Tick > tick {
		t = t[:len(t)-1]
	}
	return t
}

// Newest returns the last.
func (t Trail) Newest() rollback.Snapshot { return t[len(t)-1] }
