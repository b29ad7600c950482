package duelbot

import (
	"reflect"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func deal(tb testing.TB, wish duel.Wish) duel.State {
	tb.Helper()
	s, err := duel.Game{}.Open(wish, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func step(s *duel.State, bots [2]Bot) {
	duel.Step(s, [2]duel.Input{bots[0].Input(s, 0), bots[1].Input(s, 1)})
}

func pair(s sim.Strength) [2]Bot { return [2]Bot{NewFighter(s, 1), NewFighter(s, 2)} }

func TestEachStrengthAboveRookieUsesEveryMove(t *testing.T) {
	for _, strength := range strengths[sim.Easy:] {
		endless := rules
		endless.Endless = true
		s, bots := deal(t, duel.Wish{Rules: endless}), pair(strength)
		unused := map[string]bool{"Shot": true, "Dash": true, "Catch": true, "Backtrack": true, "Undo": true, "Collect": true, "Power": true}
		for len(unused) > 0 && s.Tick < 5*60*sim.TicksPerSecond {
			step(&s, bots)
			for name := range unused {
				if reflect.ValueOf(s.Players[0].Last).FieldByName(name).Int() > 0 {
					delete(unused, name)
				}
			}
		}
		if len(unused) > 0 {
			t.Errorf("%v played five minutes without %v", strength, unused)
		}
	}
}

func TestABotRepeatsItselfAndNeitherWritesNorAllocates(t *testing.T) {
	first := deal(t, duel.Wish{Rules: rules})
	second, bots, again := first, pair(sim.Hard), pair(sim.Hard)
	allocs := testing.AllocsPerRun(10, func() {
		for range 300 {
			step(&first, bots)
		}
	})
	for second.Tick < first.Tick {
		shown := second
		inputs := [2]duel.Input{again[0].Input(&shown, 0), again[1].Input(&shown, 1)}
		if shown != second {
			t.Fatalf("a bot wrote the state at tick %d", second.Tick)
		}
		duel.Step(&second, inputs)
	}
	if first != second || allocs != 0 {
		t.Errorf("the same end: %v; allocations: %v", first == second, allocs)
	}
}

// Two matches differ only in what the enemy does from one tick on. Until its
// reaction time has passed, a bot must do the same in both.
func TestAFighterCannotAnswerWhatItHasNotSeenYet(t *testing.T) {
	for _, strength := range strengths {
		for from := int32(300); from < 600; from += 20 {
			a := deal(t, duel.Wish{Rules: rules})
			bots, twin := pair(strength), NewFighter(strength, 1)
			for a.Tick < from {
				twin.Input(&a, 0)
				step(&a, bots)
			}
			b := a
			for range skills[strength].reactionTicks - 1 {
				mine := bots[0].Input(&a, 0)
				if twin.Input(&b, 0) != mine {
					t.Fatalf("%v answered after %d ticks", strength, a.Tick-from)
				}
				duel.Step(&a, [2]duel.Input{mine, duel.Left})
				duel.Step(&b, [2]duel.Input{mine, duel.Right | duel.Dash | duel.Fire})
				touched := a.Players[0] != b.Players[0] || a.Pickup != b.Pickup || a.Maze != b.Maze || !sameFloor(&a, &b)
				if touched {
					break
				}
			}
		}
	}
}

// sameFloor reports whether every bullet that a bot could know of is alike in both states.
func sameFloor(a, b *duel.State) bool {
	for i, x := range a.Bullets {
		y := b.Bullets[i]
		justFired := x.Status == duel.Unused && y.Status == duel.Flying
		if x != y && !justFired {
			return false
		}
	}
	return true
}

func TestFightersFinishMatchesOnDrawnMazesAndOtherTunings(t *testing.T) {
	odd := rules
	odd.HP, odd.Speed, odd.BulletSpeed, odd.HalfWidth = 1, 10*fixed.One, 8*fixed.One, fixed.One*45/100
	for _, arena := range maze.BuiltIn() {
		for _, r := range []duel.Rules{rules, odd} {
			var got tally
			s := deal(t, duel.Wish{Rules: r, Maze: new(arena.Layout)})
			if got.play(&s, pair(sim.Normal)); got.byArena > 2 || max(s.Score[0], s.Score[1]) != 5 {
				t.Errorf("%s: the score is %v, and the arena decided %d rounds", arena.Name, s.Score, got.byArena)
			}
		}
	}
}

func TestAFighterSurvivesAJumpIntoAFightOnASmallerMaze(t *testing.T) {
	small, err := maze.Generate(1, maze.MinSide, maze.MinSide)
	if err != nil {
		t.Fatal(err)
	}
	before, after := deal(t, duel.Wish{Rules: rules}), deal(t, duel.Wish{Rules: rules, Maze: &maze.Layout{Grid: small}})
	bots := pair(sim.Easy)
	for before.Clock < 5 {
		step(&before, bots)
		duel.Step(&after, [2]duel.Input{})
	}
	for after.Round++; after.Phase == sim.Fight; {
		step(&after, bots)
	}
	if after.Players[0].Last.Shot+after.Players[1].Last.Shot == 0 {
		t.Error("nobody fired")
	}
}
