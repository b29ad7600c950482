package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// chooseShot takes aim, and reports whether to fire.
func (f *fighter) chooseShot(now *scene) bool {
	me := now.me
	if me.Windup > 0 || me.Trigger > 0 {
		return false // it holds its aim until the last shot has left
	}
	muzzle := coast(now.State, me.Pos, me.Vel, int32(now.Rules.ShotWindupTicks))
	target, flightTicks := f.lead(now, muzzle)
	f.aim = duel.Toward(target.Sub(muzzle)).Turned(f.dice.slip(f.skill.aimSlip))

	ready := me.Ammo > 0 && me.Cooldown < now.Rules.TriggerTicks
	wasted := int32(now.enemy.Immunity) > f.skill.reactionTicks+flightTicks
	if !ready || wasted || distance(muzzle, target) > f.reach(now) {
		return false
	}
	line := sightLine(now.State, muzzle, target)
	worthBreaking := line == behindBreakable && me.Ammo >= 2
	getsThrough := line == open || me.Weapon == duel.Breaker || worthBreaking
	return getsThrough && f.canAim(now)
}

// lead guesses where a bullet would meet the enemy, who may or may not keep going.
func (f *fighter) lead(now *scene, muzzle fixed.Vec) (target fixed.Vec, flightTicks int32) {
	target = now.guess
	speed := now.Rules.BulletSpeed
	if now.me.Weapon == duel.Breaker {
		speed = now.Rules.BreakerSpeed
	}
	keepsGoing := int32(60 + f.dice.below(41))
	for range 2 {
		flight := distance(muzzle, target).Div(speed) * sim.TicksPerSecond
		flightTicks = int32(flight.Floor()) + int32(now.Rules.ShotWindupTicks)
		target = coast(now.State, now.enemy.Pos, now.enemyPace(), (f.skill.reactionTicks+flightTicks)*keepsGoing/100)
	}
	return target, flightTicks
}

// reach is the longest shot that is worth one of the bullets that it has.
func (f *fighter) reach(now *scene) fixed.Num {
	return fixed.FromInt(4 + int(now.me.Ammo))
}

// canAim reports whether its keys come near enough to the aim that it wants.
func (f *fighter) canAim(now *scene) bool {
	if !f.skill.keyboard {
		return true
	}
	const perPoint = duel.Directions / len(compass)
	off := int(f.aim.Turned(perPoint/2))%perPoint - perPoint/2
	return max(off, -off) <= int(now.Rules.Assist)
}
