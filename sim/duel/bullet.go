package duel

import "github.com/backtrack-game/backtrack/sim/fixed"

// slots is a set of indexes in State.Bullets.
type slots uint16

// volley gathers what the bullets of one tick do. It is applied once they have
// all moved, so that their order does not matter.
type volley struct {
	struck [2]bool
	impact [2]fixed.Vec // the sum of the velocities that struck each player
	banked [2]bool      // one of those was the enemy's, and had bounced
	broke  bool
	rubble cells
}

func (s *State) stepBullets() {
	var v volley
	var inReach slots
	for i := range s.Bullets {
		b := &s.Bullets[i]
		if b.InFlight() {
			s.stepBullet(b, &v)
		} else if b.Status == Dropped && s.anyoneReaches(b.Pos) {
			inReach |= 1 << i
		}
	}
	for seat, struck := range v.struck {
		if struck {
			s.strike(&s.Players[seat], v.impact[seat], v.banked[seat])
		}
	}
	if v.broke {
		for y, walls := range v.rubble {
			s.demolish(y, walls)
		}
	}
	if inReach != 0 {
		s.collect(inReach)
	}
}

func (s *State) stepBullet(b *Bullet, v *volley) {
	flying := s.fly(b, v)
	seat, touches := s.victim(b)
	switch {
	case touches && s.Catching(seat) && b.Power != Breaker:
		s.catch(&s.Players[seat], b)
	case touches && s.spares(b, seat):
		s.drop(b)
	case touches:
		v.struck[seat], v.impact[seat] = true, v.impact[seat].Add(b.Vel)
		v.banked[seat] = v.banked[seat] || b.Status == Bounced && int(b.Owner) != seat
		s.drop(b)
	case !flying || countDown(&b.Life):
		s.drop(b)
	}
}

// fly moves a bullet for one tick and reports whether it flies on.
func (s *State) fly(b *Bullet, v *volley) bool {
	radius, by := s.Rules.BulletRadius, perTick(b.Vel)
	if s.allOpen(b.Pos, radius, by) {
		b.Pos = b.Pos.Add(by)
		return true
	}
	// A wall that stops the move across shelters whatever is beyond it.
	across := b.Pos
	s.slide(&across, radius, fixed.Vec{X: by.X})
	afterX, afterBoth := s.cover(b.Pos.Add(fixed.Vec{X: by.X}), radius), s.cover(across.Add(fixed.Vec{Y: by.Y}), radius)
	if s.smash(b, afterX, v) || s.smash(b, afterBoth, v) {
		return b.Power == Breaker // which goes on once the wall is gone
	}
	stoppedX, stoppedY := s.slide(&b.Pos, radius, by)
	if !stoppedX && !stoppedY {
		return true
	}
	if b.Status == Bounced && !s.Rules.Has(ManyBounces) {
		return false
	}
	b.Status, b.Since, b.Life = Bounced, s.Tick, min(b.Life, s.Rules.BounceTicks)
	if stoppedX {
		b.Vel.X = -b.Vel.X
	}
	if stoppedY {
		b.Vel.Y = -b.Vel.Y
	}
	return true
}

// smash marks the walls in a patch that a bullet breaks, and reports whether there are any.
func (s *State) smash(b *Bullet, at patch, v *volley) (broke bool) {
	for _, y := range [...]int{at.top, at.bottom} {
		weak := s.Maze.Breakable[y]
		if b.Power == Breaker {
			weak = s.Maze.Rows[y] & s.within(1, y)
		}
		if walls := weak & at.columns; walls != 0 {
			v.rubble[y] |= walls
			v.broke, broke = true, true
		}
	}
	return broke
}

// victim returns the player that a bullet touches: its target or else, once it
// has bounced, its owner.
func (s *State) victim(b *Bullet) (seat int, touches bool) {
	owner, reach := int(b.Owner), s.Rules.HalfWidth+s.Rules.BulletRadius
	if span(b.Pos.Sub(s.Players[1-owner].Pos)) < reach {
		return 1 - owner, true
	}
	return owner, b.Status == Bounced && span(b.Pos.Sub(s.Players[owner].Pos)) < reach
}

// spares reports whether a bullet is a player's own, and has come straight back from a wall.
func (s *State) spares(b *Bullet, seat int) bool {
	return s.Rules.Has(SafeRebound) && int(b.Owner) == seat && s.Tick-b.Born < safeTicks
}

func (s *State) drop(b *Bullet) {
	if b.Power == Triple {
		*b = Bullet{}
		return
	}
	b.Status, b.Since, b.Vel, b.Life, b.Power = Dropped, s.Tick, fixed.Vec{}, 0, NoPower
}

func (s *State) catch(p *Player, b *Bullet) {
	p.Ammo, p.Last.Catch = min(p.Ammo+1, s.Rules.MaxAmmo), s.Tick
	p.Cooldown = 0 // so that it can be sent straight back
	*b = Bullet{}
}

// strike applies the bullets that reached a player in one tick, as one hit.
func (s *State) strike(p *Player, impact fixed.Vec, banked bool) {
	if !s.canBeHurt(p) {
		return
	}
	p.Blow = p.Aim.Turned(halfTurn) // if the bullets cancel out
	if impact != (fixed.Vec{}) {
		p.Blow = Toward(impact)
	}
	p.Vel = p.Blow.Times(s.Rules.Knockback)
	damage := uint8(1)
	if s.Exposed(p) {
		damage = p.HP
	} else if banked && s.Rules.Has(BankBonus) {
		damage++
	}
	s.hurt(p, damage, &p.Last.Hit)
}
