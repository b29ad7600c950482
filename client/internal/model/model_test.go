package model

import (
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func openDuel(t *testing.T, seed uint64) modes.State {
	t.Helper()
	state, err := modes.Game{}.Open(modes.Wish{Duel: &duel.Wish{Rules: duel.DefaultRules()}}, seed)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestARevisedHistoryMakesAgainOnlyWhatChanged(t *testing.T) {
	truth := make([]modes.State, 100)
	for tick := range truth {
		truth[tick].Classic.Tick = int32(tick)
	}
	stateAt := func(tick int32) *modes.State { return &truth[tick] }
	before := History(nil).Revised(98, stateAt)
	truth[97].Classic.Players[0].HP = 1
	after := before.Revised(99, stateAt)
	if len(after) != HistoryTicks || after.At(96) != before.At(96) || after.At(97).Bodies[0].HP != 1 || before.At(97).Bodies[0].HP != 0 {
		t.Errorf("%d worlds; tick 97 has HP %d, and had %d", len(after), after.At(97).Bodies[0].HP, before.At(97).Bodies[0].HP)
	}
}

func TestEachSetOfRulesTakesWhatItCanOfAnIntent(t *testing.T) {
	inDuel, inClassic := openDuel(t, 1), modes.State{}
	own, up := inDuel.Duel.Players[1].Pos, fixed.Vec{Y: fixed.One}
	for _, c := range []struct {
		intent  Intent
		classic classic.Input
		duel    duel.Input
	}{
		{Intent{}, 0, 0},
		{Intent{Buttons: Left | Up | Fire | Lock}, classic.Left | classic.Up | classic.Fire | classic.Lock, (duel.Left | duel.Up | duel.Fire).Locked()},
		{Intent{Buttons: Right | Down | Dash | Backtrack}, classic.Right | classic.Down, duel.Right | duel.Down | duel.Dash | duel.Backtrack},
		{Intent{Buttons: Lock, Aiming: Along, Target: up}, classic.Lock, duel.Input(0).Aiming(16)},
		{Intent{Buttons: Fire, Aiming: AtPlace, Target: own.Sub(up)}, classic.Fire, duel.Fire.Aiming(48)},
		{Intent{Buttons: Left, Aiming: AtPlace, Target: own}, classic.Left, duel.Left.Locked()},
		{Intent{Buttons: Left, Unsettled: true}, classic.Left | classic.Lock, duel.Left},
	} {
		pilot := Steering(func() Intent { return c.intent })
		if got, inDuel := classic.Input(pilot.Input(&inClassic, 1)), duel.Input(pilot.Input(&inDuel, 1)); got != c.classic || inDuel != c.duel {
			t.Errorf("%+v gives %v and %v, want %v and %v", c.intent, got, inDuel, c.classic, c.duel)
		}
	}
}

func TestADuelsEventsTellEveryKindAndEveryChangeOfHP(t *testing.T) {
	worth := [EventKinds]int{Hit: -1, Burned: -1, Healed: 1}
	var seen [EventKinds]int
	for seed := range uint64(4) {
		state := openDuel(t, seed)
		var bots [2]Bots // of seed 0, they stand still until they burn
		if seed == 1 {   // only these fire with no bullet
			bots[0].Duel, bots[1].Duel = duelbot.NewRandom(1), duelbot.NewRandom(2)
		} else if seed > 1 {
			bots[0].Duel, bots[1].Duel = duelbot.NewFighter(sim.Hard, seed), duelbot.NewFighter(sim.Hard, seed+9)
		}
		for from := Of(&state); from.Phase != sim.Over; {
			modes.Game{}.Step(&state, [2]modes.Input{bots[0].Input(&state, 0), bots[1].Input(&state, 1)})
			to := Of(&state)
			var told [2]int
			for _, event := range AppendEvents(nil, History{from, to}) {
				seen[event.Kind]++
				told[event.Seat] += worth[event.Kind]
				if event.Kind == Hit {
					hp := from.Bodies[event.Seat].HP + told[event.Seat] // after one hit, and any that was undone
					told[event.Seat] -= [Arena + 1]int{BankShot: min(1, hp), Ambush: hp}[event.Cause]
				}
			}
			gained := [2]int{to.Bodies[0].HP - from.Bodies[0].HP, to.Bodies[1].HP - from.Bodies[1].HP}
			if to.Round == from.Round && gained != told {
				t.Fatalf("seed %d, tick %d: HP changed by %v, and events tell of %v", seed, to.Tick, gained, told)
			}
			from = to
		}
	}
	if kind := slices.Index(seen[:], 0); kind >= 0 {
		t.Errorf("event %d never happened: %v", kind, seen)
	}
}
