package tuning

import "time"

const (
	// CountInLength is how long the count holds play: time to put hands back on the keys.
	CountInLength = 1500 * time.Millisecond
	// longOutage is time enough to have looked away. It is longer than CountInLength,
	// so that one side's count is never the other's outage.
	longOutage = 2 * time.Second
)

// countIn holds play for a moment when a long outage ends. The two sides need not
// agree on it: each starts when it first hears the other, one journey apart, and a
// peer who does not count only runs out of predictions and waits.
type countIn struct {
	heard time.Time // when the peer last sent a new input, or acknowledged one
	ends  time.Time
}

// hear notes that the peer has advanced. A match that is under way before the first time was taken up after a crash.
func (c *countIn) hear(now time.Time, underWay bool) {
	if underWay && now.Sub(c.heard) >= longOutage {
		c.ends = now.Add(CountInLength)
	}
	// The count's own silence is no outage.
	if c.heard = now; c.ends.After(now) {
		c.heard = c.ends
	}
}

// left returns how much is left of the count, for a side that counts.
func (c *countIn) left(now time.Time) time.Duration { return max(c.ends.Sub(now), 0) }
