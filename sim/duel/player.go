package duel

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// restSpeed is the speed below which a coasting player stops.
const restSpeed = fixed.One / 20

// Ghost returns where a player would land: from the backtrack that is winding up, or else from one begun on the next tick.
func (s *State) Ghost(seat int) fixed.Vec {
	if p := &s.Players[seat]; p.Action == BacktrackWindup {
		return s.GhostIn(seat, int32(p.Timer))
	}
	return s.GhostIn(seat, 1+int32(s.Rules.BacktrackWindupTicks))
}

// GhostIn returns where a backtrack that ended in so many ticks would put a player, as far as the trail goes.
func (s *State) GhostIn(seat int, ticks int32) fixed.Vec {
	return s.Trails[seat][(s.Tick%GhostTicks+min(ticks, GhostTicks))%GhostTicks]
}

// Catching reports whether a player is in the part of a dash that catches bullets.
func (s *State) Catching(seat int) bool {
	p := &s.Players[seat]
	return p.Action == Dashing && s.Rules.DashTicks-p.Timer < s.Rules.CatchTicks
}

// Exposed reports whether a bullet would knock a player out, whatever their HP.
func (s *State) Exposed(p *Player) bool {
	return s.Rules.Has(Exposure) && p.Last.Backtrack > 0 && s.Tick-p.Last.Backtrack < ExposedTicks
}

// stepPlayer runs the stages in which a player cannot affect the other: aim,
// action and movement.
func (s *State) stepPlayer(seat int, in Input) {
	p, rules, move := &s.Players[seat], &s.Rules, in.Move()
	countDown(&p.Immunity)
	countDown(&p.DashCooldown)
	p.turn(rules, in)
	if countDown(&p.Timer) {
		s.finishAction(seat)
	}
	if p.Action == Idle || p.Action == Moving {
		p.chooseAction(rules, in, move)
	}

	if p.Action == Dashing {
		p.Vel = p.Heading.Times(rules.DashSpeed)
	} else {
		target := move.Times(rules.Speed)
		p.Vel = fixed.Vec{X: rules.ease(p.Vel.X, target.X), Y: rules.ease(p.Vel.Y, target.Y)}
	}
	if justArrived := p.Last.Backtrack == s.Tick; !justArrived {
		s.walk(p, move)
	}
}

// chooseAction starts what a player who is free to act asks for.
func (p *Player) chooseAction(rules *Rules, in Input, move sim.Direction) {
	moving := move != sim.Direction{}
	switch {
	case in&Backtrack != 0 && p.CanBacktrack:
		p.Action, p.Timer, p.CanBacktrack = BacktrackWindup, rules.BacktrackWindupTicks, false
	case in&Dash != 0 && p.DashCooldown == 0:
		p.Action, p.Timer, p.DashCooldown = DashWindup, rules.DashWindupTicks, rules.DashCooldownTicks
		p.Heading, p.Cooldown = p.Aim, min(p.Cooldown, rules.CooldownTicks)+rules.HolsterTicks
		if moving {
			p.Heading = compassAim(move)
		}
	case moving:
		p.Action = Moving
	default:
		p.Action = Idle
	}
}

// finishAction moves on from a wind-up or a dash whose time is up.
func (s *State) finishAction(seat int) {
	p, rules := &s.Players[seat], &s.Rules
	switch p.Action {
	case DashWindup:
		p.Action, p.Timer, p.Last.Dash = Dashing, rules.DashTicks, s.Tick
	case Dashing:
		p.Action, p.Vel = Idle, p.Heading.Times(rules.Speed)
	case BacktrackWindup:
		p.Action, p.Last.Backtrack = Idle, s.Tick
		p.Left, p.Pos, p.Vel = p.Pos, s.Trails[seat][s.Tick%GhostTicks], fixed.Vec{}
		if s.CanUndo(seat, 0) {
			p.HP, p.Last.Undo = p.HP+1, s.Tick
		}
	}
}

// CanUndo reports whether a backtrack that ended in so many ticks would take a hit back.
func (s *State) CanUndo(seat int, inTicks int32) bool {
	p := &s.Players[seat]
	recent := p.Last.Hit > 0 && s.Tick+inTicks-p.Last.Hit <= int32(s.Rules.UndoTicks)
	return recent && p.HP < s.Rules.FullHP(seat) && s.Phase == sim.Fight
}

// ease returns one axis of a velocity, a tick closer to its target.
func (r *Rules) ease(speed, target fixed.Num) fixed.Num {
	speed += (target - speed).Mul(r.Friction) / second
	if target == 0 && speed.Abs() < restSpeed {
		return 0
	}
	return speed
}

// canBeHurt reports whether a bullet or the arena would do anything to a player.
func (s *State) canBeHurt(p *Player) bool {
	return s.Phase == sim.Fight && p.Immunity == 0 && p.HP > 0
}

// hurt takes the shield, or else HP, and notes the tick in moment if so.
func (s *State) hurt(p *Player, damage uint8, moment *int32) {
	p.Immunity = s.Rules.ImmunityTicks
	if p.Shield {
		p.Shield, p.Last.Block = false, s.Tick
		return
	}
	*moment = s.Tick
	if p.HP -= min(damage, p.HP); p.HP == 0 {
		p.knockOut()
	}
}

func (p *Player) knockOut() {
	p.HP, p.Action, p.Timer = 0, KnockedOut, 0
	p.Trigger, p.Windup, p.Shield = 0, 0, false
}
