package ui

import (
	"image"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// An Action is what a key or a button means in a menu.
type Action uint8

// The actions.
const (
	None Action = iota
	Up
	Down
	Left
	Right
	Accept
	Back     // a gamepad's B
	Menu     // Escape, or a gamepad's Start; where there is no menu to open, it goes back
	Again    // a gamepad's Y
	Extra    // a gamepad's X
	Previous // Page Up, [ or a gamepad's left shoulder
	Next     // Page Down, ] or its right shoulder
	Spell    // a click on a field's little keyboard
	Copy
	Cut
	SelectAll
	Paste   // Text holds the clipboard
	Compose // Text holds what an input method has not yet committed
	Edit    // Text holds the whole of a field that the display edits
)

// An Input is one thing that a person did. Its zero value is nothing.
type Input struct {
	Action Action
	Key    device.Key // that went down
	Text   string
	File   *device.File // that the player has brought

	Pointed bool // the mouse moved to Pointer, or it or a finger clicked there
	Pointer image.Point
	Click   bool

	// FromFight says that it came from a control that was steering a player. It never works a menu.
	FromFight bool
}

var keyActions = map[device.Key]Action{
	device.KeyUp: Up, device.KeyDown: Down, device.KeyLeft: Left, device.KeyRight: Right,
	device.KeyTab: Down, device.KeyEnter: Accept, device.KeyPadEnter: Accept, device.KeyEscape: Menu,
	device.KeyPageUp: Previous, device.KeyPageDown: Next,
}

// letterActions let a hand stay on the left of the keyboard, except while typing.
var letterActions = map[device.Key]Action{
	device.KeyW: Up, device.KeyS: Down, device.KeyA: Left, device.KeyD: Right, device.KeySpace: Accept,
	device.KeyLeftBracket: Previous, device.KeyRightBracket: Next,
}

var buttonActions = [device.ButtonCount]Action{
	device.PadUp: Up, device.PadDown: Down, device.PadLeft: Left, device.PadRight: Right,
	device.PadSouth: Accept, device.PadEast: Back, device.PadStart: Menu, device.PadNorth: Again,
	device.PadWest: Extra, device.PadLeftShoulder: Previous, device.PadRightShoulder: Next,
}

var shortcutActions = [...]Action{device.Copy: Copy, device.Cut: Cut, device.SelectAll: SelectAll}

// Read returns what an event means to a screen, which may be nothing.
func (u *UI) Read(event device.Event) Input {
	switch e := event.(type) {
	case device.KeyEvent:
		u.keysDown[e.Key] = e.Down
		return u.readKey(e)
	case device.FocusEvent:
		clear(u.keysDown[:])
	case device.ButtonEvent:
		if e.Down {
			return Input{Action: buttonActions[e.Button]}
		}
	case device.TextEvent:
		return Input{Text: e.Text}
	case device.ComposeEvent:
		return Input{Action: Compose, Text: e.Text}
	case device.EditEvent:
		return Input{Action: Edit, Text: e.Text}
	case device.PasteEvent:
		return Input{Action: Paste, Text: e.Text}
	case device.ShortcutEvent:
		return Input{Action: shortcutActions[e]}
	case device.FileEvent:
		return Input{File: e.File}
	case device.PointerEvent:
		if means := u.point(e.At); e.Click && means != (Input{}) {
			return means
		}
		return Input{Pointed: true, Pointer: e.At, Click: e.Click}
	}
	return Input{}
}

func (u *UI) readKey(e device.KeyEvent) Input {
	action := keyActions[e.Key]
	if action == None && u.Typing == nil {
		action = letterActions[e.Key]
	}
	// A key held since the last screen must not press this one's buttons.
	isDirection := action >= Up && action <= Right
	deletes := e.Key == device.KeyBackspace || e.Key == device.KeyDelete
	mayRepeat := isDirection || deletes && u.Typing != nil
	idleEcho := e.Repeat && !mayRepeat
	if !e.Down || idleEcho {
		return Input{}
	}
	return Input{Action: action, Key: e.Key}
}

// WentBack reports whether the input asks to leave, and if so uses it up.
func (u *UI) WentBack() bool { return u.Took(Back) || u.Took(Menu) }
