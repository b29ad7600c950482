package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// NewFighter returns a bot that plays to win. Any strength
// above Hard plays as Hard.
func NewFighter(strength sim.Strength, seed uint64) Bot {
	return newFighter(skills[min(strength, sim.Hard)], seed)
}

func newFighter(k skill, seed uint64) *fighter {
	return &fighter{skill: k, dice: newDice(seed), eyes: eyes{lateTicks: k.reactionTicks}, habits: newHabits()}
}

// fighter decides a few times a second where to go (footwork.go) and what to
// shoot at (gunnery.go), and lets a bullet overrule the first (evasion.go).
// A hard one also learns how its enemy runs and aims (habits.go).
type fighter struct {
	skill  skill
	dice   dice
	eyes   eyes
	habits habits
	route  route      // to its goal
	near   route      // from itself
	dream  duel.State // scratch copy in which it tries out a dodge

	round  uint32
	wait   int // ticks until the next decision
	course course
	dodge  dodge
	aim    duel.Aim
	minded [len(duel.State{}.Bullets)]mind // by slot
}

// mind is what a fighter has made of one bullet.
type mind struct {
	born  int32
	alert bool // it will try to avoid it
	trick bool // with a dash or a backtrack, if need be
}

// scene is what a fighter knows at one tick.
type scene struct {
	*duel.State
	seat int
	me   *duel.Player
	// enemy is as last seen, and guess where they would be by now.
	enemy *sighting
	guess fixed.Vec
}

func (f *fighter) Input(s *duel.State, seat int) duel.Input {
	// A repair can jump a whole countdown, and what it knew of another maze must not outlast that.
	if s.Phase != sim.Fight || s.Round != f.round {
		f.round, f.wait, f.dodge, f.aim = s.Round, 0, dodge{}, s.Players[seat].Aim
		f.eyes.forget()
	}
	if s.Phase != sim.Fight {
		return 0
	}
	now := scene{State: s, seat: seat, me: &s.Players[seat], enemy: f.eyes.look(s, seat)}
	now.guess = f.guess(&now)
	startled := f.noticeBullets(&now)
	f.wait--
	var in duel.Input
	if f.wait <= 0 || startled {
		in = f.decide(&now)
	}
	if f.skill.can(reading) {
		f.habits.studyReach(&now, f.eyes.back(1))
		if shotLeaves := now.me.Windup == 1; shotLeaves {
			f.takeAim(&now)
		}
	}
	if f.dodge.ticks > 0 {
		in |= f.dodge.next()
	} else {
		in |= f.follow(&now)
	}
	return f.point(&now, in)
}

// guess returns where the enemy would be by now.
func (f *fighter) guess(now *scene) fixed.Vec {
	if f.pounces(now) && now.landsIn() > 0 {
		return now.enemy.ghost
	}
	return coast(now.State, now.enemy.Pos, now.enemyPace(), f.skill.reactionTicks)
}

// decide plans the next moment, and returns any buttons to press at once.
func (f *fighter) decide(now *scene) duel.Input {
	f.wait = f.skill.thinkTicks + f.dice.within(f.skill.thinkTicks/2)
	if f.dice.percent(f.skill.ditherPercent) {
		f.course = course{goal: now.me.Pos}
		return 0
	}
	if f.skill.can(reading) {
		f.habits.studyRun(now, f.eyes.back(fullLead*leadTicks))
	}
	f.course = f.chooseCourse(now)
	threatened := f.evade(now)
	in := press(duel.Fire, f.chooseShot(now)) | press(duel.Backtrack, f.undoes(now))
	if in == 0 && !threatened {
		return press(duel.Dash, f.hurries(now) || f.breaksAway(now))
	}
	return in
}

// enemyPace is the velocity that the enemy may keep up. A dash is soon over.
func (now *scene) enemyPace() fixed.Vec {
	if now.enemy.Action == duel.Dashing {
		return now.enemy.Heading.Times(now.Rules.Speed)
	}
	return now.enemy.Vel
}

// point adds the aim to an input. With a keyboard, aiming takes a step that way.
func (f *fighter) point(now *scene, in duel.Input) duel.Input {
	if !f.skill.keyboard {
		return in.Aiming(f.aim)
	}
	point := nearestPoint(f.aim)
	shooting := in&duel.Fire != 0 || now.me.Trigger > 0 || now.me.Windup > 0
	if shooting && nearestPoint(now.me.Aim) != point && in&duel.Dash == 0 {
		return in&(duel.Fire|duel.Backtrack) | duel.Walk(compass[point])
	}
	return in.Locked()
}
