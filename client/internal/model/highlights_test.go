package model

import (
	"math"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func wishes() map[string]modes.Wish {
	return map[string]modes.Wish{
		"duel":    {Duel: &duel.Wish{Rules: duel.DefaultRules()}},
		"classic": {Classic: &classic.Wish{Rules: classic.DefaultRules(classic.Classic)}},
	}
}

// playOut gives every world of a match between two bots to a function.
func playOut(t *testing.T, wish modes.Wish, each func(*World)) {
	state, err := modes.Game{}.Open(wish, 5)
	if err != nil {
		t.Fatal(err)
	}
	var pilots [2]Bots
	for seat := range pilots {
		pilots[seat] = Bots{classicbot.NewFighter(sim.Normal, uint64(seat)), duelbot.NewFighter(sim.Normal, uint64(seat))}
	}
	for each(Of(&state)); !(modes.Game{}).Over(&state); each(Of(&state)) {
		modes.Game{}.Step(&state, [2]modes.Input{pilots[0].Input(&state, 0), pilots[1].Input(&state, 1)})
	}
}

func TestInClassicEveryHitIsHPThatTheOtherPlayerLost(t *testing.T) {
	var h Highlights
	var lost [2]int
	playOut(t, wishes()["classic"], func(w *World) {
		h = h.Then(w)
		if roundHasJustEnded := w.Phase == sim.RoundOver && w.Timer == w.Rules.PauseTicks; roundHasJustEnded {
			for seat, body := range w.Bodies {
				lost[seat] += (w.Rules.HP[seat] - body.HP) / w.Rules.Damage
			}
		}
	})
	for seat, tally := range h.Stats {
		if tally.Hits == 0 || tally.Hits != lost[1-seat] || tally.Shots <= tally.Hits || h.Partial {
			t.Errorf("seat %d has %+v, and the other took %d hits", seat, tally, lost[1-seat])
		}
	}
}

func emptyRoom() *maze.Layout {
	room := maze.Layout{Grid: maze.Grid{Width: 22, Height: 9, Spawns: [2]maze.Cell{{X: 3, Y: 4}, {X: 18, Y: 4}}}}
	for y := range 9 {
		if room.Rows[y] = 1 | 1<<21; y%8 == 0 {
			room.Rows[y] = 1<<22 - 1
		}
	}
	return &room
}

// staged plays two seconds of an empty room, in which the first player fires once along a line.
func staged(t *testing.T, wish modes.Wish, gap float64, arrange func(*modes.State), answer func(*World) Buttons) [2]Stats {
	room := *emptyRoom()
	if wish.Duel != nil {
		wish.Duel.Maze, wish.Duel.Rules.CountdownTicks = &room, 1
	} else {
		wish.Classic.Grid, wish.Classic.Rules.CountdownTicks = &room.Grid, 1
	}
	state, err := modes.Game{}.Open(wish, 0)
	if err != nil {
		t.Fatal(err)
	}
	apart := fixed.Vec{X: fixed.Num(gap * float64(fixed.One))}
	state.Duel.Players[1].Pos, state.Classic.Players[1].Pos = state.Duel.Players[0].Pos.Add(apart), state.Classic.Players[0].Pos.Add(apart)
	arrange(&state)
	h := Highlights{}.Then(Of(&state))
	for tick := range 2 * sim.TicksPerSecond {
		intents := [2]Intent{1: {Buttons: answer(h.Recent.Newest())}}
		if tick == 2 {
			intents[0].Buttons = Fire
		}
		var inputs [2]modes.Input
		for seat, intent := range intents {
			inputs[seat] = Steering(func() Intent { return intent }).Input(&state, seat)
		}
		modes.Game{}.Step(&state, inputs)
		h = h.Then(Of(&state))
	}
	return h.Stats
}

func asDealt(*modes.State) {}

func standStill(*World) Buttons { return 0 }

func TestAHitIsAsLongAsTheGapThatItCrossed(t *testing.T) {
	for name, wish := range wishes() {
		for _, gap := range []float64{0.9, 1.5, 4, 9} {
			got := staged(t, wish, gap, asDealt, standStill)
			if got[0].Shots != 1 || got[0].Accuracy() != 1 || math.Abs(got[0].Longest-gap) > 0.3 || got[1] != (Stats{}) {
				t.Errorf("%s, %g cells apart: %+v", name, gap, got)
			}
		}
	}
}

func TestWhatCountsAsAHitInTheDuel(t *testing.T) {
	dashIntoIt := func(w *World) Buttons {
		if shot := w.Shots[0]; shot.Status == Flying && span(shot.Pos, w.Bodies[1].Pos) < 2.5 {
			return Left | Dash
		}
		return 0
	}
	for name, c := range map[string]struct {
		arrange func(*modes.State)
		answer  func(*World) Buttons
		hits    int
		catches int
	}{
		"a shield takes it": {func(s *modes.State) { s.Duel.Players[1].Shield = true }, standStill, 1, 0},
		"a fan of three":    {func(s *modes.State) { s.Duel.Players[0].Weapon, s.Duel.Players[0].Charges = duel.Triple, 1 }, standStill, 1, 0},
		"it is caught":      {asDealt, dashIntoIt, 0, 1},
		"it comes back":     {func(s *modes.State) { s.Duel.Players[0].Aim = duel.Directions / 2 }, standStill, 0, 0},
		"the arena kills": {func(s *modes.State) {
			s.Duel.Clock, s.Duel.Players[0].Aim = int32(s.Duel.Rules.RoundTicks)-20, duel.Directions/4
		}, standStill, 0, 0},
	} {
		got := staged(t, wishes()["duel"], 6, c.arrange, c.answer)
		if got[0].Shots != 1 || got[0].Hits != c.hits || got[1] != (Stats{Catches: c.catches}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheRecentWorldsAreBoundedAndThoseHandedOutNeverChange(t *testing.T) {
	var h, early Highlights
	var copied History
	var lastKill int32
	playOut(t, wishes()["duel"], func(w *World) {
		if h = h.Then(w); w.Tick == 1000 {
			early, copied = h, slices.Clone(h.Recent)
		}
		if w.Phase == sim.Fight {
			lastKill = w.Tick + 1
		}
	})
	if len(h.Recent) != RecentTicks || cap(h.Recent) > 2*RecentTicks || !slices.Equal(early.Recent, copied) {
		t.Errorf("there are %d recent worlds of %d, or those handed out earlier have changed", len(h.Recent), cap(h.Recent))
	}
	if kill, ok := h.LastKill(); !ok || kill != lastKill {
		t.Errorf("the last kill is at %d, want %d", kill, lastKill)
	}
	if repaired := h.Then(h.Recent.Newest()); repaired.Partial || repaired.Stats != h.Stats {
		t.Errorf("a repair changed the tallies to %+v", repaired.Stats)
	}
	if rejoined := (Highlights{}).Then(h.Recent[0]); !rejoined.Partial {
		t.Error("someone who came late has whole tallies")
	}
}

func TestHoppingFindsTheMarksThatEveryTickWould(t *testing.T) {
	for name, wish := range wishes() {
		var worlds History
		var want []Mark
		playOut(t, wish, func(w *World) {
			switch changed := len(worlds) > 0 && worlds.Newest().Phase != w.Phase; {
			case changed && w.Phase == sim.Fight:
				want = append(want, Mark{Kind: RoundStart, Tick: w.Tick})
			case changed && w.Phase == sim.RoundOver && w.SomeoneFell():
				want = append(want, Mark{Kill, w.Tick, w.RoundWinner})
			}
			worlds = append(worlds, w)
		})
		for _, last := range []int32{worlds.Newest().Tick, want[3].Tick + 5, want[3].Tick, want[3].Tick - 1, want[2].Tick, want[2].Tick - 1} {
			var looks int32
			got := FindMarks(0, last, func(tick int32) *World { looks++; return worlds.At(tick) })
			within := slices.DeleteFunc(slices.Clone(want), func(m Mark) bool { return m.Tick > last })
			if !slices.Equal(got, within) || looks > last/30 {
				t.Errorf("%s, to tick %d, in %d looks: %v\nwant %v", name, last, looks, got, within)
			}
		}
	}
}

func TestEveryKnockOutSaysWhatCausedIt(t *testing.T) {
	const east, north, west = 0, 16, 32
	fire := func(aim duel.Aim) modes.Input { return modes.Input(duel.Fire.Aiming(aim)) }
	for _, c := range []struct {
		cause  Cause
		hp     uint8
		spawns [2]maze.Cell
		inputs [2]modes.Input
	}{
		{DirectShot, 1, [2]maze.Cell{{X: 3, Y: 4}, {X: 9, Y: 4}}, [2]modes.Input{fire(east)}},
		{DirectShot, 1, [2]maze.Cell{{X: 3, Y: 4}, {X: 4, Y: 4}}, [2]modes.Input{fire(east)}},
		{BankShot, 2, [2]maze.Cell{{X: 3, Y: 2}, {X: 6, Y: 2}}, [2]modes.Input{fire(north / 2)}},
		{OwnShot, 1, [2]maze.Cell{{X: 5, Y: 4}, {X: 18, Y: 4}}, [2]modes.Input{fire(west)}},
		{Ambush, 3, [2]maze.Cell{{X: 3, Y: 4}, {X: 9, Y: 4}}, [2]modes.Input{fire(east), modes.Input(duel.Backtrack)}},
		{Arena, 1, [2]maze.Cell{{X: 1, Y: 1}, {X: 9, Y: 4}}, [2]modes.Input{}},
	} {
		wish := modes.Plan{Maze: emptyRoom(), NoPickups: true}.Wish()
		wish.Duel.Maze.Spawns, wish.Duel.Rules.HP = c.spawns, c.hp
		state, err := modes.Game{}.Open(wish, 0)
		if err != nil {
			t.Fatal(err)
		}
		var h Highlights
		for state.Duel.Phase != sim.RoundOver {
			modes.Game{}.Step(&state, c.inputs)
			h = h.Then(Of(&state))
		}
		if cause, ok := h.CauseOfKnockOut(h.Recent.Newest()); !ok || cause != c.cause {
			t.Errorf("%v is taken for %v", c.cause, cause)
		}
	}
}
