package classicbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A fighter foresees by stepping a copy of the state, so it needs no physics of
// its own and plays any mode and any tuning.
const (
	dodgeTicks = 24 // how far ahead it looks for a bullet that would hit it
	shotTicks  = 50 // how far it follows a shot of its own
)

// safe reports whether holding move avoids every bullet that it has noticed.
func (f *fighter) safe(s *classic.State, seat int, move sim.Direction) bool {
	f.dream = *s
	for i := range f.dream.Bullets {
		if b := &f.dream.Bullets[i]; s.Tick-b.Born < f.skill.reactionTicks {
			*b = classic.Bullet{}
		}
	}
	var inputs [2]classic.Input
	inputs[seat] = classic.Walk(move)
	f.play(inputs, dodgeTicks)
	return f.dream.Players[seat].HP == s.Players[seat].HP
}

// tryShot reports whom a shot fired now would hurt, if nobody reacted to it.
func (f *fighter) tryShot(s *classic.State, seat int, aim sim.Direction) (hits, backfires bool) {
	f.dream = *s
	clear(f.dream.Bullets[:])
	enemy := &s.Players[1-seat]
	var inputs [2]classic.Input
	if f.skill.leadsTarget && enemy.Action == classic.Moving {
		inputs[1-seat] = classic.Walk(bearing(enemy.Vel))
	}
	inputs[seat] = classic.Walk(aim) | classic.Fire
	classic.Step(&f.dream, inputs)
	inputs[seat] = classic.Walk(f.move)
	f.play(inputs, shotTicks)
	return f.dream.Players[1-seat].HP < enemy.HP, f.dream.Players[seat].HP < s.Players[seat].HP
}

// play steps the dream until its bullets are spent, for at most the given ticks.
func (f *fighter) play(inputs [2]classic.Input, ticks int) {
	for ; ticks > 0 && f.dream.Phase == sim.Fight && anyBullet(&f.dream); ticks-- {
		classic.Step(&f.dream, inputs)
	}
}

func anyBullet(s *classic.State) bool {
	for i := range s.Bullets {
		if s.Bullets[i].Live() {
			return true
		}
	}
	return false
}

// inSight reports whether a bullet would fit along the line between two points.
func inSight(s *classic.State, from, to fixed.Vec) bool {
	gap := to.Sub(from)
	samples := fixed.Num(2*max(gap.X.Abs(), gap.Y.Abs()).Floor() + 2)
	for i := range samples {
		if s.InWall(from.Add(fixed.Vec{X: gap.X / samples * i, Y: gap.Y / samples * i}), s.Rules.BulletRadius) {
			return false
		}
	}
	return true
}
