package rollback

import "time"

const (
	// startSamples is how many round trips the host measures first.
	startSamples = 3
	// startNotice and startPayloads are the least warning the guest gets, so
	// that some of it survives any loss at which play is possible.
	startNotice   = 9 * TickPeriod
	startPayloads = 9
)

// starter agrees on the moment of tick 0. The host picks it and counts down in
// every payload; the guest allows for half a round trip.
type starter struct {
	at      time.Time
	from    Tick // where play goes on, after a rejoin
	begun   bool
	bestRTT time.Duration
}

func (s *starter) due(now time.Time) bool { return !s.at.IsZero() && !now.Before(s.at) }

// propose picks the moment, once the guest is known to be listening.
func (s *starter) propose(now time.Time, m *meter, period time.Duration) {
	if s.at.IsZero() && m.samples >= startSamples {
		s.at = now.Add(m.rtt/2 + max(startNotice, startPayloads*period))
	}
}

// hear takes the host's countdown. The quickest round trip is believed, since
// it leaves the least room for the two directions to differ.
func (s *starter) hear(now time.Time, startsIn, rtt time.Duration) {
	quickest := s.at.IsZero() || rtt < s.bestRTT
	if quickest && !s.begun {
		s.at, s.bestRTT = now.Add(startsIn-rtt/2), rtt
	}
}

// hurry starts at once, because the peer already has.
func (s *starter) hurry(now time.Time) { s.at = now }
