package duelbot

import (
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// safeLanding is the [fighter.safety] at which an enemy is seldom in time to punish a backtrack.
const safeLanding = 7 * fixed.One

// undoes reports whether to backtrack out of a hit. It waits for the best place along its
// trail. If that is not safe it keeps the move for later, unless the next hit would kill anyway.
func (f *fighter) undoes(now *scene) bool {
	windup := int32(now.Rules.BacktrackWindupTicks)
	age, limit := now.Tick-now.me.Last.Hit, int32(now.Rules.UndoTicks)-windup
	felt := now.me.Last.Hit > 0 && age >= f.skill.reactionTicks && age < limit
	ghost := now.GhostIn(now.seat, windup)
	if !felt || !now.me.CanBacktrack || !f.skill.can(backtracking) || doomed(now.State, ghost) {
		return false
	}
	if f.skill.can(timing) {
		const stepTicks, costOfWaiting = 6, fixed.One / 30 // a tick, in which the enemy may move
		safety := f.safety(now, ghost)
		if safety < safeLanding && now.me.HP > 1 {
			return false
		}
		for wait := int32(stepTicks); age+wait < limit; wait += stepTicks {
			if f.safety(now, now.GhostIn(now.seat, windup+wait)) > safety+costOfWaiting*fixed.Num(wait) {
				return false
			}
		}
	}
	return f.dice.percent(f.skill.trickPercent)
}

// safety is about how many cells the enemy is from being able to shoot at a place.
func (f *fighter) safety(now *scene, at fixed.Vec) fixed.Num {
	f.route.lead(now.State, now.guess)
	cells := (distance(at, now.guess) + fixed.FromInt(int(f.route.at(now.CellAt(at)))-1)) / 2
	if sightLine(now.State, now.guess, at) != open {
		cells += 2 * fixed.One
	}
	if now.enemy.Ammo == 0 {
		cells += 3 * fixed.One
	}
	return cells
}

// pounces reports whether it has seen the enemy backtrack, and is out to punish that.
func (f *fighter) pounces(now *scene) bool {
	return f.skill.can(ambushing) && now.me.Ammo > 0 && (now.landsIn() > 0 || now.Exposed(&now.enemy.Player))
}

// landsIn returns the ticks that were left of the enemy's backtrack when they were last seen, or zero.
func (now *scene) landsIn() int32 {
	if now.enemy.Action != duel.BacktrackWindup {
		return 0
	}
	return int32(now.enemy.Timer)
}
