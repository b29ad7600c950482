package maze

import "math/bits"

// Layout is a maze in which some walls can be shot away. Its Grid counts them
// as walls, so it is a maze in its own right for rules that break nothing.
type Layout struct {
	Grid
	// Breakable marks walls of the Grid, bit for bit as its Rows do.
	Breakable [MaxSide + 1]uint32
}

// Breaks reports whether the cell in column x of row y is a breakable wall.
func (l *Layout) Breaks(x, y int) bool {
	inside := x >= 0 && y >= 0 && x < MaxSide && y < MaxSide
	return inside && l.Breakable[y]>>x&1 != 0
}

// Validate is [Grid.Validate], and also that only inner walls are breakable.
func (l *Layout) Validate() error {
	if err := l.Grid.Validate(); err != nil {
		return err
	}
	for y, marks := range l.Breakable {
		if stray := marks &^ l.Rows[y]; stray != 0 {
			return faultAt(bits.TrailingZeros32(stray), y, "only a wall can be breakable")
		}
		if y > 0 && y < int(l.Height)-1 {
			marks &= 1 | 1<<(l.Width-1)
		}
		if marks != 0 {
			return faultAt(bits.TrailingZeros32(marks), y, "the outer wall cannot be breakable; close it with #")
		}
	}
	return nil
}
