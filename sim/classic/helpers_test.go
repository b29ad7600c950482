package classic_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

type inputs = [2]classic.Input

// failer is what *testing.T, *testing.B and *rapid.T share.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func open(t failer, wish classic.Wish, seed uint64) classic.State {
	t.Helper()
	s, err := classic.Game{}.Open(wish, seed)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// yard has its spawns face to face at (-3, 0) and (3, 0), and a one-cell pillar
// centred on (0, 2).
const yard = `
#############
#...........#
#...........#
#.....#.....#
#...........#
#..1.....2..#
#...........#
#...........#
#...........#
#...........#
#############`

func startIn(t failer, rules classic.Rules) classic.State {
	t.Helper()
	layout, err := maze.ReadLayout(strings.NewReader(yard))
	if err != nil {
		t.Fatal(err)
	}
	s, err := classic.NewState(rules, layout.Grid)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// fight returns a match in the yard whose countdown has just ended.
func fight(t failer, mode classic.Mode) *classic.State {
	t.Helper()
	s := startIn(t, classic.DefaultRules(mode))
	hold(&s, int(s.Rules.CountdownTicks), inputs{})
	return &s
}

func hold(s *classic.State, ticks int, in inputs) {
	for range ticks {
		classic.Step(s, in)
	}
}

func liveBullets(s *classic.State) (count int) {
	for i := range s.Bullets {
		if s.Bullets[i].Live() {
			count++
		}
	}
	return count
}

// drawMatch draws any valid rules on a small maze, so that much happens soon.
func drawMatch(t *rapid.T) classic.State {
	num := func(label string, least, most fixed.Num) fixed.Num {
		return fixed.Num(rapid.Int32Range(int32(least), int32(most)).Draw(t, label))
	}
	ticks := func(label string, least, most uint16) uint16 { return rapid.Uint16Range(least, most).Draw(t, label) }
	r := classic.DefaultRules(classic.Mode(rapid.IntRange(0, 1).Draw(t, "mode")))
	r.CountdownTicks, r.ReadyTicks, r.PauseTicks = ticks("countdown", 1, 5), ticks("ready", 1, 5), ticks("pause", 1, 20)
	r.Endless = rapid.Bool().Draw(t, "endless")
	if rapid.Bool().Draw(t, "retuned") {
		r.Speed, r.Knockback = num("speed", fixed.One, 12*fixed.One), num("knockback", 0, 12*fixed.One)
		r.Friction, r.BulletSpeed = num("friction", fixed.One, 60*fixed.One), num("bullet speed", fixed.One, 24*fixed.One)
		r.HalfWidth, r.BulletRadius = num("half", fixed.One/4, fixed.One*45/100), num("radius", fixed.One/8, fixed.One/4)
		r.CornerSlack, r.Damage = num("slack", 0, fixed.One/2), int16(ticks("damage", 1, 120))
		r.CooldownTicks, r.ImmunityTicks, r.RoundTicks = ticks("cooldown", 1, 30), ticks("immunity", 0, 30), ticks("round", 1, 900)
		r.TickLimit = int32(ticks("limit", 0, 3000))
	}
	side := rapid.IntRange(maze.MinSide, 14)
	grid, err := maze.Generate(rapid.Uint64().Draw(t, "maze"), side.Draw(t, "width"), side.Draw(t, "height"))
	if err != nil {
		t.Fatal(err)
	}
	return open(t, classic.Wish{Rules: r, Grid: &grid}, 0)
}

// drawInputs draws play from s on that mixes fighting with blind barging.
func drawInputs(t *rapid.T, s classic.State) []inputs {
	var bots [2]classicbot.Bot
	for seat := range bots {
		seed := rapid.Uint64().Draw(t, "bot seed")
		if bots[seat] = classicbot.NewRandom(seed); rapid.Bool().Draw(t, "fighter") {
			bots[seat] = classicbot.NewFighter(sim.Easy, seed)
		}
	}
	return record(s, bots, 1200)
}

func record(s classic.State, bots [2]classicbot.Bot, ticks int) []inputs {
	script := make([]inputs, ticks)
	for i := range script {
		script[i] = inputs{bots[0].Input(&s, 0), bots[1].Input(&s, 1)}
		classic.Step(&s, script[i])
	}
	return script
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}
