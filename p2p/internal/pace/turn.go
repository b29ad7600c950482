package pace

import "time"

// Turn is one Advance of a state machine. A timer that is asked through it,
// and is not yet due, brings Wake forward to when it will be. So the machine
// sleeps exactly until its next deadline, and no timer can be forgotten.
type Turn struct {
	Now, Wake time.Time
}

// NewTurn starts a turn after which the machine sleeps for at most longest.
func NewTurn(now time.Time, longest time.Duration) Turn {
	return Turn{Now: now, Wake: now.Add(longest)}
}

// WakeBy asks for the next turn at the given time, or sooner.
func (t *Turn) WakeBy(at time.Time) { t.Wake = Earlier(t.Wake, at) }

// Reached reports whether a deadline has come.
func (t *Turn) Reached(deadline time.Time) bool {
	if t.Now.Before(deadline) {
		t.WakeBy(deadline)
		return false
	}
	return true
}

// Waited reports whether wait has passed since then.
func (t *Turn) Waited(since time.Time, wait time.Duration) bool { return t.Reached(since.Add(wait)) }

// Every is [Every.Due] for this turn.
func (t *Turn) Every(e *Every, period time.Duration) bool {
	due := e.Due(t.Now, period)
	t.WakeBy(e.last.Add(period))
	return due
}

// Retry reports whether to send now, and if so counts the try.
func (t *Turn) Retry(r *Retry) bool {
	if !t.Reached(r.next) {
		return false
	}
	r.tries++
	r.next = t.Now.Add(FirstRetry)
	if r.tries > eagerTries {
		r.next = t.Now.Add(slowRetry)
	}
	t.WakeBy(r.next)
	return true
}

// Hurry is Retry for a step of a join, with one more copy soon after the first. A join is a
// dozen datagrams in series, so on ordinary Wi-Fi every other one would lose a retry's time.
func (t *Turn) Hurry(r *Retry) bool {
	due := t.Retry(r)
	if due && r.tries == 1 {
		r.next = t.Now.Add(secondCopy)
		t.WakeBy(r.next)
	}
	return due
}
