package lobby

import "github.com/backtrack-game/backtrack/p2p/plain"

// Memory is what two players have built up in a room. A browser keeps it through a reload.
type Memory struct {
	Names [2]string // safe to draw
	Tally Tally
	Chat  []Line // oldest first
	Muted bool
}

// Recall takes up the memory of a player who is coming back. It has been stored, so it is checked as a message would be.
func (l *Lobby) Recall(kept Memory) {
	l.Names[l.Other()], l.Tally, l.Muted = plain.Name(kept.Names[l.Other()], ""), kept.Tally, kept.Muted
	for _, line := range kept.Chat {
		if line.From == l.Me || line.From == l.Other() {
			l.remember(Line{From: line.From, Text: tidy(line.Text), At: line.At})
		}
	}
}
