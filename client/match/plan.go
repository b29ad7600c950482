package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// Terms are the match that is asked for, down to its every rule. A [Plan] gives the usual ones.
type Terms = modes.Wish

// orClassic returns the terms or, if there are none, those of a wish for rules 1.
func orClassic(terms Terms, wish sim.Wish) Terms { return cmp.Or(terms, Terms{Classic: &wish}) }

// A Mode is a way to play.
type Mode uint8

// The modes.
const (
	Duel Mode = iota
	Classic
	Ricochet
)

var modeNames = [...]string{Duel: "duel", Classic: "classic", Ricochet: "ricochet"}

func (m Mode) String() string {
	if int(m) >= len(modeNames) {
		return fmt.Sprintf("mode %d", m)
	}
	return modeNames[m]
}

// ParseMode returns the mode that has the given name.
func ParseMode(name string) (Mode, error) {
	mode := slices.Index(modeNames[:], name)
	if mode < 0 {
		return Duel, fmt.Errorf("no mode is called %q; choose duel, classic or ricochet", name)
	}
	return Mode(mode), nil
}

// A Plan is what a player chooses of a match. Its zero value is the usual duel.
type Plan struct {
	Mode   Mode
	OneHit bool // in the duel, the first hit kills
	// OrClassic has a host of the duel play classic with a guest who is too old
	// for it. Otherwise that guest is refused.
	OrClassic bool

	Seed *uint64      // if not nil, generate the mazes from this
	Maze *maze.Layout // if not nil, play on this

	TickLimit int32 // unless it is zero, the match lasts exactly this long
	Practice  bool  // it starts after a second, and never ends
}

// Terms returns the plan's terms, with the tuned rules.
func (p Plan) Terms() (terms Terms) {
	if p.Mode == Duel {
		terms.Duel = p.duelWish()
	}
	if p.Mode != Duel || p.OrClassic {
		terms.Classic = p.classicWish()
	}
	return terms
}

func (p Plan) duelWish() *duel.Wish {
	rules := duel.DefaultRules()
	rules.TickLimit = p.TickLimit
	if p.OneHit {
		rules.HP = 1
	}
	if p.Practice {
		rules.Endless, rules.CountdownTicks = true, sim.TicksPerSecond
	}
	return &duel.Wish{Rules: rules, Seed: p.Seed, Maze: p.Maze}
}

func (p Plan) classicWish() *sim.Wish {
	wish := sim.Wish{Rules: sim.DefaultRules(sim.Classic), Seed: p.Seed}
	if p.Mode == Ricochet {
		wish.Rules = sim.DefaultRules(sim.Ricochet)
	}
	wish.Rules.TickLimit = p.TickLimit
	if p.Practice {
		wish.Rules.Endless, wish.Rules.CountdownTicks = true, sim.TicksPerSecond
	}
	if p.Maze != nil {
		wish.Grid = &p.Maze.Grid
	}
	return &wish
}
