package rollback

import "time"

// Each peer measures its lateness: how far its simulation has run past the
// peer's newest input at the moment that input arrives. That is the rollback
// it would suffer. The network's share is the same on both sides, so half the
// difference between the two is how far this side is ahead, to a small
// fraction of a tick. Both peers feed that to a PI controller and stretch
// their tick period in opposite directions.
const (
	// latenessSmoothing averages about eight payloads: a quarter of the
	// jitter is left, for a lag that the loop can afford at 300 ms.
	latenessSmoothing = 8
	// offsetTicks and driftTicks are the inverse gains. With both peers
	// correcting, the loop is critically damped and settles in about 3 s.
	offsetTicks = 50
	driftTicks  = 5000
	// driftLeak slowly forgets the drift. Without it the two estimates could
	// wander the same way, and the whole match would speed up or slow down.
	driftLeak = 2048
	// maxStretch is a millisecond a tick, which nobody can see.
	maxStretch = TickPeriod * 6 / 100
)

type timeSync struct {
	mine, theirs    time.Duration
	measured, heard bool
	drift           time.Duration // how much of each tick the two clocks differ by, this side's half
}

func (t *timeSync) observe(lateness time.Duration) {
	if !t.measured {
		t.mine, t.measured = lateness, true
	}
	t.mine += (lateness - t.mine) / latenessSmoothing
}

func (t *timeSync) hear(lateness time.Duration) { t.theirs, t.heard = lateness, true }

// ahead returns how far this side runs ahead of the peer.
func (t *timeSync) ahead() time.Duration {
	if !t.measured || !t.heard {
		return 0
	}
	return (t.mine - t.theirs) / 2
}

// stretch returns how much longer than TickPeriod the next tick should be.
func (t *timeSync) stretch() time.Duration {
	stretch := t.ahead()/offsetTicks + t.drift
	// While the correction is at its limit, the offset says nothing about drift.
	if stretch.Abs() < maxStretch {
		t.drift += t.ahead()/driftTicks - t.drift/driftLeak
	}
	return min(max(stretch, -maxStretch), maxStretch)
}
