package duel_test

import (
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
)

const (
	rollbackTicks, rollbackSamples = 8, 512
	// A turn is so few rollbacks that the scheduler spoils few turns.
	rollbacksInTurn = 32
)

// rules is the part of the netcode's Game interface that a rollback uses.
type rules[S, I any] interface {
	Step(s *S, inputs [2]I)
	Hash(s *S) uint64
}

// rollbacks repeats what the netcode does on a late input, from many different
// states so that the CPU cannot learn the branches of one.
type rollbacks[S, I any] struct {
	game    rules[S, I]
	starts  []S
	scripts [][rollbackTicks][2]I
	sample  int // the one last played
	live    S
	saved   [rollbackTicks]S
	hashes  [rollbackTicks]uint64
}

// sample plays a match, and keeps the moments that are wanted.
func sample[S, I any](game rules[S, I], s S, play func(s *S, seat int) I, wanted func(*S) bool) *rollbacks[S, I] {
	r := &rollbacks[S, I]{game: game}
	for len(r.starts) < rollbackSamples {
		start := s
		var script [rollbackTicks][2]I
		for i := range script {
			script[i] = [2]I{play(&s, 0), play(&s, 1)}
			game.Step(&s, script[i])
		}
		if wanted(&start) {
			r.starts, r.scripts = append(r.starts, start), append(r.scripts, script)
		}
	}
	return r
}

func (r *rollbacks[S, I]) turn() {
	for range rollbacksInTurn {
		r.sample = (r.sample + 1) % len(r.starts)
		r.live = r.starts[r.sample]
		for i, in := range r.scripts[r.sample] {
			r.game.Step(&r.live, in)
			r.saved[i] = r.live
			r.hashes[i] = r.game.Hash(&r.saved[i])
		}
	}
}

// duelRollbacks samples fighters who never let go of the trigger, while at least four bullets fly.
func duelRollbacks(tb testing.TB) *rollbacks[duel.State, duel.Input] {
	wish := duel.Wish{Rules: duel.DefaultRules()}
	wish.Rules.Endless, wish.Rules.CooldownTicks, wish.Rules.RegainTicks = true, 10, 1
	s, err := game.Open(wish, 1)
	must(tb, err)
	bots := [2]duelbot.Bot{duelbot.NewFighter(sim.Normal, 1), duelbot.NewFighter(sim.Normal, 2)}
	play := func(s *duel.State, seat int) duel.Input { return bots[seat].Input(s, seat) | duel.Fire }
	return sample(game, s, play, func(s *duel.State) bool {
		flying := slices.DeleteFunc(slices.Clone(s.Bullets[:]), func(b duel.Bullet) bool { return !b.InFlight() })
		return s.Phase == sim.Fight && len(flying) >= 4
	})
}

// classicRollbacks is the same for classic.
func classicRollbacks(tb testing.TB) *rollbacks[classic.State, classic.Input] {
	wish := classic.Wish{Rules: classic.DefaultRules(classic.Classic)}
	wish.Rules.Endless, wish.Rules.CooldownTicks = true, 10
	s, err := classic.Game{}.Open(wish, 1)
	must(tb, err)
	bots := [2]classicbot.Bot{classicbot.NewFighter(sim.Normal, 1), classicbot.NewFighter(sim.Normal, 2)}
	play := func(s *classic.State, seat int) classic.Input { return bots[seat].Input(s, seat) | classic.Fire }
	return sample(classic.Game{}, s, play, func(s *classic.State) bool {
		flying := slices.DeleteFunc(slices.Clone(s.Bullets[:]), func(b classic.Bullet) bool { return !b.Live() })
		return s.Phase == sim.Fight && len(flying) >= 4
	})
}

// BenchmarkRollback8 is restore, then 8 × (step, save, hash). It alternates
// between the duel and classic, and reports medians. The target is a ratio of 3.
func BenchmarkRollback8(b *testing.B) {
	timed := func(run func()) float64 {
		began := b.Elapsed()
		run()
		return float64(b.Elapsed()-began) / rollbacksInTurn
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	ours, theirs := duelRollbacks(b), classicRollbacks(b)
	var times, ratios []float64
	for b.Loop() {
		took := timed(ours.turn)
		times, ratios = append(times, took), append(ratios, took/timed(theirs.turn))
	}
	b.ReportMetric(median(times), "ns/op")
	b.ReportMetric(median(ratios), "x-classic")
}

func TestARollbackDoesNotAllocate(t *testing.T) {
	r := duelRollbacks(t)
	everySample := func() {
		for range rollbackSamples / rollbacksInTurn {
			r.turn()
		}
	}
	if allocs := testing.AllocsPerRun(2, everySample); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
