// Package ui is the game's few controls, in immediate mode: a screen is a
// function that draws them in order and hears at once what was done to each.
// Keyboard, gamepad and mouse all work every control. The package must never
// know what a control is for.
package ui

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/client/internal/theme"
)

// A UI is a canvas and one input. A screen runs once for each input, so however
// slow the frames, no two presses are merged or swapped.
type UI struct {
	draw.Canvas
	Input Input
	Now   time.Time

	// Typing says that a text field had the focus in this pass.
	Typing bool
	// Sound is what this pass should sound like.
	Sound sound.Clip

	focus    *Focus
	controls int // drawn so far in this pass
}

// Focus remembers which of a screen's controls is chosen, counted in the order
// in which they are drawn. Its zero value chooses the first.
type Focus int

// Pass runs a screen once.
func (u *UI) Pass(size image.Point, now time.Time, input Input, screen func()) {
	u.Begin(size, theme.Night)
	u.Input, u.Now = input, now
	u.Typing, u.Sound, u.focus, u.controls = false, sound.Silence, nil, 0
	screen()
	if u.controls == 0 {
		return
	}
	step := 0
	switch u.Input.Action {
	case Up:
		step = -1
	case Down:
		step = 1
	}
	if step != 0 {
		u.Sound = sound.MenuMove
	}
	*u.focus = Focus((min(int(*u.focus), u.controls-1) + step + u.controls) % u.controls)
}

// Controls must come before a pass's first control.
func (u *UI) Controls(focus *Focus) { u.focus, u.controls = focus, 0 }

// Took reports whether the input is the given action, and if so uses it up.
func (u *UI) Took(action Action) bool {
	if u.Input.Action != action {
		return false
	}
	u.Input = Input{}
	return true
}

// TookKey reports whether the input is the given key, and if so uses it up.
func (u *UI) TookKey(key device.Key) bool {
	if u.Input.Key != key {
		return false
	}
	u.Input = Input{}
	return true
}

// control enters an area in the order of focus, which the mouse can also move.
func (u *UI) control(area draw.Rect) (focused, clicked bool) {
	index := Focus(u.controls)
	u.controls++
	if u.Pointing(area) {
		*u.focus, clicked = index, u.Input.Click
	}
	return *u.focus == index, clicked
}

// Pointing reports whether the input is the mouse, moving or clicking in area.
func (u *UI) Pointing(area draw.Rect) bool {
	return u.Input.Pointed && area.Contains(u.Point(u.Input.Pointer))
}
