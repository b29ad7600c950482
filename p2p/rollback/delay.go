package rollback

import (
	"fmt"
	"strconv"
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

// Fixed returns the delay in ticks, unless it is automatic.
func (d Delay) Fixed() (ticks int, ok bool) { return d.ticks, d.fixed }

// String returns "auto", or the number of ticks.
func (d Delay) String() string {
	if !d.fixed {
		return "auto"
	}
	return strconv.Itoa(d.ticks)
}

// MarshalText writes what String does.
func (d Delay) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what String writes.
func (d *Delay) UnmarshalText(text []byte) error {
	*d = Delay{}
	if string(text) == "auto" {
		return nil
	}
	ticks, err := strconv.Atoi(string(text))
	if err != nil {
		return fmt.Errorf("the input delay is %q; it must be auto, or from 0 to %d ticks", text, MaxDelay)
	}
	*d = FixedDelay(ticks)
	return d.validate()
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
	s.tuner.SetDelay(d.Fixed())
	return nil
}
