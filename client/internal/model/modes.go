package model

import (
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// Of returns a state as a screen sees it. It is the one way from a state to the screen.
func Of(s *modes.State) *World {
	w := &World{source: *s}
	if s.IsDuel {
		w.showDuel(&w.source.Duel)
	} else {
		w.showClassic(&w.source.Classic)
	}
	if to, conceded := s.Conceded(); conceded {
		w.showConcession(to)
	}
	return w
}

// OfClassic is [Of] for a state of rules 1.
func OfClassic(s *classic.State) *World { return Of(&modes.State{Classic: *s}) }

// Numbered gives a world that has just been made the tick of its place in a
// recording. A state that went wrong, or ended early, may claim another.
func (w *World) Numbered(tick int32) *World {
	w.Tick = tick
	return w
}

// Hash digests the state that the world was made of.
func (w *World) Hash() uint64 { return modes.Game{}.Hash(&w.source) }

// DealtLayout is [World.Dealt] with its breakable walls.
func (w *World) DealtLayout() maze.Layout {
	if w.source.IsDuel {
		return dealtLayout(&w.source.Duel)
	}
	return maze.Layout{Grid: w.Dealt}
}

// appendOwnEvents appends what only the match's own rules can tell of one tick.
func appendOwnEvents(events []Event, from, to *World) []Event {
	first := len(events)
	if to.source.IsDuel {
		events = appendDuelEvents(events, from, to)
	} else {
		events = appendClassicEvents(events, from, to)
	}
	for i := first; i < len(events); i++ {
		switch e := &events[i]; e.Kind {
		case Hit, Blocked, Burned, KnockedOut:
			e.Harm = harmTo(e.Seat, from, to)
		}
	}
	return events
}

// Input implements [Pilot].
func (intend Steering) Input(s *modes.State, seat int) modes.Input {
	if s.IsDuel {
		return modes.Input(intend().duelInput(&s.Duel, seat))
	}
	return modes.Input(intend().classicInput())
}

// Bots are a pilot made of one player for each set of rules. Where there
// is none, it stands still.
type Bots struct {
	Classic classicbot.Bot
	Duel    duelbot.Bot
}

// Input implements [Pilot].
func (p Bots) Input(s *modes.State, seat int) modes.Input {
	switch {
	case s.IsDuel && p.Duel != nil:
		return modes.Input(p.Duel.Input(&s.Duel, seat))
	case !s.IsDuel && p.Classic != nil:
		return modes.Input(p.Classic.Input(&s.Classic, seat))
	}
	return 0
}
