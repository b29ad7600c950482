package classic

import "github.com/backtrack-game/backtrack/sim/fixed"

// InWall reports whether a square overlaps a wall; to touch one is not to
// overlap it. The square's centre must be within the maze and its half-width at
// most half a cell, so that its corners find every cell that it covers.
func (s *State) InWall(centre fixed.Vec, half fixed.Num) bool {
	const mask = len(s.Grid.Rows) - 1
	corner := s.extent()
	x, y := corner.X+centre.X, corner.Y-centre.Y
	rows := s.Grid.Rows[(y-half).Floor()&mask] | s.Grid.Rows[(y+half-1).Floor()&mask]
	return (rows>>((x-half).Floor()&mask)|rows>>((x+half-1).Floor()&mask))&1 != 0
}

// slideX moves a square along x by less than a cell, and reports whether it went
// all the way. If not, it ends flush with the wall that stopped it.
func (s *State) slideX(pos *fixed.Vec, half, by fixed.Num) bool {
	pos.X += by
	if !s.InWall(*pos, half) {
		return true
	}
	pos.X -= intrusion(pos.X+s.extent().X, half, by)
	return false
}

// slideY is slideX along y.
func (s *State) slideY(pos *fixed.Vec, half, by fixed.Num) bool {
	pos.Y += by
	if !s.InWall(*pos, half) {
		return true
	}
	pos.Y -= intrusion(pos.Y+s.extent().Y, half, by)
	return false
}

// intrusion returns how far the leading edge of a square that has just moved is
// past a cell's boundary, with the sign of the move. The centre is measured from
// any such boundary.
func intrusion(centre, half, moved fixed.Num) fixed.Num {
	if moved > 0 {
		return (half + centre).Frac()
	}
	return -(half - centre).Frac()
}
