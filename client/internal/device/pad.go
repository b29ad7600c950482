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

// aimEvent returns the event for a right stick at (x, y).
func aimEvent(pad Pad, x, y float64) AimEvent {
	if math.Hypot(x, y) < deadZone {
		return AimEvent{Pad: pad}
	}
	return AimEvent{pad, x, y}
}

// A PadState is all that a gamepad says of itself at one moment.
type PadState struct {
	Pressed Buttons
	// Each axis of a stick runs from -1 to 1, y downward, and a trigger from 0 to 1.
	LeftX, LeftY, RightX, RightY float64
	LeftTrigger, RightTrigger    float64
}

// triggerPull is how far a trigger must travel to count as its shoulder button.
const triggerPull = 0.3

// held counts the left stick and the triggers as buttons.
func (s PadState) held() Buttons {
	held := s.Pressed | Stick(s.LeftX, s.LeftY)
	if s.LeftTrigger > triggerPull {
		held = held.With(PadLeftShoulder)
	}
	if s.RightTrigger > triggerPull {
		held = held.With(PadRightShoulder)
	}
	return held
}

// Become takes a pad's next state, and emits all that has changed.
func (s *PadState) Become(next PadState, pad Pad, emit func(Event)) {
	before, now := s.held(), next.held()
	for button := range ButtonCount {
		if now.Has(button) != before.Has(button) {
			emit(ButtonEvent{Pad: pad, Button: button, Down: now.Has(button)})
		}
	}
	if aim := aimEvent(pad, next.RightX, next.RightY); aim != aimEvent(pad, s.RightX, s.RightY) {
		emit(aim)
	}
	*s = next
}
