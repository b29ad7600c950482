package classicbot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestRandomChangesItsInputAboutOneTickInTen(t *testing.T) {
	const ticks = 100_000
	random, twin := classicbot.NewRandom(1), classicbot.NewRandom(1)
	changes, seen, last := 0, map[classic.Input]bool{}, classic.Input(0)
	for range ticks {
		in := random.Input(nil, 0)
		if in != twin.Input(&classic.State{}, 1) {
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
	layout, err := maze.ReadLayout(strings.NewReader(narrow))
	if err != nil {
		t.Fatal(err)
	}
	for i, arena := range append(maze.BuiltIn(), maze.Arena{Name: "narrow", Layout: layout}) {
		for _, mode := range modes {
			for strength := range sim.Hard + 1 {
				s := open(t, classic.Wish{Rules: classic.DefaultRules(mode), Grid: &arena.Grid}, 0)
				fighter, seat := classicbot.NewFighter(strength, 1), i%2
				for s.Phase != sim.RoundOver {
					var inputs [2]classic.Input
					inputs[seat] = fighter.Input(&s, seat)
					classic.Step(&s, inputs)
				}
				if hp := s.Players[1-seat].HP; hp > 0 {
					t.Errorf("%s, %v, %v: the idle player has %d HP", arena.Name, mode, strength, hp)
				}
			}
		}
	}
}

func TestAFighterNeitherAllocatesNorWritesTheState(t *testing.T) {
	s := open(t, classic.Wish{Rules: classic.DefaultRules(classic.Ricochet)}, 1)
	bots := [2]classicbot.Bot{classicbot.NewFighter(sim.Hard, 1), classicbot.NewFighter(sim.Easy, 2)}
	allocs := testing.AllocsPerRun(1, func() {
		for range 1000 {
			before := s
			inputs := [2]classic.Input{bots[0].Input(&s, 0), bots[1].Input(&s, 1)}
			if s != before {
				t.Fatal("the state changed")
			}
			classic.Step(&s, inputs)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations in 1,000 ticks", allocs)
	}
}

func TestStrengthsAreKnownByName(t *testing.T) {
	for want := range sim.Hard + 1 {
		if got, err := sim.ParseStrength(want.String()); got != want || err != nil {
			t.Errorf("%v parses as %v, %v", want, got, err)
		}
	}
	if _, err := sim.ParseStrength("brutal"); err == nil {
		t.Error("an unknown strength was accepted")
	}
}

func Example() {
	state, err := classic.Game{}.Open(classic.Wish{Rules: classic.DefaultRules(classic.Classic)}, 1)
	if err != nil {
		fmt.Println(err)
		return
	}
	fighter, random := classicbot.NewFighter(sim.Hard, 1), classicbot.NewRandom(2)
	for state.Phase != sim.Over {
		classic.Step(&state, [2]classic.Input{fighter.Input(&state, 0), random.Input(&state, 1)})
	}
	fmt.Println(state.Winner(), state.Score)
	// Output: player1 [3 0]
}
