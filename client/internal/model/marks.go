package model

import "github.com/backtrack-game/backtrack/sim"

// maxMarks is more than a timeline has pixels for.
const maxMarks = 4000

// A Mark is a moment of a recorded match that is worth finding again.
type Mark struct {
	Kind MarkKind
	Tick int32
	// Winner is of the round that a Kill ended. It is a draw if both fell.
	Winner sim.Outcome
}

// A MarkKind is what happens at a mark.
type MarkKind uint8

// The kinds.
const (
	RoundStart MarkKind = iota // the countdown is over
	Kill
)

// Cue returns the tick to watch a mark from. For a kill, that is early enough to see it coming.
func (m Mark) Cue() int32 {
	if m.Kind == Kill {
		return m.Tick - 2*sim.TicksPerSecond
	}
	return m.Tick
}

// FindMarks returns the marks between two ticks, in order. It asks for few worlds,
// and always a later one: each tells how long its phase has lasted and has left.
func FindMarks(first, last int32, at func(tick int32) *World) (marks []Mark) {
	for tick := first; len(marks) < maxMarks; {
		w := at(tick)
		hop := w.Timer
		switch w.Phase {
		case sim.Countdown:
			if hop <= last-tick {
				marks = append(marks, Mark{Kind: RoundStart, Tick: tick + max(0, hop)})
			}
		case sim.Fight:
			hop = w.Rules.PauseTicks // any longer, and it could miss the pause after a kill
		case sim.RoundOver:
			if ended := tick - (w.Rules.PauseTicks - w.Timer); w.SomeoneFell() && ended >= first {
				marks = append(marks, Mark{Kind: Kill, Tick: ended, Winner: w.RoundWinner})
			}
		}
		cutInThePause := w.Phase == sim.RoundOver && hop > last-tick
		if tick >= last || w.Phase == sim.Over || cutInThePause {
			break
		}
		tick += max(1, min(hop, last-tick))
	}
	return marks
}
