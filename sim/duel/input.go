package duel

import (
	"fmt"
	"strings"

	"github.com/backtrack-game/backtrack/sim"
)

// Input is what one player holds down during one tick, and where they aim.
// Zero is nothing at all. Opposite directions cancel and unknown bits are
// ignored, so every value is safe.
//
// The aim follows movement, unless the input is [Input.Aiming] or
// [Input.Locked]. It takes one byte on the wire if it does, and otherwise two.
//
//	| unused (2) | free (1) | aim; or if not free, lock (6) | buttons (3) | moves (4) |
type Input uint16

// The buttons of an [Input].
const (
	Left Input = 1 << iota
	Right
	Down
	Up
	Fire
	Dash
	Backtrack
)

const (
	moves          = Left | Right | Down | Up
	aimShift       = 7
	buttons  Input = 1<<aimShift - 1
	locked   Input = 1 << aimShift
	free     Input = Directions << aimShift
)

// Walk returns the input that moves in direction d.
func Walk(d sim.Direction) Input { return Input(d.Moves()) }

// Move returns the way that the player wants to go.
func (in Input) Move() sim.Direction { return sim.Moves(in & moves).Direction() }

// Aiming returns the same buttons with a free aim, as from a mouse or a stick.
func (in Input) Aiming(aim Aim) Input { return in&buttons | free | Input(aim%Directions)<<aimShift }

// Locked returns the same buttons with the aim kept where it is.
func (in Input) Locked() Input { return in&buttons | locked }

// Aim returns the free aim, if the input has one.
func (in Input) Aim() (aim Aim, ok bool) {
	if in&free == 0 {
		return 0, false
	}
	return Aim(in>>aimShift) % Directions, true
}

func (in Input) isLocked() bool { return in&(free|locked) == locked }

// String returns what is held, such as "left+fire+aim12", or "none".
func (in Input) String() string {
	var held []string
	for i, name := range [...]string{"left", "right", "down", "up", "fire", "dash", "backtrack"} {
		if in>>i&1 != 0 {
			held = append(held, name)
		}
	}
	if aim, ok := in.Aim(); ok {
		held = append(held, fmt.Sprint("aim", aim))
	}
	if in.isLocked() {
		held = append(held, "lock")
	}
	if held == nil {
		return "none"
	}
	return strings.Join(held, "+")
}
