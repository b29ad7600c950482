package model

import "github.com/backtrack-game/backtrack/sim"

// An Ending is how a match came to be over.
type Ending uint8

// The endings.
const (
	PlayedOut Ending = iota
	// Conceded and Forfeited were given up, by a player who stayed in the room and by one who left it.
	Conceded
	Forfeited
	// Abandoned has no winner, as when the connection was lost.
	Abandoned
)

var wins = [2]sim.Outcome{sim.Player1Won, sim.Player2Won}

// AtStake reports whether to concede the match is to lose it. Until a round has been won, that only calls it off.
func (w *World) AtStake() bool { return w.Score != [2]uint32{} }

func (w *World) giveUp(how Ending, quitter int) {
	w.Phase, w.Ending, w.Quitter, w.Winner = sim.Over, how, quitter, wins[1-quitter]
}

func (w *World) showConcession(to sim.Outcome) {
	winner, one := to.Seat()
	if w.giveUp(Conceded, 1-winner); !one || !w.AtStake() {
		w.Winner = sim.Undecided
	}
}

// ForfeitedBy returns the world as the last of a match that a player has walked out of.
// One who leaves in the pause after their winning round has still won.
func (w World) ForfeitedBy(seat int) *World {
	if needed := w.Rules.RoundsToWin; needed > 0 && w.Score[seat] >= needed && w.Score[seat] > w.Score[1-seat] {
		w.Phase, w.Winner = sim.Over, wins[seat]
	} else {
		w.giveUp(Forfeited, seat)
	}
	return &w
}

// Abandoned returns the world as the last of a match that cannot go on.
func (w World) Abandoned() *World {
	w.Phase, w.Ending, w.Winner = sim.Over, Abandoned, sim.Undecided
	return &w
}

// CalledOff reports whether the match was conceded, and counts for nothing.
func (w *World) CalledOff() bool { return w.Ending == Conceded && w.Winner == sim.Undecided }

// HowItEnded says why a match was not played out, or returns "" if it was.
func (w *World) HowItEnded(names [2]string) string {
	switch w.Ending {
	case Conceded:
		if w.CalledOff() {
			return names[w.Quitter] + " called off the match"
		}
		return names[w.Quitter] + " conceded the match"
	case Forfeited:
		return names[w.Quitter] + " forfeited the match"
	case Abandoned:
		return "The match could not go on"
	}
	return ""
}
