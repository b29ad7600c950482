package bot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestRandomChangesItsInputAboutOneTickInTen(t *testing.T) {
	const ticks = 100_000
	random, twin := bot.NewRandom(1), bot.NewRandom(1)
	changes, seen, last := 0, map[sim.Input]bool{}, sim.Input(0)
	for range ticks {
		in := random.Input(nil, 0)
		if in != twin.Input(&sim.State{}, 1) {
			t.Fatal("one seed gave two inputs")
		}
		if in != last {
			changes++
		}
		seen[in], last = true, in
	}
	// One pick in 36 is of the input that is already held.
	if share := percent(changes, ticks); share < 9.4 || share > 10 || len(seen) != 36 {
		t.Errorf("it changed on %.2f%% of ticks, among %d inputs", share, len(seen))
	}
}

// narrow has corridors of one cell, which no generated maze has.
const narrow = `
###########
#1#.......#
#.#.#####.#
#.#.#..2#.#
#.#.#.###.#
#...#.....#
###########`

func TestAFighterFindsAndKnocksOutAnIdlePlayerInAnyMaze(t *testing.T) {
	grid, err := maze.Read(strings.NewReader(narrow))
	if err != nil {
		t.Fatal(err)
	}
	for i, arena := range append(maze.BuiltIn(), maze.Arena{Name: "narrow", Grid: grid}) {
		for _, mode := range modes {
			for strength := range bot.Hard + 1 {
				s := open(t, sim.Wish{Rules: sim.DefaultRules(mode), Grid: &arena.Grid}, 0)
				fighter, seat := bot.NewFighter(strength, 1), i%2
				for s.Phase != sim.RoundOver {
					var inputs [2]sim.Input
					inputs[seat] = fighter.Input(&s, seat)
					sim.Step(&s, inputs)
				}
				if hp := s.Players[1-seat].HP; hp > 0 {
					t.Errorf("%s, %v, %v: the idle player has %d HP", arena.Name, mode, strength, hp)
				}
			}
		}
	}
}

func TestAFighterNeitherAllocatesNorWritesTheState(t *testing.T) {
	s := open(t, sim.Wish{Rules: sim.DefaultRules(sim.Ricochet)}, 1)
	bots := [2]bot.Bot{bot.NewFighter(bot.Hard, 1), bot.NewFighter(bot.Easy, 2)}
	allocs := testing.AllocsPerRun(1, func() {
		for range 1000 {
			before := s
			inputs := [2]sim.Input{bots[0].Input(&s, 0), bots[1].Input(&s, 1)}
			if s != before {
				t.Fatal("the state changed")
			}
			sim.Step(&s, inputs)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations in 1,000 ticks", allocs)
	}
}

func TestStrengthsAreKnownByName(t *testing.T) {
	for want := range bot.Hard + 1 {
		if got, err := bot.ParseStrength(want.String()); got != want || err != nil {
			t.Errorf("%v parses as %v, %v", want, got, err)
		}
	}
	if _, err := bot.ParseStrength("brutal"); err == nil {
		t.Error("an unknown strength was accepted")
	}
}

func Example() {
	state, err := sim.Game{}.Open(sim.Wish{Rules: sim.DefaultRules(sim.Classic)}, 1)
	if err != nil {
		fmt.Println(err)
		return
	}
	fighter, random := bot.NewFighter(bot.Hard, 1), bot.NewRandom(2)
	for state.Phase != sim.Over {
		sim.Step(&state, [2]sim.Input{fighter.Input(&state, 0), random.Input(&state, 1)})
	}
	fmt.Println(state.Winner(), state.Score)
	// Output: player1 [3 0]
}
