// Package device describes keyboards, gamepads, mice and touchscreens in plain Go values,
// so that screens and controls are the same in a window, a browser and a test. It must
// never import SDL or syscall/js.
package device

import "image"

// An Event is something a person or the desktop did. It is one of the types in
// this file.
type Event interface{ event() }

// KeyEvent reports a key going down or up.
type KeyEvent struct {
	Key    Key
	Down   bool
	Repeat bool // the key is being held, and this is the keyboard's echo
}

// TextEvent carries typed characters, as the layout and input method made them.
type TextEvent struct{ Text string }

// ComposeEvent carries what an input method has not yet committed, which is nothing once it has.
type ComposeEvent struct{ Text string }

// EditEvent carries the whole text of a field that the display edits.
type EditEvent struct{ Text string }

// PasteEvent carries the clipboard's text.
type PasteEvent struct{ Text string }

// A ShortcutEvent reports Ctrl or Command with a letter.
type ShortcutEvent uint8

// The shortcuts, but for pasting.
const (
	Copy ShortcutEvent = iota
	Cut
	SelectAll
)

// FileEvent carries a file that the player has picked, or dropped on the display.
type FileEvent struct{ *File }

// A File comes from outside the game, so neither its name nor its content can be trusted.
type File struct {
	Name    string
	Content []byte
}

// ButtonEvent reports a gamepad's button going down or up. A stick pushed far
// enough counts as the matching direction button.
type ButtonEvent struct {
	Pad    Pad
	Button Button
	Down   bool
}

// PadEvent reports a gamepad being plugged in or out.
type PadEvent struct {
	Pad     Pad
	Plugged bool
}

// PointerEvent reports the mouse moving or clicking, in pixels.
type PointerEvent struct {
	At    image.Point
	Click bool
}

// MouseEvent reports a mouse button going down or up. The left one going down is a [PointerEvent] too.
type MouseEvent struct {
	Button MouseButton
	Down   bool
}

// A MouseButton is one of a mouse's buttons.
type MouseButton uint8

// The mouse's buttons. One under the thumb counts as the middle.
const (
	MouseLeft MouseButton = iota
	MouseRight
	MouseMiddle
	MouseButtonCount
)

// TouchEvent reports one finger on a touchscreen, in pixels.
type TouchEvent struct {
	Finger int // the same from when it lands until it leaves
	Phase  TouchPhase
	At     image.Point
}

// A TouchPhase is what a finger has done.
type TouchPhase uint8

// The phases.
const (
	// TouchCancelled is a finger that the system has taken for itself. A phone or a tablet
	// begins with one, to say how it is worked.
	TouchCancelled TouchPhase = iota
	TouchDown
	TouchMoved
	TouchUp
)

// AimEvent reports where a gamepad's right stick leans. Each axis runs from -1
// to 1, y downward, and both are zero while it rests.
type AimEvent struct {
	Pad  Pad
	X, Y float64
}

// FocusEvent reports the window gaining or losing the keyboard.
type FocusEvent struct{ Focused bool }

// VisibilityEvent reports the window being minimised, or needing to be drawn again.
type VisibilityEvent struct{ Visible bool }

// FullscreenEvent reports the display filling the monitor, or ceasing to, by its own controls.
type FullscreenEvent struct{ On bool }

// ProblemEvent reports a device that cannot be used, and what to do about it.
type ProblemEvent struct{ Err error }

// QuitEvent reports the window's close button.
type QuitEvent struct{}

func (KeyEvent) event()        {}
func (TextEvent) event()       {}
func (PasteEvent) event()      {}
func (ComposeEvent) event()    {}
func (EditEvent) event()       {}
func (ShortcutEvent) event()   {}
func (FileEvent) event()       {}
func (TouchEvent) event()      {}
func (FullscreenEvent) event() {}
func (ButtonEvent) event()     {}
func (PadEvent) event()        {}
func (PointerEvent) event()    {}
func (MouseEvent) event()      {}
func (AimEvent) event()        {}
func (FocusEvent) event()      {}
func (VisibilityEvent) event() {}
func (ProblemEvent) event()    {}
func (QuitEvent) event()       {}
