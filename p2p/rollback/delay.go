package rollback

import (
	"fmt"
	"strconv"
	"time"
)

// MaxDelay is the longest fixed input delay, in ticks: a quarter of a second.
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

// String returns the text that ParseDelay reads.
func (d Delay) String() string {
	if !d.fixed {
		return "auto"
	}
	return strconv.Itoa(d.ticks)
}

func (d Delay) validate() error {
	if d.ticks < 0 || d.ticks > MaxDelay {
		return fmt.Errorf("the input delay is %d; it must be auto, or from 0 to %d ticks", d.ticks, MaxDelay)
	}
	return nil
}

// SetDelay changes the input delay in play. It takes effect a tick at a time,
// at moments when the local input is steady.
func (s *Session[S, I]) SetDelay(d Delay) error {
	if err := d.validate(); err != nil {
		return err
	}
	s.delay.setting = d
	return nil
}

const (
	// One tick spares a LAN all rollback, and is not felt. Beyond five, the
	// lag is worse than the corrections it would spare.
	minAutoDelay, maxAutoDelay = 1, 5
	// The ideal must be more than delayMargin away for delayPatience ticks in
	// a row before the delay moves, so a link on a boundary does not flap.
	delayMargin   = TickPeriod * 4 / 5
	delayPatience = 2 * TickRate
)

// delayTuner holds the delay to aim for.
type delayTuner struct {
	setting Delay
	auto    Tick
	offFor  int
}

func (d *delayTuner) ticks() Tick {
	if d.setting.fixed {
		return Tick(d.setting.ticks)
	}
	return d.auto
}

// idealDelay hides half of an input's journey, and leaves half to rollback.
func idealDelay(m *meter) time.Duration {
	return min(max((m.rtt/2+m.jitter)/2, minAutoDelay*TickPeriod), maxAutoDelay*TickPeriod)
}

func (d *delayTuner) choose(m *meter) {
	d.auto, d.offFor = Tick(idealDelay(m).Round(TickPeriod)/TickPeriod), 0
}

// tune is called once a tick.
func (d *delayTuner) tune(m *meter) {
	d.offFor++
	if (idealDelay(m) - time.Duration(d.auto)*TickPeriod).Abs() <= delayMargin {
		d.offFor = 0
	}
	if d.offFor >= delayPatience {
		d.choose(m)
	}
}
