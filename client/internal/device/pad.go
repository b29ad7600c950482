package device

import "math"

// A Pad is a gamepad's slot, from 0 to MaxPads-1. A pad takes the lowest free
// slot, so one that is unplugged and comes back steers the same player.
type Pad uint8

// MaxPads is how many gamepads are read at once.
const MaxPads = 4

// A Button is a gamepad's button, named for its place and not its label.
type Button uint8

// The buttons that the game uses.
const (
	PadUp Button = iota
	PadDown
	PadLeft
	PadRight
	PadSouth // A on an Xbox pad
	PadEast  // B
	PadWest  // X
	PadNorth // Y
	PadStart
	PadLeftShoulder  // or the left trigger
	PadRightShoulder // or the right trigger
	ButtonCount
)

// Buttons is a set of buttons.
type Buttons uint16

// Has reports whether b is in the set.
func (s Buttons) Has(b Button) bool { return s&(1<<b) != 0 }

// With returns the set with b added.
func (s Buttons) With(b Button) Buttons { return s | 1<<b }

// deadZone is how far a stick must lean to count. Worn sticks rest at up to a
// quarter of their travel.
const deadZone = 0.4

// Stick returns the direction buttons that a stick at (x, y) stands for. Each
// axis runs from -1 to 1, y downward. The eight directions get equal sectors.
func Stick(x, y float64) Buttons {
	lean := math.Hypot(x, y)
	if lean < deadZone {
		return 0
	}
	edge := lean * math.Sin(math.Pi/8)
	var held Buttons
	for button, toward := range [...]float64{PadUp: -y, PadDown: y, PadLeft: -x, PadRight: x} {
		if toward > edge {
			held = held.With(Button(button))
		}
	}
	return held
}

// Aim returns the event for a right stick at (x, y).
func Aim(pad Pad, x, y float64) AimEvent {
	if math.Hypot(x, y) < deadZone {
		return AimEvent{Pad: pad}
	}
	return AimEvent{pad, x, y}
}
