package sim

import "github.com/backtrack-game/backtrack/sim/fixed"

// Direction is one of the eight compass points, or none. X and Y are each -1, 0
// or 1, and Y points up.
type Direction struct{ X, Y int8 }

// Moves is the movement keys that a player holds. They are the lowest four bits
// of an input, in either set of rules.
type Moves uint8

const (
	left Moves = 1 << iota
	right
	down
	up
)

// Direction returns the way that the keys point. Opposite ones cancel, and higher bits are ignored.
func (m Moves) Direction() Direction {
	held := func(key Moves) int8 { return int8(m / key & 1) }
	return Direction{held(right) - held(left), held(up) - held(down)}
}

// Moves returns the keys that point in direction d.
func (d Direction) Moves() Moves {
	var m Moves
	if d.X < 0 {
		m = left
	} else if d.X > 0 {
		m = right
	}
	if d.Y < 0 {
		m |= down
	} else if d.Y > 0 {
		m |= up
	}
	return m
}

// diagonal is 1/√2, rounded down so that a diagonal is never the faster way.
const diagonal fixed.Num = 46340

// Times returns the vector of the given length that points in direction d.
func (d Direction) Times(length fixed.Num) fixed.Vec {
	if d.X != 0 && d.Y != 0 {
		length = length.Mul(diagonal)
	}
	return fixed.Vec{X: fixed.Num(d.X) * length, Y: fixed.Num(d.Y) * length}
}
