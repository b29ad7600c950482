package model

import (
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// An Intent is what a player wants of one tick. Its zero value is nothing at
// all, and rules ignore any part that they have no use for.
type Intent struct {
	Buttons Buttons
	Aiming  Aiming
	Target  fixed.Vec
	// Unsettled says that one key of a diagonal has just been let go, and the other may follow.
	Unsettled bool
}

// Buttons is a set of the things that a player can hold down.
type Buttons uint8

// The buttons.
const (
	Left Buttons = 1 << iota
	Right
	Down
	Up
	Fire
	Lock // keeps the aim where it is
	Dash
	Backtrack
)

// Aiming says what an intent's Target is.
type Aiming uint8

// The ways to aim.
const (
	ByMoving Aiming = iota // there is no target
	Along                  // a direction, as from a stick
	AtPlace                // a place in the world, as from a mouse
)

// pressed returns an input if any of some buttons is held, and otherwise none.
func pressed[I ~uint8 | ~uint16](held, button Buttons, input I) I {
	if held&button == 0 {
		return 0
	}
	return input
}

// walk returns the way that the held buttons lead, as both sets of rules take it.
func (b Buttons) walk() classic.Input {
	return pressed(b, Left, classic.Left) | pressed(b, Right, classic.Right) | pressed(b, Down, classic.Down) | pressed(b, Up, classic.Up)
}

// A Pilot steers a player under any rules.
type Pilot interface {
	// Input is called on the match's goroutine, exactly once for each tick that
	// takes input. It must not wait, change the state or keep it.
	Input(newest *modes.State, seat int) modes.Input
}

// Steering is the pilot who does what a function intends.
type Steering func() Intent
