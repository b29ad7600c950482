package match

import (
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A Plan is what a player chooses of a match: the mode, its options and the maze.
// Its zero value is the usual duel.
type Plan = modes.Plan

// Terms are the match that is asked for, down to its every rule. A [Plan] gives the usual ones.
type Terms = modes.Wish

// A Mode is a way to play.
type Mode = modes.Mode

// The modes.
const (
	Duel     = modes.Duel
	Classic  = modes.Classic
	Ricochet = modes.Ricochet
)

// ParseMode returns the mode that has the given name.
func ParseMode(name string) (Mode, error) { return modes.ParseMode(name) }
