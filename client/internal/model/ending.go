package model

import "github.com/backtrack-game/backtrack/sim"

// An Ending is how a match came to be over.
type Ending uint8

// The endings.
const (
	PlayedOut Ending = iota
	// Conceded has no winner if no round had one: the match was only called off.
	Conceded
	// Forfeited is won by whoever stayed.
	Forfeited
	// Abandoned has no winner, as when the connection was lost.
	Abandoned
)

var wins = [2]sim.Outcome{sim.Player1Won, sim.Player2Won}

func (w *World) showConcession(to sim.Outcome) {
	winner, one := to.Seat()
	w.Ending, w.Quitter, w.Winner = Conceded, 1-winner, to
	if !one || w.Score == [2]uint32{} {
		w.Winner = sim.Undecided
	}
}

// ForfeitedBy returns the world as the last of a match that a player has walked out of.
func (w World) ForfeitedBy(seat int) *World {
	w.Phase, w.Ending, w.Quitter, w.Winner = sim.Over, Forfeited, seat, wins[1-seat]
	return &w
}

// Abandoned returns the world as the last of a match that cannot go on.
func (w World) Abandoned() *World {
	w.Phase, w.Ending, w.Winner = sim.Over, Abandoned, sim.Undecided
	return &w
}

// HowItEnded says why a match was not played out, or returns "" if it was.
func (w *World) HowItEnded(names [2]string) string {
	switch w.Ending {
	case Conceded:
		return names[w.Quitter] + " conceded"
	case Forfeited:
		return names[w.Quitter] + " left, and forfeits"
	case Abandoned:
		return "The match could not go on"
	}
	return ""
}
