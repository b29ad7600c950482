package rollback

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// MaxDelay is the longest fixed input delay, in ticks: a quarter of a second at TickRate.
const MaxDelay = 15

// Delay is how long local input waits before it takes effect. Each tick of
// delay spares a tick of rollback. The zero value is automatic: it follows the
// round trip and the jitter.
type Delay struct {
	ticks int
	fixed bool
}

// FixedDelay returns a delay of exactly ticks, from 0 to MaxDelay.
func FixedDelay(ticks int) Delay { return Delay{ticks: ticks, fixed: true} }

// ParseDelay reads "auto" or a number of ticks.
func ParseDelay(text string) (Delay, error) {
	if text == "auto" {
		return Delay{}, nil
	}
	ticks, err := strconv.Atoi(text)
	if err != nil {
		return Delay{}, fmt.Errorf("the input delay is %q; it must be auto, or from 0 to %d ticks", text, MaxDelay)
	}
	return FixedDelay(ticks), FixedDelay(ticks).validate()
}

// Fixed returns the delay in ticks, unless it is automatic.
func (d Delay) Fixed() (ticks int, ok bool) { return d.ticks, d.fixed }

// String returns the text that ParseDelay reads.
func (d Delay) String() string {
	if !d.fixed {
		return "auto"
	}
	return strconv.Itoa(d.ticks)
}

// MarshalText writes what String does.
func (d Delay) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what ParseDelay does.
func (d *Delay) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDelay(string(text))
	return err
}

func (d Delay) validate() error {
	if d.ticks < 0 || d.ticks > MaxDelay {
		return fmt.Errorf("the input delay is %d; it must be auto, or from 0 to %d ticks", d.ticks, MaxDelay)
	}
	return nil
}

// SetDelay changes the input delay in play, by one tick on every second tick.
// Config.Input is meanwhile called once more, or once less, for each.
func (s *Session[S, I]) SetDelay(d Delay) error {
	if err := d.validate(); err != nil {
		return err
	}
	s.delay.setting = d
	return nil
}

const (
	// maxAutoDelay is where the lag gets worse than the corrections it would
	// spare. The least is none, up to a round trip of 30 ms: such a short rollback is not seen.
	maxAutoDelay = 5 * TickPeriod
	// fadingCushion is added on a link that fades. A side that has caught up after one
	// freeze has less in hand for the next, and this makes up for it.
	fadingCushion = 2 * TickPeriod
	// maxLockstepDelay keeps both players' inputs in flight within a payload, at any rate.
	maxLockstepDelay = 500 * time.Millisecond
	// The ideal must be most of a tick away for delayPatience before the delay
	// moves, so that a link on a boundary does not flap. Lockstep stalls
	// until it moves, and so has less patience.
	delayMarginPercent = 80
	delayPatience      = 4 * time.Second
	lockstepPatience   = 2 * time.Second
)

// delayTuner chooses the delay, and moves toward it.
type delayTuner struct {
	ticks Tick // the delay in force
	moved bool // on the last tick

	setting  Delay
	rate     traits.Rate
	lockstep bool
	auto     Tick
	fading   bool
	offFor   int
	steady   time.Duration // the ideal, averaged over about a second
}

// begin puts the whole delay in force at once.
func (d *delayTuner) begin(m *meter) {
	d.choose(d.ideal(m))
	d.ticks = d.target()
}

func (d *delayTuner) target() Tick {
	if d.setting.fixed {
		return Tick(d.setting.ticks)
	}
	if d.fading {
		return min(d.auto+Tick(d.rate.Ticks(fadingCushion)), Tick(d.rate.Ticks(maxAutoDelay)))
	}
	return d.auto
}

// ideal hides half of an input's journey and leaves half to rollback, or in
// lockstep hides all of it.
func (d *delayTuner) ideal(m *meter) time.Duration {
	if d.lockstep {
		return min(m.rtt/2+d.headroom(m), maxLockstepDelay)
	}
	return min((m.rtt/2+m.jitter)/2, maxAutoDelay)
}

// headroom is how early an input should come in lockstep, so that neither
// jitter nor a lost payload or two stalls play.
func (d *delayTuner) headroom(m *meter) time.Duration { return 2*m.jitter + 2*d.rate.Period() }

// handicap is what a side in lockstep adds to its lateness. A peer who predicts
// then runs ahead and takes all the rollback. Two handicaps cancel.
func (d *delayTuner) handicap(m *meter) time.Duration {
	if !d.lockstep {
		return 0
	}
	return m.rtt/4 + d.headroom(m)
}

func (d *delayTuner) choose(ideal time.Duration) {
	period := d.rate.Period()
	d.auto, d.offFor, d.steady = Tick(ideal.Round(period)/period), 0, ideal
}

// tune is called once a tick. It does not heed a meter that is shaken by a freeze.
func (d *delayTuner) tune(now time.Time, m *meter, freezes *thaw) {
	period := d.rate.Period()
	d.fading = freezes.fading(now)
	d.offFor++
	d.steady += (d.ideal(m) - d.steady) / time.Duration(d.rate.Ticks(time.Second))
	off := d.ideal(m) - time.Duration(d.auto)*period
	if freezes.shaken(now) || off.Abs() <= period*delayMarginPercent/100 {
		d.offFor = 0
	}
	patience := delayPatience
	if d.lockstep {
		patience = lockstepPatience
	}
	if d.offFor >= d.rate.Ticks(patience) {
		d.choose(d.steady)
	}
	d.approach()
}

// approach rests after each move, so that the player never goes unasked for two ticks in a row.
func (d *delayTuner) approach() {
	if d.moved = !d.moved && d.ticks != d.target(); d.moved {
		d.ticks += Tick(cmp.Compare(d.target(), d.ticks))
	}
}
