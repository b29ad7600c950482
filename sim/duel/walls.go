package duel

import (
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// cells is a set of cells, bit for bit as a maze's Rows are.
type cells = [maze.MaxSide + 1]uint32

// Centre returns the position of the middle of a cell.
func (s *State) Centre(cell maze.Cell) fixed.Vec {
	fromTopLeft := fixed.Vec{X: fixed.FromInt(int(cell.X)) + fixed.One/2, Y: fixed.FromInt(int(cell.Y)) + fixed.One/2}
	corner := s.extent()
	return fixed.Vec{X: fromTopLeft.X - corner.X, Y: corner.Y - fromTopLeft.Y}
}

// CellAt returns the cell that holds a position within the maze. A position on
// the edge between two is in the one nearer the centre.
func (s *State) CellAt(pos fixed.Vec) maze.Cell {
	corner := s.extent()
	x, y := corner.X+pos.X-fixed.Num(pos.X.Sign()), corner.Y-pos.Y+fixed.Num(pos.Y.Sign())
	return maze.Cell{X: int8(x.Floor()), Y: int8(y.Floor())}
}

// extent is the position of the maze's top right corner.
func (s *State) extent() fixed.Vec {
	return fixed.Vec{X: fixed.Num(s.Maze.Width) * (fixed.One / 2), Y: fixed.Num(s.Maze.Height) * (fixed.One / 2)}
}

// patch is the one, two or four cells that a square overlaps.
type patch struct {
	columns     uint32 // a bit for each
	top, bottom int
}

// cover returns the cells that a square overlaps; to touch one is not to overlap it.
func (s *State) cover(centre fixed.Vec, half fixed.Num) patch {
	corner := s.extent()
	x, y := corner.X+centre.X, corner.Y-centre.Y
	return patch{1<<index(x-half) | 1<<index(x+half-1), index(y - half), index(y + half - 1)}
}

// index returns the row or column at a distance from the maze's edge. The mask spares a check of bounds.
func index(distance fixed.Num) int { return distance.Floor() & maze.MaxSide }

// InWall reports whether a square overlaps a wall. Its centre must be within
// the maze, and its half-width above zero and at most half a cell.
func (s *State) InWall(centre fixed.Vec, half fixed.Num) bool {
	corner := s.extent()
	x, y := corner.X+centre.X, corner.Y-centre.Y
	rows := s.Maze.Rows[index(y-half)] | s.Maze.Rows[index(y+half-1)]
	return (rows>>index(x-half)|rows>>index(x+half-1))&1 != 0
}

// slide moves a square by less than a cell, on x and then on y, and reports on
// which of them a wall stopped it. It then ends flush with that wall.
func (s *State) slide(pos *fixed.Vec, half fixed.Num, by fixed.Vec) (stoppedX, stoppedY bool) {
	if s.allOpen(*pos, half, by) {
		*pos = pos.Add(by)
		return false, false
	}
	corner := s.extent()
	pos.X += by.X
	if stoppedX = s.InWall(*pos, half); stoppedX {
		pos.X -= intrusion(pos.X+corner.X, half, by.X)
	}
	pos.Y += by.Y
	if stoppedY = s.InWall(*pos, half); stoppedY {
		pos.Y -= intrusion(pos.Y+corner.Y, half, by.Y)
	}
	return stoppedX, stoppedY
}

// allOpen is a quick look at one square around a whole move. Most moves are in
// the open, where that saves trying each axis.
func (s *State) allOpen(pos fixed.Vec, half fixed.Num, by fixed.Vec) bool {
	around := half + span(by)/2 + 1
	return around <= fixed.One/2 && !s.InWall(pos.Add(fixed.Vec{X: by.X / 2, Y: by.Y / 2}), around)
}

// intrusion returns how far the leading edge of a square that has just moved is
// past a cell's boundary, with the sign of the move. The centre is measured from
// any such boundary.
func intrusion(centre, half, moved fixed.Num) fixed.Num {
	way := fixed.Num(moved.Sign())
	return way * (half + way*centre).Frac()
}

// within returns the cells of row y that are in a ring or further in. The outer
// wall is ring 0.
func (s *State) within(ring, y int) uint32 {
	width, height := int(s.Maze.Width), int(s.Maze.Height)
	if y < ring || y >= height-ring || 2*ring >= width {
		return 0
	}
	return (1<<(width-2*ring) - 1) << ring
}

// demolish turns walls into floor.
func (s *State) demolish(y int, walls uint32) {
	s.Maze.Rows[y] &^= walls
	s.Maze.Breakable[y] &^= walls
}
