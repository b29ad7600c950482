package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// seed returns nil if none is given.
func (o *options) seed() *uint64 {
	return parsed(o, "seed", nil, func(text string) (*uint64, error) {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not a whole number from 0 to %d", text, uint64(math.MaxUint64))
		}
		return &seed, nil
	})
}

// plan returns the match that the flags ask for.
func (o *options) plan() modes.Plan {
	plan := o.replan()(modes.Plan{})
	if changesTheDuel := plan.Variant != duel.Standard || plan.Handicap != 0; changesTheDuel && plan.Mode != modes.Duel {
		o.fail(badUsage("--variant, --one-hit and --handicap are only for the duel, and not for %v", plan.Mode))
	}
	return plan
}

// replan returns a function that changes a plan by the flags that are given.
func (o *options) replan() func(modes.Plan) modes.Plan {
	mode, seed, ticks := parsed(o, "mode", modes.Duel, modes.ParseMode), o.seed(), int32(o.whole("ticks", 0, 1, math.MaxInt32))
	variant, handicap := o.variant(), int8(o.whole("handicap", 0, -duel.MaxHandicap, duel.MaxHandicap))
	var layout *maze.Layout
	name := o.String("maze")
	if name != "" {
		layout = new(o.maze(name))
	}
	return func(plan modes.Plan) modes.Plan {
		if o.String("mode") != "" || variant != duel.Standard {
			plan.Mode = mode
		}
		if o.String("variant") != "" || o.given("one-hit") {
			plan.Variant = variant
		}
		if o.String("handicap") != "" {
			plan.Handicap = handicap
		}
		plan.Seed, plan.TickLimit = cmp.Or(seed, plan.Seed), cmp.Or(ticks, plan.TickLimit)
		if layout != nil {
			plan.Maze, plan.MazeName = layout, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
		}
		return plan
	}
}

func (o *options) variant() duel.Variant {
	if o.Bool("one-hit") {
		o.onlyFor("a duel without --one-hit", "variant")
		return duel.OneHit
	}
	return parsed(o, "variant", duel.Standard, duel.ParseVariant)
}

// maze reads a file or, if there is none of that name, finds a built-in maze.
func (o *options) maze(name string) maze.Layout {
	layout, err := maze.ReadLayoutFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		var names []string
		for _, arena := range maze.BuiltIn() {
			if strings.EqualFold(arena.Name, name) {
				return arena.Layout
			}
			names = append(names, arena.Name)
		}
		err = fmt.Errorf("there is no maze file %s; the built-in mazes are %s", plain.Quote(name), strings.Join(names, ", "))
	}
	if err != nil {
		o.fail(badInput("bad_maze", err))
	}
	return layout
}

func (o *options) strength() sim.Strength {
	return parsed(o, "strength", sim.Normal, sim.ParseStrength)
}

// bot returns nil if a person is to play.
func (o *options) bot() *client.Bot {
	var fighter, unasked *client.Bot = client.FighterBot(o.strength()), nil
	if o.Bool("headless") {
		unasked = fighter
	}
	return parsed(o, "bot", unasked, func(name string) (*client.Bot, error) {
		switch strings.ToLower(name) {
		case "fighter":
			return fighter, nil
		case "random":
			return client.RandomBot(), nil
		}
		return nil, fmt.Errorf("no bot is called %q; choose fighter or random", name)
	})
}
