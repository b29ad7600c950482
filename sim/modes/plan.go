package modes

import (
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
)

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
	Mode    Mode
	FirstTo uint16 // the rounds that win the match; zero for the mode's usual number

	// These are only for the duel.
	Variant   duel.Variant
	NoPickups bool
	Handicap  int8 // as in its rules

	Seed     *uint64      // if not nil, generate the mazes from this
	Maze     *maze.Layout // if not nil, play on this
	MazeName string       // what a screen calls Maze

	TickLimit int32 // unless it is zero, the match lasts exactly this long
	Practice  bool  // it starts after a second, and never ends
}

// Wish returns the match that the plan asks for, with the tuned rules.
func (p Plan) Wish() (wish Wish) {
	wish.mazeName = p.MazeName
	if p.Mode == Duel {
		wish.Duel = p.duelWish()
	} else {
		wish.Classic = p.classicWish()
	}
	return wish
}

// maxRounds bounds a match of draws, in the proportion that the tuned rules do.
func (p Plan) maxRounds() uint16 {
	const roundsPerWin = 3
	return roundsPerWin * p.RoundsToWin()
}

func (p Plan) duelWish() *duel.Wish {
	rules := duel.DefaultRules()
	rules.TickLimit = p.TickLimit
	rules.RoundsToWin, rules.MaxRounds = p.RoundsToWin(), p.maxRounds()
	rules.Handicap = p.Handicap
	p.Variant.Apply(&rules)
	if p.NoPickups {
		rules.PickupTicks = 0
	}
	if p.Practice {
		rules.Endless, rules.CountdownTicks = true, sim.TicksPerSecond
	}
	return &duel.Wish{Rules: rules, Seed: p.Seed, Maze: p.Maze, Shuffle: p.Variant == duel.Shuffle}
}

func (p Plan) classicWish() *classic.Wish {
	wish := classic.Wish{Rules: classic.DefaultRules(classic.Classic), Seed: p.Seed}
	if p.Mode == Ricochet {
		wish.Rules = classic.DefaultRules(classic.Ricochet)
	}
	wish.Rules.TickLimit = p.TickLimit
	wish.Rules.RoundsToWin, wish.Rules.MaxRounds = p.RoundsToWin(), p.maxRounds()
	if p.Practice {
		wish.Rules.Endless, wish.Rules.CountdownTicks = true, sim.TicksPerSecond
	}
	if p.Maze != nil {
		wish.Grid = &p.Maze.Grid
	}
	return &wish
}

// RoundsToWin returns FirstTo, or the mode's usual number.
func (p Plan) RoundsToWin() uint16 {
	switch {
	case p.FirstTo > 0:
		return p.FirstTo
	case p.Mode == Duel:
		return duel.DefaultRules().RoundsToWin
	}
	return classic.DefaultRules(classic.Classic).RoundsToWin
}

// Plan undoes [Plan.Wish], as far as a plan can describe the wish's rules.
func (w Wish) Plan() Plan {
	plan, rounds := Plan{Mode: Classic}, uint16(0)
	switch {
	case w.Duel != nil:
		rules := w.Duel.Rules
		plan = Plan{Mode: Duel, Seed: w.Duel.Seed, Maze: w.Duel.Maze}
		plan.Variant, plan.NoPickups, plan.Handicap = duel.VariantOf(&rules), rules.PickupTicks == 0, rules.Handicap
		if w.Duel.Shuffle {
			plan.Variant = duel.Shuffle
		}
		plan.TickLimit, rounds = rules.TickLimit, rules.RoundsToWin
	case w.Classic != nil:
		rules := w.Classic.Rules
		plan.Seed, plan.TickLimit, rounds = w.Classic.Seed, rules.TickLimit, rules.RoundsToWin
		if rules.Mode == classic.Ricochet {
			plan.Mode = Ricochet
		}
		if grid := w.Classic.Grid; grid != nil {
			plan.Maze = &maze.Layout{Grid: *grid}
		}
	}
	plan.MazeName = w.mazeName
	if rounds != plan.RoundsToWin() {
		plan.FirstTo = rounds
	}
	return plan
}
