package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/settings"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// options reads flags as typed values. It keeps the first error, so that a
// command reads all that it needs and then checks once.
type options struct {
	*cli.Context
	err error
	// saved is what the player first chose, if they are coming back to a seat.
	saved *p2p.Choices
}

func (o *options) fail(err error) { o.err = cmp.Or(o.err, err) }

// parsed reads a flag with parse, or returns fallback if it is not given.
func parsed[T any](o *options, name string, fallback T, parse func(string) (T, error)) T {
	text := o.String(name)
	if text == "" {
		return fallback
	}
	value, err := parse(text)
	if err != nil {
		source := variable(name)[0]
		if o.typed(name) {
			source = "--" + name
		}
		o.fail(badUsage("%s: %w", source, err))
		return fallback
	}
	return value
}

// given reports whether a flag or its variable is there, even as the empty text.
// An empty variable does not turn a switch off.
func (o *options) given(flag string) bool {
	value, inEnvironment := os.LookupEnv(variable(flag)[0])
	if _, isSwitch := findFlag(o.App, flag).(*cli.BoolFlag); isSwitch {
		return o.Count(flag) > 0 || value != ""
	}
	return o.IsSet(flag) || inEnvironment
}

// on reads a switch, or returns fallback if it is not given.
func (o *options) on(name string, fallback bool) bool {
	if o.given(name) {
		return o.Bool(name)
	}
	return fallback
}

// typed reports whether a flag has its value from the command line, and not from
// its variable, which may be set with some other command in mind.
func (o *options) typed(name string) bool {
	return o.IsSet(name) && o.String(name) != os.Getenv(variable(name)[0])
}

// onlyFor refuses flags that would have no effect, and says what they are for.
func (o *options) onlyFor(use string, names ...string) {
	for _, name := range names {
		if o.typed(name) {
			o.fail(badUsage("--%s is only for %s", name, use))
		}
	}
}

// whole reads a whole number from low to high.
func (o *options) whole(name string, fallback, low, high int) int {
	return parsed(o, name, fallback, wholeFrom(low, high))
}

func wholeFrom(low, high int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, low, high)
		}
		return n, nil
	}
}

// noArguments refuses any word after the command.
func (o *options) noArguments() {
	if o.Args().Present() {
		o.fail(badUsage("%s takes no argument, but was given %q", o.Command.Name, o.Args().First()))
	}
}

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
func (o *options) plan() match.Plan {
	plan := o.replan()(match.Plan{})
	if plan.OneHit && plan.Mode != match.Duel {
		o.fail(badUsage("--one-hit is only for the duel, and not for %v", plan.Mode))
	}
	return plan
}

// replan returns a function that changes a plan by the flags that are given.
func (o *options) replan() func(match.Plan) match.Plan {
	mode, seed, ticks := parsed(o, "mode", match.Duel, match.ParseMode), o.seed(), int32(o.whole("ticks", 0, 1, math.MaxInt32))
	var layout *maze.Layout
	name := o.String("maze")
	if name != "" {
		layout = new(o.maze(name))
	}
	return func(plan match.Plan) match.Plan {
		if o.String("mode") != "" || o.Bool("one-hit") {
			plan.Mode = mode
		}
		plan.OneHit, plan.Seed, plan.TickLimit = o.on("one-hit", plan.OneHit), cmp.Or(seed, plan.Seed), cmp.Or(ticks, plan.TickLimit)
		if layout != nil {
			plan.Maze, plan.MazeName = layout, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
		}
		return plan
	}
}

// maze reads a file or, if there is none of that name, finds a built-in maze.
func (o *options) maze(name string) maze.Layout {
	layout, err := maze.ReadLayoutFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		var names []string
		for _, arena := range maze.BuiltIn() {
			if strings.EqualFold(arena.Name, name) {
				return arena.Layout()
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
func (o *options) bot() match.Pilot {
	var fighter, unasked match.Pilot = match.Fighter(o.strength(), rand.Uint64()), nil
	if o.Bool("headless") {
		unasked = fighter
	}
	return parsed(o, "bot", unasked, func(name string) (match.Pilot, error) {
		switch strings.ToLower(name) {
		case "fighter":
			return fighter, nil
		case "random":
			return match.Random(rand.Uint64()), nil
		}
		return nil, fmt.Errorf("no bot is called %q; choose fighter or random", name)
	})
}

func parseIP(text string) (netip.Addr, error) {
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		return ip, fmt.Errorf("%q is not an IP address, such as 127.0.0.1", text)
	}
	return ip, nil
}

func parseRelay(text string) (string, error) { return text, settings.CheckRelay(text) }

// parseTicks reads a list such as 300,900.
func parseTicks(text string) (ticks []int32, err error) {
	for field := range strings.SplitSeq(text, ",") {
		tick, err := wholeFrom(1, math.MaxInt32)(field)
		if err != nil {
			return nil, err
		}
		ticks = append(ticks, int32(tick))
	}
	return ticks, nil
}

func numberFrom(low, high float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || x < low || x > high {
			return 0, fmt.Errorf("%q is not a number from %g to %g", text, low, high)
		}
		return x, nil
	}
}

// durationUpTo reads a time such as 150ms. A bare number is milliseconds.
func durationUpTo(limit time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil {
			d, err = time.ParseDuration(text + "ms")
		}
		if err != nil || d < 0 || d > limit {
			return 0, fmt.Errorf("%q is not a time from 0 to %v, such as 100ms", text, limit)
		}
		return d, nil
	}
}

// shareUpTo reads a share such as 5% or 0.05. A bare number from 1 up is a percentage.
func shareUpTo(limit float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		number, percent := strings.CutSuffix(text, "%")
		x, err := numberFrom(0, 100*limit)(number)
		if percent || x >= 1 {
			x /= 100
		}
		if err != nil || x > limit {
			return 0, fmt.Errorf("%q is not a share from 0 to %g%%, such as 5%% or 0.05", text, 100*limit)
		}
		return x, nil
	}
}
