package tuning

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// Each peer measures its lateness: how far its simulation has run past the
// peer's newest input at the moment that input arrives. That is the rollback
// it would suffer, and is akin to GGPO's frame advantage. The network's share is
// the same on both sides, so half the difference between the two is how far this
// side is ahead, to a small fraction of a tick. Both peers feed that to a PI
// controller and stretch their tick period in opposite directions.
const (
	// latenessSpan is how long lateness is averaged over: a quarter of the
	// jitter is left, for a lag that the loop can afford at 300 ms.
	latenessSpan = 133 * time.Millisecond
	// offsetSpan is how long one side would take to make up an offset, at the
	// pace that it starts with. With both peers correcting, the loop settles in about 3 s.
	offsetSpan = 833 * time.Millisecond
	// driftMemory slowly forgets the drift. Without it the two estimates could
	// wander the same way, and the whole match would speed up or slow down.
	driftMemory = 34133 * time.Millisecond
	// maxStretchPercent is a millisecond in a usual tick, which nobody can see.
	maxStretchPercent = 6
)

type timeSync struct {
	// The inverse gains, for one tick.
	smoothing, offsetTicks, driftTicks, leakTicks time.Duration
	maxStretch                                    time.Duration

	mine, theirs    time.Duration
	measured, heard bool
	drift           time.Duration // how much of each tick the two clocks differ by, this side's half
}

func newTimeSync(rate traits.Rate) timeSync {
	offsetTicks := time.Duration(rate.Ticks(offsetSpan))
	return timeSync{
		smoothing:   time.Duration(rate.Ticks(latenessSpan)),
		offsetTicks: offsetTicks,
		driftTicks:  2 * offsetTicks * offsetTicks, // which damps the loop critically
		leakTicks:   time.Duration(rate.Ticks(driftMemory)),
		maxStretch:  rate.Period() * maxStretchPercent / 100,
	}
}

func (t *timeSync) observe(lateness time.Duration) {
	if !t.measured {
		t.mine, t.measured = lateness, true
	}
	t.mine += (lateness - t.mine) / t.smoothing
}

func (t *timeSync) hear(lateness time.Duration) { t.theirs, t.heard = lateness, true }

// ahead returns how far this side runs ahead of the peer.
func (t *timeSync) ahead() time.Duration {
	if !t.measured || !t.heard {
		return 0
	}
	return (t.mine - t.theirs) / 2
}

// level returns the lateness that both sides would have if neither were ahead.
func (t *timeSync) level() time.Duration { return t.mine - t.ahead() }

// gained allows for time that this side has made up at once, which the averages would be slow to show.
func (t *timeSync) gained(by time.Duration) { t.mine += by }

// stretch returns how much longer than its period the next tick should be.
func (t *timeSync) stretch() time.Duration {
	stretch := t.ahead()/t.offsetTicks + t.drift
	// While the correction is at its limit, the offset says nothing about drift.
	if stretch.Abs() < t.maxStretch {
		t.drift += t.ahead()/t.driftTicks - t.drift/t.leakTicks
	}
	return min(max(stretch, -t.maxStretch), t.maxStretch)
}
