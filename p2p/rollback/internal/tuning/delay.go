package tuning

import (
	"cmp"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

const (
	// maxAutoDelay is where the lag gets worse than the corrections it would
	// spare. The least is none, up to a round trip of 30 ms: such a short rollback is not seen.
	maxAutoDelay = 5 * usualTick
	// unstableExtra is added on an unstable link. A side that has caught up after one
	// freeze has less in hand for the next, and this makes up for it.
	unstableExtra = 2 * usualTick
	// maxLockstepDelay keeps both players' inputs in flight within a payload, at any rate.
	maxLockstepDelay = 500 * time.Millisecond
	// Play starts on a round trip or two, so the delay is chosen again once there are delaySamples.
	delaySamples = 8
	// The ideal must be most of a tick away for delayPatience before the delay
	// moves, so that a link on a boundary does not flap. Lockstep stalls
	// until it moves, and so has less patience.
	delayMarginPercent = 80
	delayPatience      = 4 * time.Second
	lockstepPatience   = 2 * time.Second
)

// inputDelay chooses the delay, and moves toward it.
type inputDelay struct {
	rate     traits.Rate
	lockstep bool

	ticks int  // the delay in force
	moved bool // on the last tick

	wanted int // the player's choice, if it is fixed
	fixed  bool

	auto   int           // what the round trip calls for
	offFor int           // how many ticks that has been far from the ideal
	steady time.Duration // the ideal, averaged over about a second
}

// begin puts the whole delay in force at once.
func (d *inputDelay) begin(trip roundTrip) {
	d.choose(d.ideal(trip))
	d.ticks = d.target(false)
}

// next returns the delay for one more tick. It does not heed a round trip that follows a recent freeze.
func (d *inputDelay) next(trip roundTrip, recentFreeze, unstable bool) int {
	period, ideal := d.rate.Period(), d.ideal(trip)
	d.offFor++
	d.steady += (ideal - d.steady) / time.Duration(d.rate.Ticks(time.Second))
	off := ideal - time.Duration(d.auto)*period
	if recentFreeze || off.Abs() <= period*delayMarginPercent/100 {
		d.offFor = 0
	}
	patience := delayPatience
	if d.lockstep {
		patience = lockstepPatience
	}
	if d.offFor >= d.rate.Ticks(patience) {
		d.choose(d.steady)
	}
	d.approach(d.target(unstable))
	return d.ticks
}

// ideal hides half of an input's journey and leaves half to rollback, or in
// lockstep hides all of it.
func (d *inputDelay) ideal(trip roundTrip) time.Duration {
	if d.lockstep {
		return min(trip.mean/2+d.headroom(trip), maxLockstepDelay)
	}
	return min((trip.mean/2+trip.jitter)/2, maxAutoDelay)
}

func (d *inputDelay) choose(ideal time.Duration) {
	period := d.rate.Period()
	d.auto, d.offFor, d.steady = int(ideal.Round(period)/period), 0, ideal
}

func (d *inputDelay) target(unstable bool) int {
	switch {
	case d.fixed:
		return d.wanted
	case unstable:
		return min(d.auto+d.rate.Ticks(unstableExtra), d.rate.Ticks(maxAutoDelay))
	}
	return d.auto
}

// approach rests after each move, so that the player never goes unasked for two ticks in a row.
func (d *inputDelay) approach(target int) {
	d.moved = !d.moved && d.ticks != target
	if d.moved {
		d.ticks += cmp.Compare(target, d.ticks)
	}
}

// headroom is how early an input should come in lockstep, so that neither
// jitter nor a lost payload or two stalls play.
func (d *inputDelay) headroom(trip roundTrip) time.Duration { return 2*trip.jitter + 2*d.rate.Period() }

// lockstepBias is what a side in lockstep adds to its lateness. A peer who predicts
// then runs ahead and takes all the rollback. If both are in lockstep, the two cancel.
func (d *inputDelay) lockstepBias(trip roundTrip) time.Duration {
	if !d.lockstep {
		return 0
	}
	return trip.mean/4 + d.headroom(trip)
}
