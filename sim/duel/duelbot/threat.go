package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A threat is the shots that a near enemy may be firing, which would arrive too soon to be
// seen. The only defence is to be where the enemy's habit of aim does not expect.
type threat struct {
	across fixed.Vec // the line of fire
	leads  *leads
	shots  [len(arrivals)]unseenShot
	count  int
}

// An unseenShot is aimed at the fighter as the enemy saw it: so far across, and drifting by so much a tick.
type unseenShot struct {
	inTicks       int32
	offset, drift fixed.Num
}

// arrivals are the moments, in ticks from now, at which it looks for one.
var arrivals = [...]int32{6, 11, 16}

func (f *fighter) expectShots(now *scene) (t threat) {
	gap := distance(now.me.Pos, now.guess)
	if !f.skill.can(reading) || now.enemy.Ammo == 0 || gap > 6*fixed.One {
		return t
	}
	firesIn := int32(now.enemy.Cooldown) + int32(now.Rules.ShotWindupTicks)
	if now.enemy.Windup > 0 {
		firesIn = int32(now.enemy.Windup)
	}
	const slackTicks = 3 // in what it knows of their gun, and for the two bodies' width
	flight := flightTicks(gap, now.Rules.BulletSpeed) - slackTicks
	t.across, t.leads = sideways(now.me.Pos.Sub(now.guess)), &f.habits.shooting
	for _, inTicks := range arrivals {
		if seenAgo := f.skill.reactionTicks + flight - inTicks; inTicks-flight+f.skill.reactionTicks >= firesIn-slackTicks {
			offset, drift := now.past(seenAgo, now.me.Pos, t.across)
			t.shots[t.count] = unseenShot{inTicks, offset, drift}
			t.count++
		}
	}
	return t
}

// danger weighs the shots that would meet the fighter, if it set out to be somewhere in probeTicks.
func (t *threat) danger(now *scene, end fixed.Vec) (sum fixed.Num) {
	const turnTicks = 3 // for which it keeps going as it was
	step, drift := dot(t.across, end.Sub(now.me.Pos))/probeTicks, dot(t.across, now.me.Vel)/sim.TicksPerSecond
	for _, s := range t.shots[:t.count] {
		there := drift*turnTicks + step*fixed.Num(s.inTicks-turnTicks)
		for i, likely := range t.leads {
			aimedAt := s.offset + s.drift*fixed.Num((lead(i)+leastLead)*leadTicks)
			sum += nearness(aimedAt - there).Mul(likely.Mul(likely))
		}
	}
	return sum
}
