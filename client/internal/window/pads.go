//go:build cgo && !nosdl

package window

import (
	"math"
	"slices"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// pads are the gamepads that are plugged in, by slot.
type pads [device.MaxPads]*pad

type pad struct {
	controller *sdl.GameController
	id         sdl.JoystickID
	buttons    [sdl.CONTROLLER_BUTTON_MAX]bool
	axes       [sdl.CONTROLLER_AXIS_MAX]float64 // -1 to 1
	reported   device.PadState
}

var padButtons = map[int]device.Button{
	sdl.CONTROLLER_BUTTON_DPAD_UP:       device.PadUp,
	sdl.CONTROLLER_BUTTON_DPAD_DOWN:     device.PadDown,
	sdl.CONTROLLER_BUTTON_DPAD_LEFT:     device.PadLeft,
	sdl.CONTROLLER_BUTTON_DPAD_RIGHT:    device.PadRight,
	sdl.CONTROLLER_BUTTON_A:             device.PadSouth,
	sdl.CONTROLLER_BUTTON_B:             device.PadEast,
	sdl.CONTROLLER_BUTTON_X:             device.PadWest,
	sdl.CONTROLLER_BUTTON_Y:             device.PadNorth,
	sdl.CONTROLLER_BUTTON_START:         device.PadStart,
	sdl.CONTROLLER_BUTTON_LEFTSHOULDER:  device.PadLeftShoulder,
	sdl.CONTROLLER_BUTTON_RIGHTSHOULDER: device.PadRightShoulder,
}

// translate emits what a gamepad event means, and ignores any other event.
func (p *pads) translate(event sdl.Event, emit func(device.Event)) {
	switch e := event.(type) {
	case *sdl.JoyDeviceAddedEvent: // unlike a controller's, this comes for a pad that SDL does not know
		p.plug(int(e.Which), emit)
	case *sdl.JoyDeviceRemovedEvent:
		p.unplug(e.Which, emit)
	case *sdl.ControllerButtonEvent:
		if slot := p.slot(e.Which); slot >= 0 && e.Button < sdl.CONTROLLER_BUTTON_MAX {
			p[slot].buttons[e.Button] = e.State == sdl.PRESSED
			p[slot].report(device.Pad(slot), emit)
		}
	case *sdl.ControllerAxisEvent:
		if slot := p.slot(e.Which); slot >= 0 && e.Axis < sdl.CONTROLLER_AXIS_MAX {
			p[slot].axes[e.Axis] = float64(e.Value) / math.MaxInt16
			p[slot].report(device.Pad(slot), emit)
		}
	}
}

// slot returns where a pad is, or -1.
func (p *pads) slot(id sdl.JoystickID) int {
	return slices.IndexFunc(p[:], func(pad *pad) bool { return pad != nil && pad.id == id })
}

func (p *pads) plug(index int, emit func(device.Event)) {
	free, id := slices.Index(p[:], nil), sdl.JoystickGetDeviceInstanceID(index)
	if gone := id < 0; gone || free < 0 || p.slot(id) >= 0 {
		return
	}
	if err := recognisePad(index); err != nil {
		emit(device.ProblemEvent{Err: err})
		return
	}
	if controller := sdl.GameControllerOpen(index); controller != nil {
		p[free] = &pad{controller: controller, id: id}
		emit(device.PadEvent{Pad: device.Pad(free), Plugged: true})
	}
}

func (p *pads) unplug(id sdl.JoystickID, emit func(device.Event)) {
	if slot := p.slot(id); slot >= 0 {
		p[slot].controller.Close()
		p[slot] = nil
		emit(device.PadEvent{Pad: device.Pad(slot)})
	}
}

func (p *pads) close() {
	for _, pad := range p {
		if pad != nil {
			pad.controller.Close()
		}
	}
	*p = pads{}
}

// report emits all that has changed.
func (p *pad) report(slot device.Pad, emit func(device.Event)) {
	now := device.PadState{
		LeftX: p.axes[sdl.CONTROLLER_AXIS_LEFTX], LeftY: p.axes[sdl.CONTROLLER_AXIS_LEFTY],
		RightX: p.axes[sdl.CONTROLLER_AXIS_RIGHTX], RightY: p.axes[sdl.CONTROLLER_AXIS_RIGHTY],
		LeftTrigger: p.axes[sdl.CONTROLLER_AXIS_TRIGGERLEFT], RightTrigger: p.axes[sdl.CONTROLLER_AXIS_TRIGGERRIGHT],
	}
	for raw, button := range padButtons {
		if p.buttons[raw] {
			now.Pressed = now.Pressed.With(button)
		}
	}
	p.reported.Become(now, slot, emit)
}
