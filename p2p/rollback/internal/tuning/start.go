package tuning

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

// Up to a round trip of shortPath, the host gets the least notice. A longer path jitters
// and loses more, and gets as much more as it is longer, up to half a round trip.
const shortPath = 200 * time.Millisecond

// start agrees on the moment of tick 0. The guest is the last to be ready, so it picks
// the moment and counts down in every payload. The host allows for the journey.
type start struct {
	at    time.Time
	begun bool
	// The countdown ends no later than latest by the quickest journey here, and no sooner than earliest by the quickest there.
	earliest, latest time.Time
}

func (s *start) known() bool { return !s.at.IsZero() }

func (s *start) due(now time.Time) bool { return s.known() && !now.Before(s.at) }

// counting reports whether the countdown is still worth telling. It runs on below zero, for a host who has missed it.
func (s *start) counting(now time.Time) bool { return s.known() && now.Sub(s.at) < longestPause }

// propose picks the moment, unless that has been done.
func (s *start) propose(now time.Time, rtt, leastNotice time.Duration) {
	if !s.known() {
		s.at = now.Add(rtt/2 + leastNotice + min(max(rtt-shortPath, 0), rtt/2))
	}
}

// hear takes the guest's countdown, and the round trip if that payload showed one. The quickest
// journey each way is believed, since that leaves the least room for the two to differ.
func (s *start) hear(now time.Time, startsIn, rtt time.Duration, timed bool) {
	ends := now.Add(startsIn)
	if s.latest.IsZero() || ends.Before(s.latest) {
		s.latest = ends
	}
	if timed {
		s.earliest = pace.Later(s.earliest, ends.Add(-rtt))
	}
	if !s.earliest.IsZero() && !s.begun {
		s.at = s.earliest.Add(s.latest.Sub(s.earliest) / 2)
	}
}
