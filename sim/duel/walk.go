package duel

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// perTick turns a velocity into one tick's move.
func perTick(vel fixed.Vec) fixed.Vec { return fixed.Vec{X: vel.X / second, Y: vel.Y / second} }

// walk moves a player by a tick of its velocity, on x and then on y.
func (s *State) walk(p *Player, move sim.Direction) {
	stoppedX, stoppedY := s.slide(&p.Pos, s.Rules.HalfWidth, perTick(p.Vel))
	if stoppedX {
		p.Vel.X = 0
	}
	if stoppedY {
		p.Vel.Y = 0
	}
	switch {
	case stoppedX && move.X != 0 && move.Y == 0:
		s.roundCorner(p, move, fixed.Vec{Y: 1})
	case stoppedY && move.Y != 0 && move.X == 0:
		s.roundCorner(p, move, fixed.Vec{X: 1})
	}
}

// roundCorner eases sideways a player who walks straight into a wall and
// overlaps its end by no more than CornerSlack. The sideways axis is 1 in side.
func (s *State) roundCorner(p *Player, move sim.Direction, side fixed.Vec) {
	half, stride := s.Rules.HalfWidth, s.Rules.Speed/second
	ahead := p.Pos.Add(move.Times(stride))
	if !s.InWall(ahead, half) {
		return // the wall that stopped the player is behind it
	}
	sideways := func(by fixed.Num) fixed.Vec { return fixed.Vec{X: side.X * by, Y: side.Y * by} }
	fromCorner := p.Pos.Add(s.extent())
	across := fromCorner.X*side.X + fromCorner.Y*side.Y

	// These two shifts bring the player's trailing edge to a cell's boundary.
	for _, shift := range [...]fixed.Num{(half - across).Frac(), -(half + across).Frac()} {
		if shift.Abs() <= fixed.Num(s.Rules.CornerSlack) && !s.InWall(ahead.Add(sideways(shift)), half) {
			s.slide(&p.Pos, half, sideways(min(max(shift, -stride), stride)))
			return
		}
	}
}

// pushApart separates overlapping players along the axis that needs less. Each
// gives half of the way, and then whoever has room gives what a wall denied.
func (s *State) pushApart() {
	a, b, half := &s.Players[0].Pos, &s.Players[1].Pos, s.Rules.HalfWidth
	gap := b.Sub(*a)
	if span(gap) >= 2*half {
		return
	}
	// Players on the very same spot part by seat, which a mirror also swaps.
	way := fixed.Vec{X: 1}
	switch {
	case gap.Y.Abs() > gap.X.Abs():
		way = fixed.Vec{Y: fixed.Num(gap.Y.Sign())}
	case gap.X < 0:
		way = fixed.Vec{X: -1}
	}
	for _, shares := range [...]fixed.Num{2, 1} {
		overlap := max(2*half-span(b.Sub(*a)), 0)
		push := (overlap + shares - 1) / shares
		s.slide(a, half, fixed.Vec{X: -way.X * push, Y: -way.Y * push})
		s.slide(b, half, fixed.Vec{X: way.X * push, Y: way.Y * push})
	}
}

// span is the distance that squares go by: the longer side of a gap. Two
// overlap if it is less than the sum of their half-widths.
func span(gap fixed.Vec) fixed.Num { return max(gap.X.Abs(), gap.Y.Abs()) }
