package datagram

import "time"

// Skew returns m with a clock that runs rate times as fast as its driver's,
// to try time sync. The rate must be positive.
func Skew(m Machine, rate float64) Machine {
	return &skewed{inner: m, rate: rate}
}

type skewed struct {
	inner Machine
	rate  float64
	start time.Time
}

func (s *skewed) clock(now time.Time) time.Time {
	if s.start.IsZero() {
		s.start = now
	}
	return s.start.Add(time.Duration(float64(now.Sub(s.start)) * s.rate))
}

func (s *skewed) Receive(now time.Time, d Datagram) { s.inner.Receive(s.clock(now), d) }

func (s *skewed) Advance(now time.Time) ([]Datagram, time.Time) {
	inner := s.clock(now)
	send, wake := s.inner.Advance(inner)
	// The extra microsecond keeps rounding from waking the machine too early.
	return send, now.Add(time.Duration(float64(wake.Sub(inner))/s.rate) + time.Microsecond)
}
