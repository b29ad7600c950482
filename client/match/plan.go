package match

import (
	"cmp"

	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/sim"
)

// A Plan is what a player chooses of a match: the mode, its options and the maze.
// Its zero value is the usual duel. Its type is declared in an internal package, but
// is not opaque: other programs may set its fields and call its methods.
type Plan = modes.Plan

// Terms are the match that is asked for, down to its every rule. A [Plan] gives the usual ones.
// They are opaque.
type Terms = modes.Wish

// orClassic returns the terms or, if there are none, those of a wish for rules 1.
func orClassic(terms Terms, wish sim.Wish) Terms { return cmp.Or(terms, Terms{Classic: &wish}) }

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
