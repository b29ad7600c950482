package duel

import (
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// TicksToDeadly returns how much more of this round's fight a cell is safe for.
// Its warning shows from Rules.WarnTicks, and from zero down it is deadly.
func (s *State) TicksToDeadly(cell maze.Cell) int32 {
	x, y := int(cell.X), int(cell.Y)
	ring := min(x, y, int(s.Maze.Width)-1-x, int(s.Maze.Height)-1-y)
	return s.deadlyAt(max(ring, 1)) - s.Clock
}

// rings is how many there are inside the outer wall.
func (s *State) rings() int { return (int(min(s.Maze.Width, s.Maze.Height)) - 1) / 2 }

// deadlyAt returns the Clock at which a ring turns deadly. They do so at an even pace.
func (s *State) deadlyAt(ring int) int32 {
	first, last := int32(s.Rules.CloseTicks), int32(s.Rules.RoundTicks)
	return first + (last-first)*int32(ring-1)/int32(s.rings()-1)
}

func (s *State) isDeadly(pos fixed.Vec) bool { return s.TicksToDeadly(s.CellAt(pos)) <= 0 }

// closeArena crumbles walls ahead of the deadly rings, and burns what is in them.
func (s *State) closeArena() {
	warnedUntil := s.Clock + int32(s.Rules.WarnTicks)
	if warnedUntil < int32(s.Rules.CloseTicks) {
		return
	}
	for ring := 1; ring <= s.rings(); ring++ {
		if s.deadlyAt(ring) == warnedUntil {
			s.crumble(ring)
		}
	}
	for seat := range s.Players {
		s.burn(&s.Players[seat])
	}
	for i := range s.Bullets {
		if b := &s.Bullets[i]; b.Status == Dropped && s.isDeadly(b.Pos) {
			*b = Bullet{}
		}
	}
	if s.Pickup.Power != NoPower && s.isDeadly(s.Pickup.Pos) {
		s.clearPickup()
	}
}

// crumble clears a ring and the next one in, so that safety is always a step away.
func (s *State) crumble(ring int) {
	s.Crumbled = s.Tick
	for y := range int(s.Maze.Height) {
		s.demolish(y, s.within(ring, y)&^s.within(ring+2, y))
	}
}

// burn hurts a player whose centre is in a deadly ring. The last ring spares
// nobody, whatever their HP, so that a lead cannot be sat on.
func (s *State) burn(p *Player) {
	if s.Clock == int32(s.Rules.RoundTicks) && p.HP > 0 {
		p.Last.Burn = s.Tick
		p.knockOut()
	}
	if s.canBeHurt(p) && s.isDeadly(p.Pos) {
		s.hurt(p, 1, &p.Last.Burn)
	}
}
