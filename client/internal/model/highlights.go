package model

import (
	"slices"

	"github.com/backtrack-game/backtrack/sim"
)

const (
	// ClipTicks is how much of a match can be shown again once it has been played.
	ClipTicks = 6 * sim.TicksPerSecond
	// RecentTicks adds the history that the first of those ticks needs, for its trails.
	RecentTicks = ClipTicks + HistoryTicks
)

// Highlights are what is worth showing of a match afterwards. They are made of
// confirmed worlds only, so both players and a spectator have the same.
type Highlights struct {
	// Recent is the latest worlds, up to RecentTicks of them, in about 3 MB.
	Recent History
	Stats  [2]Stats
	// Partial says that some of the match went unseen, and is not in the stats.
	Partial bool
}

// Then returns the highlights with the next confirmed world. Recent worlds that were handed out
// stay as they are, so long as each Highlights is continued only once.
func (h Highlights) Then(w *World) Highlights {
	before := h.Recent.At(w.Tick - 1)
	if follows := before != nil && before == h.Recent.Newest(); !follows {
		atTheStart := w.Round == 1 && w.Phase == sim.Countdown
		onlyRepaired := len(h.Recent) > 0 && h.Recent.Newest().Tick == w.Tick
		missedSome := !atTheStart && !onlyRepaired
		h.Partial = h.Partial || missedSome
		h.Recent = History{w}
		return h
	}
	count(&h.Stats, before, w)
	h.Recent = append(h.Recent[max(0, len(h.Recent)+1-RecentTicks):], w)
	return h
}

// LastKill returns the tick of the knock-out that ended the newest round, if that is among the recent worlds.
func (h Highlights) LastKill() (tick int32, ok bool) {
	for _, w := range slices.Backward(h.Recent) {
		if w.Phase == sim.Fight {
			ended := h.Recent.At(w.Tick + 1)
			return w.Tick + 1, ended != nil && ended.SomeoneFell()
		}
	}
	return 0, false
}

// CauseOfKnockOut says what ended the round of a world that is in the pause after it, if that is among the recent worlds.
func (h Highlights) CauseOfKnockOut(w *World) (cause Cause, ok bool) {
	tick := w.Tick - (w.Rules.PauseTicks - w.Timer)
	from, to := h.Recent.At(tick-1), h.Recent.At(tick)
	if from == nil || to == nil || !to.SomeoneFell() {
		return 0, false
	}
	return harmTo(slices.IndexFunc(to.Bodies[:], func(b Body) bool { return b.HP <= 0 }), from, to).Cause, true
}

// SomeoneFell reports whether a player has been knocked out.
func (w *World) SomeoneFell() bool { return min(w.Bodies[0].HP, w.Bodies[1].HP) <= 0 }
