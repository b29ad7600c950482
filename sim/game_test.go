package sim_test

import (
	"math"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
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
		wish   sim.Wish
		grid   maze.Grid
		seed   uint64
	}{
		"grid":    {arenas, sim.Wish{Grid: &own, Seed: &hostSeed}, own, hostSeed},
		"seed":    {arenas, sim.Wish{Seed: &hostSeed}, generated(hostSeed), hostSeed},
		"arenas":  {arenas, sim.Wish{}, arenas[1], safeInJSON},
		"nothing": {nil, sim.Wish{}, generated(safeInJSON), safeInJSON},
	} {
		c.wish.Rules = sim.DefaultRules(sim.Ricochet)
		s, err := sim.Game{Arenas: c.arenas}.Open(c.wish, relaySeed)
		if err != nil || s.Grid != c.grid || s.Seed != c.seed || s.Rules != c.wish.Rules || s.Tick != 0 {
			t.Errorf("%s: got %v, seed %d\n%v", name, err, s.Seed, s.Grid)
		}
	}
}

func TestABadWishOrSetUpIsRefusedWithItsCause(t *testing.T) {
	var game sim.Game
	_, err := game.Open(sim.Wish{}, 1)
	wantError(t, err, "rules: speed is 0; it must be from 1 to 12")
	_, err = game.Open(sim.Wish{Rules: sim.DefaultRules(sim.Classic), Grid: &maze.Grid{}}, 1)
	wantError(t, err, "maze: the maze is 0x0")
	_, err = game.Deal([]byte("hello"), 1)
	wantError(t, err, "it has 5 bytes")
	_, err = game.Start(nil)
	wantError(t, err, "it has 0 bytes")
	_, err = sim.ParseMode("bounce")
	wantError(t, err, "choose classic or ricochet")
}

func TestDecodeNamesWhatIsWrongAndLeavesTheStateAlone(t *testing.T) {
	for want, spoil := range map[string]func(*sim.State){
		"mode is 7":                       func(s *sim.State) { s.Rules.Mode = 7 },
		"outer wall is open":              func(s *sim.State) { s.Grid.Rows[0] = 0 },
		"phase is 9":                      func(s *sim.State) { s.Phase = 9 },
		"tick is -1":                      func(s *sim.State) { s.Tick = -1 },
		"tick is 2147483647":              func(s *sim.State) { s.Tick = math.MaxInt32 },
		"timer is 0":                      func(s *sim.State) { s.Timer = 0 },
		"players[1]: pos.x is -32768":     func(s *sim.State) { s.Players[1].Pos.X = math.MinInt32 },
		"players[0]: it is inside a wall": func(s *sim.State) { s.Players[0].Pos = fixed.Vec{Y: 2 * fixed.One} },
		"players[0]: it aims nowhere":     func(s *sim.State) { s.Players[0].Aim = sim.Direction{} },
		"bullets[0]: owner is 2":          func(s *sim.State) { s.Bullets[0] = sim.Bullet{Life: 1, Owner: 2} },
		"bullets[1]: vel.y is 100":        func(s *sim.State) { s.Bullets[1] = sim.Bullet{Life: 1, Vel: fixed.Vec{Y: 100 * fixed.One}} },
		"bullets[2]: a free slot":         func(s *sim.State) { s.Bullets[2].Born = 1 },
	} {
		var game sim.Game
		var decoded sim.State
		s := fight(t, sim.Classic)
		spoil(s)
		wantError(t, game.Decode(&decoded, game.Encode(nil, s)), want)
		if decoded != (sim.State{}) {
			t.Errorf("%s: the state was written", want)
		}
	}
}

// survive plays on from a state that came from outside.
func survive(t *testing.T, s *sim.State, script []byte) {
	fighter := bot.NewFighter(bot.Hard, 1)
	for _, in := range script[:min(len(script), 64)] {
		hold(s, 4, inputs{sim.Input(in), fighter.Input(s, 1)})
	}
	wantDecodes(t, s)
}

var fuzzScript = []byte("\x12\x12\x12\x16\x16\x19\x19\x19\x38\x38\xff\x00")

func FuzzDecodeThenStep(f *testing.F) {
	for _, mode := range []sim.Mode{sim.Classic, sim.Ricochet} {
		s := fight(f, mode)
		hold(s, 30, inputs{sim.Fire, sim.Up | sim.Left | sim.Fire})
		f.Add(sim.Game{}.Encode(nil, s), fuzzScript)
	}
	f.Fuzz(func(t *testing.T, data, script []byte) {
		var s sim.State
		if (sim.Game{}).Decode(&s, data) == nil {
			survive(t, &s, script)
		}
	})
}

func FuzzStartThenStep(f *testing.F) {
	rules := sim.DefaultRules(sim.Ricochet)
	rules.CountdownTicks = 1
	setup, err := sim.Game{}.Deal(sim.Wish{Rules: rules}.Encode(), 1)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(setup, fuzzScript)
	f.Fuzz(func(t *testing.T, setup, script []byte) {
		if s, err := (sim.Game{}).Start(setup); err == nil {
			survive(t, &s, script)
		}
	})
}

func FuzzWhatIsDealtStarts(f *testing.F) {
	f.Add([]byte{}, uint64(1))
	f.Add(sim.Wish{Rules: sim.DefaultRules(sim.Classic), Grid: &maze.BuiltIn()[0].Grid}.Encode(), uint64(2))
	f.Fuzz(func(t *testing.T, wish []byte, seed uint64) {
		setup, err := sim.Game{}.Deal(wish, seed)
		if err != nil {
			return
		}
		if _, err := (sim.Game{}).Start(setup); err != nil {
			t.Fatal(err)
		}
	})
}
