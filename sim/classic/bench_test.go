package classic_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
)

const rollbackTicks = 8

// netcodeGame is the part of the netcode's Game interface that a rollback uses.
type netcodeGame interface {
	Step(s *classic.State, in inputs)
	Hash(s *classic.State) uint64
}

// rollbacks repeats what the netcode does on a late input, from many different
// states so that the CPU cannot learn the branches of one.
type rollbacks struct {
	game    netcodeGame
	starts  []classic.State
	scripts [][]inputs
	live    classic.State
	saved   [rollbackTicks]classic.State
	hashes  [rollbackTicks]uint64
	count   int
}

// newRollbacks samples a match between fighters who never let go of the trigger,
// at moments when at least four bullets are in flight.
func newRollbacks(t failer, mode classic.Mode) *rollbacks {
	rules := classic.DefaultRules(mode)
	rules.Endless, rules.CooldownTicks = true, 10
	s := open(t, classic.Wish{Rules: rules}, 1)
	bots := [2]classicbot.Bot{triggerHappy{classicbot.NewFighter(sim.Normal, 1)}, triggerHappy{classicbot.NewFighter(sim.Normal, 2)}}
	r := &rollbacks{game: classic.Game{}}
	for len(r.starts) < 512 {
		script := record(s, bots, rollbackTicks)
		if s.Phase == sim.Fight && liveBullets(&s) >= 4 {
			r.starts, r.scripts = append(r.starts, s), append(r.scripts, script)
		}
		for _, in := range script {
			classic.Step(&s, in)
		}
	}
	return r
}

type triggerHappy struct{ classicbot.Bot }

func (b triggerHappy) Input(s *classic.State, seat int) classic.Input {
	return b.Bot.Input(s, seat) | classic.Fire
}

func (r *rollbacks) next() {
	r.count = (r.count + 1) % len(r.starts)
	r.live = r.starts[r.count]
	for i, in := range r.scripts[r.count] {
		r.game.Step(&r.live, in)
		r.saved[i] = r.live
		r.hashes[i] = r.game.Hash(&r.saved[i])
	}
}

// BenchmarkRollback8 is restore, then 8 × (step, save, hash). It takes turns with
// a yardstick, so that a busy or slow machine does not change their ratio.
func BenchmarkRollback8(b *testing.B) {
	// Turns are so short that the scheduler spoils few of them.
	const turn = 32
	for _, mode := range []classic.Mode{classic.Classic, classic.Ricochet} {
		b.Run(mode.String(), func(b *testing.B) {
			r, sortNumbers := newRollbacks(b, mode), newYardstick()
			timed := func(run func()) float64 {
				began := b.Elapsed()
				for range turn {
					run()
				}
				return float64(b.Elapsed()-began) / turn
			}
			var times, ratios []float64
			for b.Loop() {
				took := timed(r.next)
				times, ratios = append(times, took), append(ratios, took/timed(sortNumbers))
			}
			b.ReportMetric(median(times), "ns/op")
			b.ReportMetric(median(ratios), "x-yardstick")
		})
	}
}

// newYardstick returns work that is as full of branches as a step: sorting 100 random numbers.
func newYardstick() func() {
	var random rand.PCG
	var numbers [100]uint64
	return func() {
		for i := range numbers {
			numbers[i] = random.Uint64()
		}
		slices.Sort(numbers[:])
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func TestARollbackDoesNotAllocate(t *testing.T) {
	if allocs := testing.AllocsPerRun(500, newRollbacks(t, classic.Ricochet).next); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
