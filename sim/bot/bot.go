// Package bot has computer players: a state in, an input out.
//
// A bot stands where a keyboard would. It is outside the simulation, so it may
// remember things, but it must never write the state that it is shown. The same
// seed and states give the same inputs on every CPU, and no tick allocates.
package bot

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/sim"
)

// Bot is a computer player.
type Bot interface {
	// Input returns what the player at s.Players[seat] does next. Call it once
	// a tick with the newest state, which may be predicted or rolled back.
	Input(s *sim.State, seat int) sim.Input
}

// Random presses buttons blindly, at about the rate at which a person does. It
// never looks at the state, so its inputs depend on its seed alone.
type Random struct {
	dice dice
	held sim.Input
}

// NewRandom returns a bot that, with probability 0.1 each tick, picks a new
// random input.
func NewRandom(seed uint64) *Random { return &Random{dice: newDice(seed)} }

// Input implements [Bot]. The state may be nil.
func (r *Random) Input(*sim.State, int) sim.Input {
	if r.dice.percent(10) {
		move := sim.Direction{X: int8(r.dice.below(3) - 1), Y: int8(r.dice.below(3) - 1)}
		r.held = move.Input() | sim.Input(r.dice.below(2))*sim.Fire | sim.Input(r.dice.below(2))*sim.Lock
	}
	return r.held
}

// dice is a bot's seeded source of chance.
type dice struct{ source rand.PCG }

func newDice(seed uint64) dice {
	var d dice
	d.source.Seed(seed, seed)
	return d
}

// below returns a number from 0 to n-1.
func (d *dice) below(n int) int { return int(d.source.Uint64() % uint64(n)) }

func (d *dice) percent(chance int) bool { return d.below(100) < chance }
