package rollback

import "time"

const (
	// ResumeCount is how long [Options.CountIn] holds play: time to put hands back on the keys.
	ResumeCount = 1500 * time.Millisecond
	// longOutage is time enough to have looked away. It is longer than ResumeCount,
	// so that one side's count is never the other's outage.
	longOutage = 2 * time.Second
)

// countIn holds play for a moment when a long outage ends. The two sides need not
// agree on it: each starts at its first news, which is one journey apart, and a
// peer who does not count only runs out of predictions and waits.
type countIn struct {
	heard time.Time // when the peer last sent a new input, or acknowledged one
	ends  time.Time
}

// hear notes news from the peer. A match that is under way before any was taken up after a crash.
func (c *countIn) hear(now time.Time, underWay bool) {
	if underWay && now.Sub(c.heard) >= longOutage {
		c.ends = now.Add(ResumeCount)
	}
	// The count's own silence is no outage.
	if c.heard = now; c.ends.After(now) {
		c.heard = c.ends
	}
}

// running reports whether a side that counts would be counting.
func (c *countIn) running(now time.Time) bool { return now.Before(c.ends) }

// ResumesIn returns how much is left of the count that [Options.CountIn] asks for, or zero outside one.
func (s *Session[S, I]) ResumesIn(now time.Time) time.Duration {
	if s.over || !s.cfg.CountIn {
		return 0
	}
	return max(s.countIn.ends.Sub(now), 0)
}
