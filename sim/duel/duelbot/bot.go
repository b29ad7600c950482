// Package duelbot has computer players for the duel: a state in, an input out.
//
// A bot stands where a person would, and has a person's limits: it sees what
// the enemy does late, and its aim and timing are a little off. It must never
// write the state that it is shown. The same seed and states give the same
// inputs on every CPU, and no tick allocates.
package duelbot

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
)

// Bot is a computer player.
type Bot interface {
	// Input returns what the player at s.Players[seat] does next. Call it once
	// a tick with the newest state, which may be predicted or rolled back.
	Input(s *duel.State, seat int) duel.Input
}

// NewRandom returns a bot that, with probability 0.1 each tick, picks a new
// random input. It never looks at the state, which may be nil.
func NewRandom(seed uint64) Bot { return &random{dice: newDice(seed)} }

type random struct {
	dice dice
	held duel.Input
}

func (r *random) Input(*duel.State, int) duel.Input {
	if !r.dice.percent(10) {
		return r.held
	}
	r.held = duel.Walk(sim.Direction{X: int8(r.dice.within(1)), Y: int8(r.dice.within(1))})
	r.held |= press(duel.Fire, r.dice.percent(50)) | press(duel.Dash, r.dice.percent(20)) | press(duel.Backtrack, r.dice.percent(3))
	if r.dice.percent(50) {
		r.held = r.held.Aiming(duel.Aim(r.dice.below(duel.Directions)))
	} else if r.dice.percent(30) {
		r.held = r.held.Locked()
	}
	return r.held
}

// press returns the button if it is down.
func press(button duel.Input, down bool) duel.Input {
	if down {
		return button
	}
	return 0
}

// dice is a bot's seeded source of chance.
type dice struct{ source *rand.PCG }

func newDice(seed uint64) dice { return dice{rand.NewPCG(seed, duel.RulesVersion)} }

// below returns a number from 0 to n-1.
func (d dice) below(n int) int { return int(d.source.Uint64() % uint64(n)) }

// within returns a number from -most to most.
func (d dice) within(most int) int { return d.below(2*most+1) - most }

// slip returns an error from -most to most, of which small ones are the likeliest.
func (d dice) slip(most int) int {
	over, under := d.below(most+1), d.below(most+1)
	return over - under
}

func (d dice) percent(chance int) bool { return d.below(100) < chance }
