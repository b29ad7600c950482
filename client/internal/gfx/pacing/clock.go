package pacing

import "time"

// coarsestStep is how far Windows moves Go's clock at once, when no program has asked for less.
const coarsestStep = 16 * time.Millisecond

// A fineClock fills in the steps of a coarse clock from a counter, and stays comparable with it.
type fineClock struct {
	zero time.Time // when the counter was
}

// read takes the two, read at one moment. The truth is never behind the coarse clock, nor a whole step ahead.
func (c *fineClock) read(coarse time.Time, counter time.Duration) time.Time {
	if ahead := c.zero.Add(counter).Sub(coarse); ahead < 0 || ahead > coarsestStep {
		c.zero = coarse.Add(-counter)
	}
	return c.zero.Add(counter)
}
