package duel

import "github.com/backtrack-game/backtrack/sim"

// stepGun takes a press of Fire through its wait, its wind-up and the shot.
func (s *State) stepGun(seat int, in Input) {
	p, rules := &s.Players[seat], &s.Rules
	countDown(&p.Cooldown)
	countDown(&p.Trigger)
	if countDown(&p.Windup) {
		s.shoot(seat)
	}
	if s.Phase == sim.Fight {
		s.regain(p)
	}
	if in&Fire != 0 {
		if newPress := p.Trigger == 0; newPress && p.Ammo == 0 {
			p.Last.DryFire = s.Tick
		}
		p.Trigger = rules.TriggerTicks
	}
	ready := p.Cooldown == 0 && p.Windup == 0 && p.Ammo > 0
	if p.Trigger > 0 && ready {
		p.Windup, p.Cooldown = rules.ShotWindupTicks, rules.CooldownTicks
		p.Trigger = 0 // one press is one shot, even if a catch ends the wait
	}
}

// regain gives a bullet to a player who has had none for long enough.
func (s *State) regain(p *Player) {
	if p.Ammo > 0 {
		p.Regain = 0
		return
	}
	if p.Regain++; p.Regain >= s.Rules.RegainTicks {
		p.Ammo, p.Regain, p.Last.Regain = 1, 0, s.Tick
	}
}

// shoot spends a bullet, and a charge of the weapon if there is one.
func (s *State) shoot(seat int) {
	p, aim := &s.Players[seat], s.shotAim(seat)
	power := NoPower
	if p.Weapon == Breaker {
		power = Breaker
	}
	if p.Ammo == 0 || !s.launch(seat, aim, power) {
		return
	}
	if p.Weapon == Triple {
		s.launch(seat, aim.Turned(int(s.Rules.Spread)), Triple)
		s.launch(seat, aim.Turned(-int(s.Rules.Spread)), Triple)
	}
	p.Ammo--
	p.Last.Shot = s.Tick
	if countDown(&p.Charges) {
		p.Weapon = NoPower
	}
}

// launch puts a bullet at the muzzle, and reports whether there was a slot for it.
func (s *State) launch(seat int, aim Aim, power Power) bool {
	b, rules := s.spareSlot(seat), &s.Rules
	if b == nil {
		return false
	}
	speed := rules.BulletSpeed
	if power == Breaker {
		speed = rules.BreakerSpeed
	}
	*b = Bullet{
		Pos: s.Players[seat].Pos, Vel: aim.Times(speed),
		Born: s.Tick, Since: s.Tick, Life: rules.BulletTicks,
		Status: Flying, Owner: uint8(seat), Power: power,
	}
	// Sliding out to the muzzle keeps a shot from starting beyond a wall.
	s.slide(&b.Pos, rules.BulletRadius, aim.Times(rules.HalfWidth))
	return true
}

// spareSlot returns a player's first free slot, or else the one whose bullet has
// lain longest, or else nil.
func (s *State) spareSlot(seat int) *Bullet {
	var oldest *Bullet
	for i := range slotsPerSeat {
		b := &s.Bullets[seat*slotsPerSeat+i]
		if b.Status == Unused {
			return b
		}
		if b.Status != Dropped {
			continue
		}
		if oldest == nil || b.Since < oldest.Since {
			oldest = b
		}
	}
	return oldest
}
