package classic

import (
	"strings"

	"github.com/backtrack-game/backtrack/sim"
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

// Walk returns the input that moves in direction d.
func Walk(d sim.Direction) Input { return Input(d.Moves()) }

// Move returns the way that the player wants to go.
func (in Input) Move() sim.Direction { return sim.Moves(in).Direction() }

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

func directionOf(v fixed.Vec) sim.Direction { return sim.Direction{X: v.X.Sign(), Y: v.Y.Sign()} }
