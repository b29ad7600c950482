package model

import "github.com/backtrack-game/backtrack/sim/modes"

// HistoryTicks is about a second: longer than a deep rollback, and than any
// effect that a rollback may have to withdraw.
const HistoryTicks = 64

// A History is the worlds of consecutive ticks, oldest first, all from one
// version of events.
type History []*World

// Newest returns the last world. The history must not be empty.
func (h History) Newest() *World { return h[len(h)-1] }

// At returns the world at a tick, or nil if it is outside the history.
func (h History) At(tick int32) *World {
	if len(h) == 0 || tick < h[0].Tick || int(tick-h[0].Tick) >= len(h) {
		return nil
	}
	return h[tick-h[0].Tick]
}

// Then returns a new history that ends with w, which must follow h's newest
// world. It leaves h as it is.
func (h History) Then(w *World) History {
	kept := h[max(0, len(h)-HistoryTicks+1):]
	return append(kept[:len(kept):len(kept)], w)
}

// Revised returns the history up to newest that stateAt now gives, back to
// where it returns nil. Worlds that have not changed are shared with h, so only
// those that a rollback rewrote are made again.
func (h History) Revised(newest int32, stateAt func(tick int32) *modes.State) History {
	worlds := make(History, HistoryTicks)
	first := len(worlds)
	for tick := newest; first > 0 && tick >= 0; tick-- {
		s := stateAt(tick)
		if s == nil {
			break
		}
		first--
		worlds[first] = h.WorldOf(tick, s)
	}
	return worlds[first:]
}

// WorldOf is [Of] for the state of a tick, but returns h's own world if that was made of the same.
func (h History) WorldOf(tick int32, s *modes.State) *World {
	if w := h.At(tick); w != nil && w.source == *s {
		return w
	}
	return Of(s)
}
