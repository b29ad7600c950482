// Package trail keeps the last few good states of a match, about a second apart.
// From one of them and the inputs since, any recent tick can be simulated afresh:
// for a player who rejoins, for a referee that starts, and for its ruling.
package trail

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// Span is how far back a trail should reach: further than the newest good state
	// that another machine has saved, which is a second and a journey old.
	Span = 2 * time.Second
	// maxLength holds a span's worth with the lag that a player adds to it, the next, and a repair.
	maxLength = 6
)

// Trail is at least one snapshot, oldest first. Nothing may change a snapshot's bytes.
type Trail []rollback.Snapshot

// Add returns the trail with snapshot as its newest, in place of any that is as late.
// In a full trail it replaces the newest, because the old ones cannot be had again.
func (t Trail) Add(snapshot rollback.Snapshot) Trail {
	earlier := t.UpTo(snapshot.Tick - 1)
	return slices.Concat(earlier[:min(len(earlier), maxLength-1)], Trail{snapshot})
}

// Reaching returns the trail without those that are not needed to simulate to tick, or later.
func (t Trail) Reaching(tick rollback.Tick) Trail {
	return slices.Clone(t[max(len(t.UpTo(tick))-1, 0):])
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
