package duelbot

import (
	"cmp"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// clumsy is a model of someone in their first match. They see the enemy 400 ms late, and think twice
// a second. They aim where the enemy was, up to 34° wide, and sometimes at a wall that is in
// the way. They dither, leave a closing ring only once it hurts, and never dodge, dash or backtrack.
type clumsy struct {
	script
	aim  duel.Aim
	goal *fixed.Vec // nil while they dither
}

func newClumsy(seed uint64) Bot {
	return &clumsy{script: script{eyes: eyes{lateTicks: 2 * sim.TicksPerSecond / 5}, dice: newDice(seed)}}
}

func (c *clumsy) Input(s *duel.State, seat int) duel.Input {
	if s.Phase != sim.Fight {
		c.eyes.forget()
		c.goal = nil
		return 0
	}
	c.scene = scene{State: s, seat: seat, me: &s.Players[seat], enemy: c.eyes.look(s, seat)}
	c.guess = c.enemy.Pos
	var in duel.Input
	if c.dice.below(sim.TicksPerSecond/2) == 0 {
		in = c.think()
	}
	burning := s.TicksToDeadly(s.CellAt(c.me.Pos)) <= 0
	if burning || c.goal != nil && !doomed(s, c.me.Pos) {
		in |= c.goTo(*cmp.Or(c.goal, &fixed.Vec{}))
	}
	return in.Aiming(c.aim)
}

func (c *clumsy) think() duel.Input {
	c.aim, c.goal = duel.Toward(c.guess.Sub(c.me.Pos)).Turned(c.dice.slip(6)), new(c.guess)
	if pos, ok := c.nearestBullet(); ok && c.me.Ammo == 0 {
		c.goal = &pos
	}
	if c.dice.percent(30) {
		c.goal = nil
	}
	inSight := sightLine(c.State, c.me.Pos, c.guess) == open
	return press(duel.Fire, c.gap() < 8*fixed.One && (inSight || c.dice.percent(25)))
}
