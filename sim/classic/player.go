package classic

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// stepPlayer runs the stages in which a player cannot affect the other:
// hitstun, movement, walls, aim, cooldown and firing.
func (s *State) stepPlayer(seat uint8, in Input) {
	p, rules := &s.Players[seat], &s.Rules
	move := in.Move()
	switch {
	case p.HP <= 0:
		p.Action, in, move = KnockedOut, 0, sim.Direction{}
	case p.Timer > 0:
		p.Action, in, move = Stunned, 0, sim.Direction{}
	case move != sim.Direction{}:
		p.Action = Moving
	default:
		p.Action = Idle
	}
	countDown(&p.Timer)
	countDown(&p.Immunity)

	target := move.Times(rules.Speed)
	p.Vel = fixed.Vec{X: rules.ease(p.Vel.X, target.X), Y: rules.ease(p.Vel.Y, target.Y)}
	s.walk(p, move)

	if p.Action == Moving && in&Lock == 0 {
		p.Aim = move
	}
	countDown(&p.Cooldown)
	if in&Fire != 0 && p.Cooldown == 0 {
		s.fire(seat)
	}
}

func countDown(timer *uint16) {
	if *timer > 0 {
		*timer--
	}
}

// ease returns one axis of a velocity, a tick closer to its target.
func (r *Rules) ease(speed, target fixed.Num) fixed.Num {
	speed += (target - speed).Mul(r.Friction) / sim.TicksPerSecond
	if target == 0 && speed.Abs() < r.RestSpeed {
		return 0
	}
	return speed
}

// walk moves a player by a tick of its velocity, on x and then on y.
func (s *State) walk(p *Player, move sim.Direction) {
	half := s.Rules.HalfWidth
	if !s.slideX(&p.Pos, half, p.Vel.X/sim.TicksPerSecond) {
		p.Vel.X = 0
		if move.X != 0 && move.Y == 0 {
			s.roundCorner(p, move)
		}
	}
	if !s.slideY(&p.Pos, half, p.Vel.Y/sim.TicksPerSecond) {
		p.Vel.Y = 0
		if move.Y != 0 && move.X == 0 {
			s.roundCorner(p, move)
		}
	}
}

// roundCorner eases sideways a player who walks straight into a wall and
// overlaps its end by no more than CornerSlack.
func (s *State) roundCorner(p *Player, move sim.Direction) {
	half, stride := s.Rules.HalfWidth, s.Rules.Speed/sim.TicksPerSecond
	ahead := p.Pos.Add(move.Times(stride))
	if !s.InWall(ahead, half) {
		return // the wall that stopped the player is behind it
	}
	inCell := p.Pos.Add(s.extent())
	across := inCell.X
	if move.X != 0 {
		across = inCell.Y
	}
	// These two shifts bring the player's trailing edge to a cell's boundary.
	for _, shift := range [...]fixed.Num{(half - across).Frac(), -(half + across).Frac()} {
		if shift.Abs() > s.Rules.CornerSlack {
			continue
		}
		nudge := min(max(shift, -stride), stride)
		if move.X != 0 && !s.InWall(ahead.Add(fixed.Vec{Y: shift}), half) {
			s.slideY(&p.Pos, half, nudge)
			return
		}
		if move.Y != 0 && !s.InWall(ahead.Add(fixed.Vec{X: shift}), half) {
			s.slideX(&p.Pos, half, nudge)
			return
		}
	}
}

// pushApart separates overlapping players along the axis that needs less. Each
// gives half of the way, and then whoever has room gives what a wall denied.
func (s *State) pushApart() {
	a, b, half := &s.Players[0].Pos, &s.Players[1].Pos, s.Rules.HalfWidth
	if !touching(*a, *b, 2*half) {
		return
	}
	slide, from, to := s.slideX, &a.X, &b.X
	if (b.Y - a.Y).Abs() > (b.X - a.X).Abs() {
		slide, from, to = s.slideY, &a.Y, &b.Y
	}
	// Players on the very same spot part by seat, which a mirror also swaps.
	way := fixed.Num(1)
	if *to < *from {
		way = -1
	}
	for _, shares := range [...]fixed.Num{2, 1} {
		overlap := max(2*half-(*to-*from).Abs(), 0)
		push := (overlap + shares - 1) / shares * way
		slide(a, half, -push)
		slide(b, half, push)
	}
}

// touching reports whether two squares overlap, given the sum of their half-widths.
func touching(a, b fixed.Vec, reach fixed.Num) bool {
	return (a.X-b.X).Abs() < reach && (a.Y-b.Y).Abs() < reach
}
