package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

const (
	// A shot of sureRange cannot be answered, and one beyond longRange is dodged by anyone.
	sureRange = 2 * fixed.One
	longRange = 11 * fixed.One / 2
	// leastChance is the share of hits, going by the enemy's habits, below which it waits for a better moment.
	leastChance = fixed.One / 4
)

// A shot is one that a fighter has in mind.
type shot struct {
	from, to fixed.Vec
	ticks    int32     // until it gets there
	chance   fixed.Num // of a hit
	line     sight
	banks    bool
}

// chooseShot takes aim, and reports whether to fire.
func (f *fighter) chooseShot(now *scene) bool {
	me := now.me
	if me.Windup > 0 || me.Trigger > 0 {
		return false // the last shot has yet to leave
	}
	s := f.takeAim(now)
	early := max(int32(now.enemy.Immunity), now.landsIn()) > f.skill.reactionTicks+s.ticks
	if !now.loaded() || early || s.chance < leastChance || distance(s.from, s.to) > f.reach(now) {
		return false
	}
	worthBreaking := s.line == behindBreakable && me.Ammo >= 2
	getsThrough := s.line == open || s.banks || me.Weapon == duel.Breaker || worthBreaking
	return getsThrough && f.canAim(now)
}

// loaded reports whether a press of Fire would be a shot.
func (now *scene) loaded() bool { return now.me.Ammo > 0 && now.me.Cooldown < now.Rules.TriggerTicks }

// reach is the longest that a shot is worth a bullet.
func (f *fighter) reach(now *scene) fixed.Num {
	switch {
	case !f.skill.can(reading):
		return fixed.FromInt(4 + int(now.me.Ammo))
	case f.pounces(now):
		return longRange
	}
	return f.habits.reach
}

// takeAim points at where a bullet would meet the enemy, and by way of a wall if that is as good.
func (f *fighter) takeAim(now *scene) shot {
	leaves, speed := int32(now.Rules.ShotWindupTicks), now.Rules.BulletSpeed
	if now.me.Windup > 0 {
		leaves = 0
	}
	if now.me.Weapon == duel.Breaker {
		speed = now.Rules.BreakerSpeed
	}
	s := shot{from: coast(now.State, now.me.Pos, now.me.Vel, leaves), to: now.guess}
	var pace fixed.Vec
	var sixths lead
	pace, sixths, s.chance = f.expectRun(now)
	for range 2 {
		s.ticks = leaves + flightTicks(distance(s.from, s.to), speed)
		s.to = coast(now.State, now.enemy.Pos, pace, (f.skill.reactionTicks+s.ticks-2)*sixths/fullLead)
	}
	if f.pounces(now) && now.landsIn() > 0 {
		s.to, s.chance = now.enemy.ghost, fixed.One
	}

	aim := duel.Toward(s.to.Sub(s.from))
	s.line = sightLine(now.State, s.from, s.to)
	if mayFire := now.loaded() || now.me.Windup > 0; mayFire && f.skill.can(banking) && now.me.Weapon != duel.Breaker {
		aim, s.banks = s.bank(now.State, aim)
	}
	f.aim = aim.Turned(f.dice.slip(f.skill.aimSlip))
	return s
}

func flightTicks(length, speed fixed.Num) int32 {
	return int32((length.Div(speed) * sim.TicksPerSecond).Floor())
}

// expectRun guesses which way the enemy will go, and how much of the way.
func (f *fighter) expectRun(now *scene) (pace fixed.Vec, sixths lead, chance fixed.Num) {
	if !f.skill.can(reading) {
		return now.enemyPace(), fullLead - lead(f.dice.below(4)), fixed.One
	}
	sixths, chance = f.habits.ofRun(now.enemy).best()
	if sixths < 0 {
		return now.enemy.way.Times(-now.Rules.Speed), -sixths, chance
	}
	return now.enemy.way.Times(now.Rules.Speed), sixths, chance
}

// bank returns the middle of the widest fan of aims that would hit by way of a wall, or else the direct aim.
func (s *shot) bank(state *duel.State, direct duel.Aim) (best duel.Aim, found bool) {
	const furthestTurn = duel.Directions / 6
	detour := fixed.One
	if s.line == open {
		detour /= 3 // any more, and the direct shot is the better bet
	}
	best, limit, widest := direct, min(longRange, distance(s.from, s.to)+detour), 0
	for turn, fan := -furthestTurn, 0; turn <= furthestTurn && distance(s.from, s.to) < limit; turn++ {
		if fan++; !s.rebounds(state, direct.Turned(turn), limit) {
			fan = 0
		}
		if fan > widest {
			best, widest = direct.Turned(turn-fan/2), fan
		}
	}
	return best, widest > 0
}

// rebounds follows a bullet so far, and reports whether it hits after a bounce.
func (s *shot) rebounds(state *duel.State, aim duel.Aim, limit fixed.Num) bool {
	const stride = fixed.One / 4
	radius := state.Rules.BulletRadius
	pos, step, bounced := s.from, aim.Times(stride), false
	for flown := fixed.Num(0); flown < limit; flown += stride {
		next, gap := pos.Add(step), pos.Sub(s.to)
		switch {
		case max(gap.X.Abs(), gap.Y.Abs()) < state.Rules.HalfWidth+radius:
			return bounced
		case !state.InWall(next, radius):
			pos = next
		case bounced || isBreakable(state, next.Add(step)):
			return false
		case state.InWall(fixed.Vec{X: next.X, Y: pos.Y}, radius):
			pos.Y, step.X, bounced = next.Y, -step.X, true
		default:
			pos.X, step.Y, bounced = next.X, -step.Y, true
		}
	}
	return false
}

func isBreakable(s *duel.State, pos fixed.Vec) bool {
	cell := s.CellAt(pos)
	return s.Maze.Breaks(int(cell.X), int(cell.Y))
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
