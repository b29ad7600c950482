// Package ui is the game's few controls, in immediate mode: a screen is a
// function that draws them in order and hears at once what was done to each.
// Keyboard, gamepad, mouse and touch all work every control. The package must
// never know what a control is for.
package ui

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A UI is a canvas and one input. A screen runs once for each input, so however
// slow the frames, no two presses are merged or swapped.
type UI struct {
	draw.Canvas
	Input Input
	Now   time.Time

	// Device is what the player used last, which decides what hints say.
	Device Device

	// Typing is the text field that had the focus in this pass, if one had.
	Typing *device.TextField
	// DisplayEdits says that the display edits and draws that field's text.
	DisplayEdits bool
	// Copied is text that this pass has copied from a field.
	Copied string
	// Sound is what this pass should sound like.
	Sound sound.Clip

	// Aiming says that a click may be meant as a shot. A link then takes one only
	// from a mouse that has dwelt on it.
	Aiming bool

	focus    *Focus
	controls []draw.Rect // drawn so far in this pass
	links    []link      // likewise
	hover    hover
	editor   editor
	keysDown [device.KeyCount]bool
}

// A Device is a way of working the game.
type Device uint8

// The devices.
const (
	Keyboard Device = iota // with a mouse
	Gamepad
	Touchscreen
)

// Focus remembers which of a screen's controls is chosen, counted in the order
// in which they are drawn. Its zero value chooses the first.
type Focus int

// Pass runs a screen once.
func (u *UI) Pass(size image.Point, now time.Time, input Input, screen func()) {
	u.Begin(size, theme.Night)
	u.Input, u.Now = input, now
	u.Typing, u.Copied, u.Sound, u.focus = nil, "", sound.Silence, nil
	u.controls, u.links = u.controls[:0], u.links[:0]
	screen()
	count := len(u.controls)
	if count == 0 {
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
	*u.focus = Cycle(min(*u.focus, Focus(count-1)), step, count)
}

// Controls must come before a pass's first control.
func (u *UI) Controls(focus *Focus) {
	u.focus, u.controls = focus, u.controls[:0]
	if u.Input.FromFight {
		u.Input = Input{}
	}
}

// Focused returns which control has the focus. The latest pass must have had controls.
func (u *UI) Focused() Focus { return *u.focus }

// Took reports whether the input is the given action, and if so uses it up.
func (u *UI) Took(action Action) bool {
	if u.Input.Action != action {
		return false
	}
	u.Input = Input{}
	return true
}

// Moved is [UI.Took] for an action that moves the focus, and sounds like it.
func (u *UI) Moved(action Action) bool {
	moved := u.Took(action)
	if moved {
		u.Sound = sound.MenuMove
	}
	return moved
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
	index := Focus(len(u.controls))
	u.controls = append(u.controls, area)
	if u.Pointing(area) {
		*u.focus, clicked = index, u.Input.Click
	}
	return *u.focus == index, clicked
}

// Pointing reports whether the input is the mouse, moving or clicking in area.
func (u *UI) Pointing(area draw.Rect) bool {
	return u.Input.Pointed && area.Contains(u.Point(u.Input.Pointer))
}
