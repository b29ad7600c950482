package classic

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// fire puts a bullet in the player's first free slot, if there is one.
func (s *State) fire(seat uint8) {
	p, rules := &s.Players[seat], &s.Rules
	slots := s.Bullets[seat*BulletsPerPlayer:][:BulletsPerPlayer]
	for i := range slots {
		b := &slots[i]
		if b.Live() {
			continue
		}
		*b = Bullet{Pos: p.Pos, Vel: p.Aim.Times(rules.BulletSpeed), Born: s.Tick, Life: rules.BulletTicks, Owner: seat}
		// Sliding out to the muzzle keeps a shot from starting beyond a wall.
		muzzle := p.Aim.Times(rules.HalfWidth + rules.BulletRadius)
		s.slideX(&b.Pos, rules.BulletRadius, muzzle.X)
		s.slideY(&b.Pos, rules.BulletRadius, muzzle.Y)
		p.Cooldown = rules.CooldownTicks
		return
	}
}

// stepBullets flies every bullet and then applies the hits. Bullets that strike
// a player in the same tick count as one hit, so their order does not matter.
func (s *State) stepBullets() {
	var struck [2]bool
	var impact [2]fixed.Vec
	for i := range s.Bullets {
		b := &s.Bullets[i]
		if !b.Live() {
			continue
		}
		flying := s.fly(b)
		if seat, hit := s.victim(b); hit {
			struck[seat], impact[seat], flying = true, impact[seat].Add(b.Vel), false
		}
		if !flying {
			*b = Bullet{}
		}
	}
	for seat, hit := range struck {
		if hit && s.Phase == sim.Fight {
			s.Players[seat].takeHit(&s.Rules, directionOf(impact[seat]))
		}
	}
}

// fly moves a bullet for one tick and reports whether it lives on.
func (s *State) fly(b *Bullet) bool {
	b.Life--
	radius, by := s.Rules.BulletRadius, fixed.Vec{X: b.Vel.X / sim.TicksPerSecond, Y: b.Vel.Y / sim.TicksPerSecond}

	// Most ticks are in the open, where one look at a square around the whole
	// move saves trying each axis.
	midway := b.Pos.Add(fixed.Vec{X: by.X / 2, Y: by.Y / 2})
	if !s.InWall(midway, radius+max(by.X.Abs(), by.Y.Abs())/2+1) {
		b.Pos = b.Pos.Add(by)
		return b.Live()
	}
	freeX := s.slideX(&b.Pos, radius, by.X)
	freeY := s.slideY(&b.Pos, radius, by.Y)
	if freeX && freeY {
		return b.Live()
	}
	if s.Rules.Mode != Ricochet || uint16(b.Bounces) >= s.Rules.MaxBounces {
		return false
	}
	b.Bounces++
	if !freeX {
		b.Vel.X = -b.Vel.X
	}
	if !freeY {
		b.Vel.Y = -b.Vel.Y
	}
	return b.Live()
}

// victim returns the player that a bullet touches: its target or else, once it
// has bounced, its owner.
func (s *State) victim(b *Bullet) (seat uint8, hit bool) {
	reach := s.Rules.HalfWidth + s.Rules.BulletRadius
	if target := 1 - b.Owner; touching(b.Pos, s.Players[target].Pos, reach) {
		return target, true
	}
	return b.Owner, b.Bounces > 0 && touching(b.Pos, s.Players[b.Owner].Pos, reach)
}

func (p *Player) takeHit(rules *Rules, push sim.Direction) {
	if p.Immunity > 0 || p.HP <= 0 {
		return
	}
	p.HP -= rules.Damage
	p.Vel = push.Times(rules.Knockback)
	p.Action, p.Timer, p.Immunity = Stunned, rules.HitstunTicks, rules.ImmunityTicks
	if p.HP <= 0 {
		p.Action = KnockedOut
	}
}
