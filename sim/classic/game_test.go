package classic_test

import (
	"math"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestDealPrefersTheHostsGridThenItsSeedThenTheArenas(t *testing.T) {
	generated := func(seed uint64) maze.Grid {
		grid, err := maze.Generate(seed, maze.DefaultWidth, maze.DefaultHeight)
		if err != nil {
			t.Fatal(err)
		}
		return grid
	}
	const relaySeed, safeInJSON = math.MaxUint64, 1<<53 - 1
	own, arenas, hostSeed := generated(1), []maze.Grid{generated(2), generated(3)}, uint64(1<<63)
	for name, c := range map[string]struct {
		arenas []maze.Grid
		wish   classic.Wish
		grid   maze.Grid
		seed   uint64
	}{
		"grid":    {arenas, classic.Wish{Grid: &own, Seed: &hostSeed}, own, hostSeed},
		"seed":    {arenas, classic.Wish{Seed: &hostSeed}, generated(hostSeed), hostSeed},
		"arenas":  {arenas, classic.Wish{}, arenas[1], safeInJSON},
		"nothing": {nil, classic.Wish{}, generated(safeInJSON), safeInJSON},
	} {
		c.wish.Rules = classic.DefaultRules(classic.Ricochet)
		s, err := classic.Game{Arenas: c.arenas}.Open(c.wish, relaySeed)
		if err != nil || s.Grid != c.grid || s.Seed != c.seed || s.Rules != c.wish.Rules || s.Tick != 0 {
			t.Errorf("%s: got %v, seed %d\n%v", name, err, s.Seed, s.Grid)
		}
	}
}

func TestABadWishOrSetUpIsRefusedWithItsCause(t *testing.T) {
	var game classic.Game
	_, err := game.Open(classic.Wish{}, 1)
	wantError(t, err, "rules: speed is 0; it must be from 1 to 12")
	_, err = game.Open(classic.Wish{Rules: classic.DefaultRules(classic.Classic), Grid: &maze.Grid{}}, 1)
	wantError(t, err, "maze: the maze is 0x0")
	_, err = game.Deal([]byte("hello"), 1)
	wantError(t, err, "it has 5 bytes")
	_, err = game.Start(nil)
	wantError(t, err, "it has 0 bytes")
}

func TestDecodeNamesWhatIsWrongAndLeavesTheStateAlone(t *testing.T) {
	for want, spoil := range map[string]func(*classic.State){
		"mode is 7":                       func(s *classic.State) { s.Rules.Mode = 7 },
		"outer wall is open":              func(s *classic.State) { s.Grid.Rows[0] = 0 },
		"phase is 9":                      func(s *classic.State) { s.Phase = 9 },
		"tick is -1":                      func(s *classic.State) { s.Tick = -1 },
		"tick is 2147483647":              func(s *classic.State) { s.Tick = math.MaxInt32 },
		"timer is 0":                      func(s *classic.State) { s.Timer = 0 },
		"players[1]: pos.x is -32768":     func(s *classic.State) { s.Players[1].Pos.X = math.MinInt32 },
		"players[0]: it is inside a wall": func(s *classic.State) { s.Players[0].Pos = fixed.Vec{Y: 2 * fixed.One} },
		"players[0]: it aims nowhere":     func(s *classic.State) { s.Players[0].Aim = sim.Direction{} },
		"bullets[0]: owner is 2":          func(s *classic.State) { s.Bullets[0] = classic.Bullet{Life: 1, Owner: 2} },
		"bullets[1]: vel.y is 100":        func(s *classic.State) { s.Bullets[1] = classic.Bullet{Life: 1, Vel: fixed.Vec{Y: 100 * fixed.One}} },
		"bullets[2]: a free slot":         func(s *classic.State) { s.Bullets[2].Born = 1 },
	} {
		var game classic.Game
		var decoded classic.State
		s := fight(t, classic.Classic)
		spoil(s)
		wantError(t, game.Decode(&decoded, game.Encode(nil, s)), want)
		if decoded != (classic.State{}) {
			t.Errorf("%s: the state was written", want)
		}
	}
}

// survive plays on from a state that came from outside.
func survive(t *testing.T, s *classic.State, script []byte) {
	fighter := classicbot.NewFighter(sim.Hard, 1)
	for _, in := range script[:min(len(script), 64)] {
		hold(s, 4, inputs{classic.Input(in), fighter.Input(s, 1)})
	}
	wantDecodes(t, s)
}

var fuzzScript = []byte("\x12\x12\x12\x16\x16\x19\x19\x19\x38\x38\xff\x00")

func FuzzDecodeThenStep(f *testing.F) {
	for _, mode := range []classic.Mode{classic.Classic, classic.Ricochet} {
		s := fight(f, mode)
		hold(s, 30, inputs{classic.Fire, classic.Up | classic.Left | classic.Fire})
		f.Add(classic.Game{}.Encode(nil, s), fuzzScript)
	}
	f.Fuzz(func(t *testing.T, data, script []byte) {
		var s classic.State
		if (classic.Game{}).Decode(&s, data) == nil {
			survive(t, &s, script)
		}
	})
}

func FuzzStartThenStep(f *testing.F) {
	rules := classic.DefaultRules(classic.Ricochet)
	rules.CountdownTicks = 1
	setup, err := classic.Game{}.Deal(classic.Wish{Rules: rules}.Encode(), 1)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(setup, fuzzScript)
	f.Fuzz(func(t *testing.T, setup, script []byte) {
		if s, err := (classic.Game{}).Start(setup); err == nil {
			survive(t, &s, script)
		}
	})
}

func FuzzWhatIsDealtStarts(f *testing.F) {
	f.Add([]byte{}, uint64(1))
	f.Add(classic.Wish{Rules: classic.DefaultRules(classic.Classic), Grid: &maze.BuiltIn()[0].Grid}.Encode(), uint64(2))
	f.Fuzz(func(t *testing.T, wish []byte, seed uint64) {
		setup, err := classic.Game{}.Deal(wish, seed)
		if err != nil {
			return
		}
		if _, err := (classic.Game{}).Start(setup); err != nil {
			t.Fatal(err)
		}
	})
}
