package bot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A fighter foresees by stepping a copy of the state, so it needs no physics of
// its own and plays any mode and any tuning.
const (
	dodgeTicks = 24 // how far ahead it looks for a bullet that would hit it
	shotTicks  = 50 // how far it follows a shot of its own
)

// safe reports whether holding move avoids every bullet that it has noticed.
func (f *Fighter) safe(s *sim.State, seat int, move sim.Direction) bool {
	f.dream = *s
	for i := range f.dream.Bullets {
		if b := &f.dream.Bullets[i]; s.Tick-b.Born < f.skill.reactionTicks {
			*b = sim.Bullet{}
		}
	}
	var inputs [2]sim.Input
	inputs[seat] = move.Input()
	f.play(inputs, dodgeTicks)
	return f.dream.Players[seat].HP == s.Players[seat].HP
}

// tryShot reports whom a shot fired now would hurt, if nobody reacted to it.
func (f *Fighter) tryShot(s *sim.State, seat int, aim sim.Direction) (hits, backfires bool) {
	f.dream = *s
	clear(f.dream.Bullets[:])
	enemy := &s.Players[1-seat]
	var inputs [2]sim.Input
	if f.skill.leadsTarget && enemy.Action == sim.Moving {
		inputs[1-seat] = bearing(enemy.Vel).Input()
	}
	inputs[seat] = aim.Input() | sim.Fire
	sim.Step(&f.dream, inputs)
	inputs[seat] = f.move.Input()
	f.play(inputs, shotTicks)
	return f.dream.Players[1-seat].HP < enemy.HP, f.dream.Players[seat].HP < s.Players[seat].HP
}

// play steps the dream until its bullets are spent, for at most the given ticks.
func (f *Fighter) play(inputs [2]sim.Input, ticks int) {
	for ; ticks > 0 && f.dream.Phase == sim.Fight && anyBullet(&f.dream); ticks-- {
		sim.Step(&f.dream, inputs)
	}
}

func anyBullet(s *sim.State) bool {
	for i := range s.Bullets {
		if s.Bullets[i].Live() {
			return true
		}
	}
	return false
}

// inSight reports whether a bullet would fit along the line between two points.
func inSight(s *sim.State, from, to fixed.Vec) bool {
	gap := to.Sub(from)
	samples := fixed.Num(2*max(gap.X.Abs(), gap.Y.Abs()).Floor() + 2)
	for i := range samples {
		if s.InWall(from.Add(fixed.Vec{X: gap.X / samples * i, Y: gap.Y / samples * i}), s.Rules.BulletRadius) {
			return false
		}
	}
	return true
}
