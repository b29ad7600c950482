// Package pace holds the small timers that state machines share. They are
// handed the time and never read a clock.
package pace

import "time"

const (
	// FirstRetry is about one round trip on a home connection: a lost
	// handshake step then costs little more than a slow one.
	FirstRetry = 100 * time.Millisecond
	// secondCopy is just under a frame, and long enough that two copies are seldom lost together.
	secondCopy = 12 * time.Millisecond
	// eagerTries is how many retries go at that pace before a silent far end
	// is taken to be away, not unlucky.
	eagerTries = 20
	// slowRetry still finds a far end within half a second of its return.
	slowRetry = 500 * time.Millisecond
)

// Retry paces the repeats of a message that has no answer yet. The zero value
// is due at once.
type Retry struct {
	next  time.Time
	tries int
}

// Every paces something periodic. The zero value is due at once.
type Every struct{ last time.Time }

// Due reports whether period has passed since it last reported true.
func (e *Every) Due(now time.Time, period time.Duration) bool {
	if !e.last.IsZero() && now.Sub(e.last) < period {
		return false
	}
	e.last = now
	return true
}

// Later returns whichever time comes last.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Earlier returns whichever time comes first.
func Earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// Fraction returns how far now is on the way from last to next, from 0 to 1.
func Fraction(last, now, next time.Time) float64 {
	return min(max(float64(now.Sub(last))/float64(max(next.Sub(last), 1)), 0), 1)
}
