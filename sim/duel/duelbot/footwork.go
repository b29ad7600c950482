package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

const (
	// Within sparRange a fighter minds its footing, and beyond it takes the shortest way.
	sparRange = 7 * fixed.One
	// At duelRange there is just time to answer a shot, and at pressRange there is none.
	duelRange  = 9 * fixed.One / 2
	pressRange = 3 * fixed.One / 2
	// probeTicks is how far ahead it judges a step.
	probeTicks = 10
)

// course is where a fighter is going: along the route to a goal, or else one way.
type course struct {
	travels bool
	goal    fixed.Vec
	way     sim.Direction
}

// follow returns the keys that keep to the course.
func (f *fighter) follow(now *scene) duel.Input {
	if f.course.travels || doomed(now.State, now.me.Pos) {
		return duel.Walk(f.route.toward(now.State, now.me.Pos, f.course.goal))
	}
	return duel.Walk(f.course.way)
}

func (f *fighter) chooseCourse(now *scene) course {
	f.near.lead(now.State, now.me.Pos)
	far := f.stepsTo(now, now.guess) > sparRange.Floor()+1
	hidden := sightLine(now.State, now.me.Pos, now.guess) != open
	if goal, ok := f.errand(now); ok && !f.pounces(now) {
		if hidden || far {
			return course{travels: true, goal: goal}
		}
		return course{way: f.spar(now, f.route.toward(now.State, now.me.Pos, goal))}
	}
	keen := f.pounces(now) || now.me.Cooldown < probeTicks && f.dice.percent(50)
	hunts := far || hidden && keen
	if hunts && now.me.Ammo > 0 && !now.Exposed(now.me) {
		return course{travels: true, goal: now.guess}
	}
	return course{way: f.spar(now, sim.Direction{})}
}

func (f *fighter) stepsTo(now *scene, pos fixed.Vec) int { return int(f.near.at(now.CellAt(pos))) }

// errand returns the thing on the floor that is most worth the walk, if any is.
func (f *fighter) errand(now *scene) (goal fixed.Vec, ok bool) {
	best := 0
	consider := func(pos fixed.Vec, worthSteps int) {
		guarded := now.enemy.Ammo > 0 && distance(pos, now.guess) < sureRange
		if guarded {
			worthSteps /= 3
		}
		if gain := worthSteps - f.stepsTo(now, pos); gain > best && !doomed(now.State, pos) {
			best, goal = gain, pos
		}
	}
	if f.wantsPickup(now) {
		consider(now.Pickup.Pos, 25)
	}
	if f.skill.can(collecting) && now.me.Ammo < now.Rules.MaxAmmo {
		worthSteps := [...]int{15, 8, 6, 2}[min(now.me.Ammo, 3)]
		for i := range now.Bullets {
			if b := &now.Bullets[i]; b.Status == duel.Dropped {
				consider(b.Pos, worthSteps)
			}
		}
	}
	return goal, best > 0
}

// wantsPickup reports whether it is time to set out for the pick-up, so as to be there first.
func (f *fighter) wantsPickup(now *scene) bool {
	p := &now.Pickup
	if p.Power == duel.NoPower || !f.skill.can(takingShield<<(p.Power-duel.Shield)) {
		return false
	}
	noticed := now.Tick-p.Announced >= f.skill.reactionTicks
	walkTicks := f.stepsTo(now, p.Pos) * sim.TicksPerSecond / now.Rules.Speed.Floor()
	return noticed && int(p.Timer) <= walkTicks+probeTicks
}

// spar returns the step that best keeps its range, its cover and the enemy guessing, and leads the way of any errand.
func (f *fighter) spar(now *scene, errand sim.Direction) (best sim.Direction) {
	wantRange, wantSight := f.stance(now)
	threat, bestScore := f.expectShots(now), fixed.Num(-1<<30)
	for _, way := range compass {
		pos := coast(now.State, now.me.Pos, way.Times(now.Rules.Speed), probeTicks)
		score := distance(pos, now.me.Pos) - (distance(pos, now.guess) - wantRange).Abs()
		score += dot(pos.Sub(now.me.Pos), errand.Times(5*fixed.One/2)) - threat.danger(now, pos)*3/2
		score += fixed.Num(f.dice.below(int(fixed.One / 2)))
		if inSight := sightLine(now.State, pos, now.guess) == open; inSight == wantSight {
			score += fixed.One * 3 / 4
		}
		if doomed(now.State, pos) {
			score -= 8 * fixed.One
		}
		if score > bestScore {
			best, bestScore = way, score
		}
	}
	return best
}

// stance says how near the enemy it wants to be, and whether in their sight.
func (f *fighter) stance(now *scene) (wantRange fixed.Num, wantSight bool) {
	const drawTicks = 6
	firesFirst := f.skill.can(reading) && int32(now.me.Cooldown)+drawTicks < int32(now.enemy.Cooldown)-f.skill.reactionTicks
	switch {
	case now.me.Ammo == 0, now.Exposed(now.me):
		return sparRange, false
	case now.enemy.Ammo == 0, firesFirst, f.pounces(now):
		return pressRange, true
	case now.me.Weapon == duel.Breaker:
		return duelRange, false
	}
	return duelRange, now.me.Cooldown < drawTicks
}

// hurries reports whether a dash along its course is worth being without one for a while.
func (f *fighter) hurries(now *scene) bool {
	if !f.skill.can(dashing) || now.me.DashCooldown > 0 || !f.course.travels {
		return false
	}
	harmless := now.enemy.Ammo == 0 || f.stepsTo(now, now.guess) > 2*sparRange.Floor()
	if !harmless || f.stepsTo(now, f.course.goal) < 4 || !f.dice.percent(f.skill.trickPercent) {
		return false
	}
	end := now.dashEnd(f.follow(now).Move())
	return distance(end, now.me.Pos) > 2*fixed.One && !doomed(now.State, end)
}

// breaksAway reports whether to dash out of a range at which a shot cannot be answered.
func (f *fighter) breaksAway(now *scene) bool {
	gap := distance(now.me.Pos, now.guess)
	outgunned := now.me.Ammo == 0 || int32(now.me.Cooldown) > int32(now.enemy.Cooldown)-f.skill.reactionTicks
	if !f.skill.can(dashing) || now.me.DashCooldown > 0 || now.enemy.Ammo == 0 || gap > sureRange || !outgunned {
		return false
	}
	end := now.dashEnd(f.follow(now).Move())
	return distance(end, now.guess) > gap+3*fixed.One/2 && !doomed(now.State, end) && f.dice.percent(f.skill.trickPercent)
}

func (now *scene) dashEnd(way sim.Direction) fixed.Vec {
	return coast(now.State, now.me.Pos, way.Times(now.Rules.DashSpeed), int32(now.Rules.DashTicks))
}
