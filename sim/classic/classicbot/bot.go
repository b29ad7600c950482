// Package classicbot has computer players for Classic and Ricochet:
// a state in, an input out.
//
// A bot stands where a keyboard would. It is outside the simulation, so it may
// remember things, but it must never write the state that it is shown. The same
// seed and states give the same inputs on every CPU, and no tick allocates.
package classicbot

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

// Bot is a computer player.
type Bot interface {
	// Input returns what the player at s.Players[seat] does next. Call it once
	// a tick with the newest state, which may be predicted or rolled back.
	Input(s *classic.State, seat int) classic.Input
}

// random presses buttons blindly, at about the rate at which a person does. It
// never looks at the state, so its inputs depend on its seed alone.
type random struct {
	dice dice
	held classic.Input
}

// NewRandom returns a bot that, with probability 0.1 each tick, picks a new
// random input.
func NewRandom(seed uint64) Bot { return &random{dice: newDice(seed)} }

// Input implements [Bot]. The state may be nil.
func (r *random) Input(*classic.State, int) classic.Input {
	if r.dice.percent(10) {
		move := sim.Direction{X: int8(r.dice.below(3) - 1), Y: int8(r.dice.below(3) - 1)}
		r.held = classic.Walk(move) | classic.Input(r.dice.below(2))*classic.Fire | classic.Input(r.dice.below(2))*classic.Lock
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
