package tuning

import "time"

const (
	// startSamples is how many round trips the host measures first, which also shows that the guest is listening.
	startSamples = 3
	// startNotice and startPayloads are the least warning the guest gets, so
	// that some of it survives any loss at which play is possible.
	startNotice   = 9 * usualTick
	startPayloads = 9
)

// start agrees on the moment of tick 0. The host picks it and counts down in
// every payload; the guest allows for half a round trip.
type start struct {
	at      time.Time
	begun   bool
	bestRTT time.Duration
}

func (s *start) known() bool { return !s.at.IsZero() }

func (s *start) due(now time.Time) bool { return s.known() && !now.Before(s.at) }

// propose picks the moment, unless that has been done.
func (s *start) propose(now time.Time, rtt, period time.Duration) {
	if !s.known() {
		s.at = now.Add(rtt/2 + max(startNotice, startPayloads*period))
	}
}

// hear takes the host's countdown. The quickest round trip is believed, since
// it leaves the least room for the two directions to differ.
func (s *start) hear(now time.Time, startsIn, rtt time.Duration) {
	quickest := !s.known() || rtt < s.bestRTT
	if quickest && !s.begun {
		s.at, s.bestRTT = now.Add(startsIn-rtt/2), rtt
	}
}
