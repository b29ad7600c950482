package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A fighter foresees by stepping a copy of the state, so it needs no physics of
// its own and plays any tuning. foresightTicks is how far.
const foresightTicks = 24

// dodge is a way to walk for a while, and perhaps a button to press on the way.
type dodge struct {
	keys   duel.Input
	button duel.Input
	delay  int // ticks until the button
	ticks  int // left in all
}

func (d *dodge) next() duel.Input {
	d.delay--
	d.ticks--
	return d.keys | press(d.button, d.delay == -1)
}

// noticeBullets makes up its mind about each bullet that it has just seen, and
// reports whether there was one to worry about.
func (f *fighter) noticeBullets(now *scene) (startled bool) {
	for i := range now.Bullets {
		b, m := &now.Bullets[i], &f.minded[i]
		if b.InFlight() && m.born != b.Born && f.eyes.noticed(now.State, now.seat, b) {
			m.born, m.alert, m.trick = b.Born, f.dice.percent(f.skill.alertPercent), f.dice.percent(f.skill.trickPercent)
			startled = startled || m.alert
			if int(b.Owner) != now.seat && b.Status == duel.Flying && f.skill.can(reading) {
				f.habits.studyShot(now, b, f.skill.reactionTicks)
			}
		}
	}
	return startled
}

// imagine returns a copy of the state that holds only what the fighter knows.
func (f *fighter) imagine(now *scene) *duel.State {
	f.dream = *now.State
	f.dream.Players[1-now.seat] = duel.Player{Pos: now.guess, HP: now.enemy.HP}
	f.dream.Pickup.Timer = 0
	for i := range f.dream.Bullets {
		if !f.minds(now, i) {
			f.dream.Bullets[i] = duel.Bullet{}
		}
	}
	return &f.dream
}

func (f *fighter) minds(now *scene, slot int) bool {
	b, m := &now.Bullets[slot], &f.minded[slot]
	return b.InFlight() && m.born == b.Born && m.alert
}

// nearestThreat returns the slot of the nearest bullet that it minds and that could come to hit it.
func (f *fighter) nearestThreat(now *scene) (slot int, ok bool) {
	nearest := (now.Rules.BulletSpeed + now.Rules.Speed) / sim.TicksPerSecond * foresightTicks
	for i := range now.Bullets {
		if away := distance(now.Bullets[i].Pos, now.me.Pos); f.minds(now, i) && away < nearest {
			slot, nearest, ok = i, away, true
		}
	}
	return slot, ok
}

// evade overrules a course that runs into a bullet, and reports whether any is near.
func (f *fighter) evade(now *scene) (threatened bool) {
	slot, threatened := f.nearestThreat(now)
	if !threatened {
		f.dodge = dodge{}
		return false
	}
	if committed := f.dodge.button != 0 && f.dodge.delay >= 0; committed {
		return true
	}
	planned := dodge{keys: f.follow(now), ticks: f.wait + 1}
	if f.try(now, planned).safe {
		f.dodge = planned
		return true
	}
	tricks := f.minded[slot].trick
	canDash := tricks && f.skill.can(dashing) && now.me.DashCooldown < foresightTicks
	wantsBullet := canDash && f.skill.can(catching) && now.me.Ammo == 0

	found := wantsBullet && f.findCatch(now, &now.Bullets[slot])
	found = found || f.findWay(now, 0)
	if !found && canDash {
		found = f.findCatch(now, &now.Bullets[slot]) || f.findWay(now, duel.Dash)
	}
	if !found && tricks && f.skill.can(backtracking) && now.me.CanBacktrack {
		f.findWay(now, duel.Backtrack)
	}
	return true
}

// findWay looks for a direction that is safe with a button pressed at once.
func (f *fighter) findWay(now *scene, button duel.Input) bool {
	if f.dodge.ticks > 0 && button == 0 {
		if same := (dodge{keys: f.dodge.keys, ticks: f.wait + 1}); f.try(now, same).safe {
			f.dodge = same
			return true
		}
	}
	first := f.dice.below(len(compass))
	for i := range compass {
		plan := dodge{keys: duel.Walk(compass[(first+3*i)%len(compass)]), button: button, ticks: f.wait + 1}
		if outcome := f.try(now, plan); outcome.safe && f.mayHave(outcome) {
			f.dodge = plan
			return true
		}
	}
	return false
}

func (f *fighter) mayHave(o outcome) bool { return !o.caught || f.skill.can(catching) }

// findCatch times a dash into a bullet. Its timing slips after it has chosen.
func (f *fighter) findCatch(now *scene, b *duel.Bullet) bool {
	if !f.skill.can(catching) {
		return false
	}
	rules := &now.Rules
	// The dash should meet the bullet halfway through the ticks in which it catches.
	meeting := rules.BulletSpeed*fixed.Num(rules.DashWindupTicks) + (rules.BulletSpeed+rules.DashSpeed)*fixed.Num(rules.CatchTicks)/2
	early := (distance(b.Pos, now.me.Pos)*sim.TicksPerSecond - meeting).Div(rules.BulletSpeed + rules.Speed)
	plan := dodge{keys: duel.Walk(bearing(b.Pos.Sub(now.me.Pos))), button: duel.Dash}
	plan.delay = max(early.Floor(), int(now.me.DashCooldown))
	if outcome := f.try(now, plan); !outcome.safe || !outcome.caught {
		return false
	}
	plan.delay = max(plan.delay+f.dice.slip(f.skill.timingSlip), 0)
	plan.ticks = plan.delay + int(rules.DashWindupTicks)
	f.dodge = plan
	return true
}

// outcome is how a dodge would end.
type outcome struct{ safe, caught bool }

func (f *fighter) try(now *scene, plan dodge) outcome {
	dream := f.imagine(now)
	var inputs [2]duel.Input
	for tick := 0; tick < foresightTicks && anyInFlight(dream); tick++ {
		inputs[now.seat] = plan.next()
		duel.Step(dream, inputs)
		if struck(dream, now.seat, now.Tick) {
			return outcome{}
		}
	}
	return outcome{safe: true, caught: dream.Players[now.seat].Last.Catch > now.Tick}
}

// struck reports whether anything has hurt a player since a tick.
func struck(s *duel.State, seat int, since int32) bool {
	last := &s.Players[seat].Last
	return max(last.Hit, last.Block, last.Burn) > since
}

func anyInFlight(s *duel.State) bool {
	for i := range s.Bullets {
		if s.Bullets[i].InFlight() {
			return true
		}
	}
	return false
}
