// Package match runs one player's maze match with no window: it feeds it input,
// records it and publishes frames.
//
// Every match has its own goroutine, which must never wait for whoever watches
// it: not for a window, a disk or a pipe. And nothing that reads a [Frame] can
// change the match, because a frame holds copies.
package match

import (
	"time"

	"github.com/backtrack-game/backtrack/sim"
)

// tickPeriod is how long a tick lasts when nothing stretches it.
const tickPeriod = time.Second / sim.TicksPerSecond

// A Frame is a match as it stood at one moment. Neither it nor anything it
// points to changes once it is published.
type Frame struct {
	// Serial changes whenever History does not follow from that of earlier
	// frames: in a new match, or after a seek.
	Serial int
	// History is empty until the match starts.
	History History
	// Confirmed is the newest state that no rollback can undo. It is nil only
	// while History is empty.
	Confirmed *sim.State

	// Due is when the newest state's tick began, and Period how long it will
	// last. Period is zero while the match stands still.
	Due    time.Time
	Period time.Duration

	Names [2]string // safe to draw and print
	Local [2]bool   // the seats to mark as "you"
}

// Started reports whether there is anything to draw.
func (f *Frame) Started() bool { return len(f.History) > 0 }

// Over reports whether the match has a confirmed end.
func (f *Frame) Over() bool { return f.Started() && f.Confirmed.Phase == sim.Over }

// Moment returns the tick to show at a time, with its fraction. It trails the
// newest state by up to one tick, so that there is always a state on each side.
func (f *Frame) Moment(now time.Time) float64 {
	elapsed := 1.0
	if f.Period > 0 {
		elapsed = max(0, min(1, float64(now.Sub(f.Due))/float64(f.Period)))
	}
	return max(float64(f.History[0].Tick), float64(f.History.Newest().Tick)-1+elapsed)
}

// advance adds the next state of a match that never rolls back.
func (f *Frame) advance(s *sim.State, due time.Time, period time.Duration) {
	f.History = f.History.then(s)
	f.Confirmed, f.Due, f.Period = f.History.Newest(), due, period
}

// historyTicks is about a second: longer than a deep rollback, and than any
// effect that a rollback may have to withdraw.
const historyTicks = 64

// A History is the states of consecutive ticks, oldest first, all from one
// version of events: the one believed when the frame was made.
type History []*sim.State

// Newest returns the last state. The history must not be empty.
func (h History) Newest() *sim.State { return h[len(h)-1] }

// At returns the state at a tick, or nil if it is outside the history.
func (h History) At(tick int32) *sim.State {
	if len(h) == 0 || tick < h[0].Tick || int(tick-h[0].Tick) >= len(h) {
		return nil
	}
	return h[tick-h[0].Tick]
}

// then returns a new history that ends with a copy of s, which must follow h's
// newest state. It leaves h as it is.
func (h History) then(s *sim.State) History {
	kept := h[max(0, len(h)-historyTicks+1):]
	return append(kept[:len(kept):len(kept)], new(*s))
}

// revised returns the history up to newest that stateAt now gives, back to
// where it returns nil. States that have not changed are shared with h, so only
// those that a rollback rewrote are copied.
func (h History) revised(newest int32, stateAt func(tick int32) *sim.State) History {
	states := make(History, historyTicks)
	first := len(states)
	for tick := newest; first > 0 && tick >= 0; tick-- {
		s := stateAt(tick)
		if s == nil {
			break
		}
		first--
		if states[first] = h.At(tick); states[first] == nil || *states[first] != *s {
			states[first] = new(*s)
		}
	}
	return states[first:]
}
