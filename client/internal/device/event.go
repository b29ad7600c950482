// Package device describes keyboards, gamepads and mice in plain Go values, so
// that screens and controls can be tested without a window. It must never
// import SDL.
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

// PasteEvent reports the paste shortcut.
type PasteEvent struct{}

// CopyEvent reports the copy shortcut.
type CopyEvent struct{}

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

// ProblemEvent reports a device that cannot be used, and what to do about it.
type ProblemEvent struct{ Err error }

// QuitEvent reports the window's close button.
type QuitEvent struct{}

func (KeyEvent) event()        {}
func (TextEvent) event()       {}
func (PasteEvent) event()      {}
func (CopyEvent) event()       {}
func (ButtonEvent) event()     {}
func (PadEvent) event()        {}
func (PointerEvent) event()    {}
func (MouseEvent) event()      {}
func (AimEvent) event()        {}
func (FocusEvent) event()      {}
func (VisibilityEvent) event() {}
func (ProblemEvent) event()    {}
func (QuitEvent) event()       {}
