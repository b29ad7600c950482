package sim

import (
	"strings"

	"github.com/backtrack-game/backtrack/sim/fixed"
)

// Input is what one player holds down during one tick. Zero is nothing at all.
// Opposite directions cancel and unknown bits are ignored, so every value is safe.
type Input uint8

// The bits of an [Input].
const (
	Left Input = 1 << iota
	Right
	Down
	Up
	Fire
	// Lock keeps the aim where it is while the player moves.
	Lock
)

// Move returns the way that the player wants to go.
func (in Input) Move() Direction {
	bit := func(b Input) int8 { return int8(in / b & 1) }
	return Direction{bit(Right) - bit(Left), bit(Up) - bit(Down)}
}

// String returns the held bits, such as "left+fire", or "none".
func (in Input) String() string {
	var held []string
	for i, name := range [...]string{"left", "right", "down", "up", "fire", "lock", "bit6", "bit7"} {
		if in>>i&1 != 0 {
			held = append(held, name)
		}
	}
	if held == nil {
		return "none"
	}
	return strings.Join(held, "+")
}

// Direction is one of the eight compass points, or none. X and Y are each -1, 0
// or 1, and Y points up.
type Direction struct{ X, Y int8 }

// Input returns the input that moves in direction d.
func (d Direction) Input() Input {
	var in Input
	if d.X < 0 {
		in = Left
	} else if d.X > 0 {
		in = Right
	}
	if d.Y < 0 {
		in |= Down
	} else if d.Y > 0 {
		in |= Up
	}
	return in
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

func directionOf(v fixed.Vec) Direction { return Direction{v.X.Sign(), v.Y.Sign()} }
