//go:build cgo && linux && !nosdl && !static

// Package virtualpad plugs a pretend gamepad into SDL, for the window's tests,
// which may not use cgo themselves. The game must never import it: it needs a
// newer SDL than the game does.
package virtualpad

/*
#cgo pkg-config: sdl2
#include <SDL.h>

#if SDL_VERSION_ATLEAST(2, 0, 14)
static SDL_Joystick *plug(SDL_JoystickType kind) {
	int index = SDL_JoystickAttachVirtual(kind, SDL_CONTROLLER_AXIS_MAX, 15, 0);
	return index < 0 ? NULL : SDL_JoystickOpen(index);
}
static void lean(SDL_Joystick *pad, int axis, Sint16 x) { SDL_JoystickSetVirtualAxis(pad, axis, x); }
static void unplug(SDL_Joystick *pad) {
	for (int index = 0; index < SDL_NumJoysticks(); index++)
		if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(pad)) SDL_JoystickDetachVirtual(index);
	SDL_JoystickClose(pad);
}
#else
static SDL_Joystick *plug(SDL_JoystickType kind) { return NULL; }
static void lean(SDL_Joystick *pad, int axis, Sint16 x) {}
static void unplug(SDL_Joystick *pad) {}
#endif
*/
import "C"

// A Pad is a pretend gamepad.
type Pad struct{ joystick *C.SDL_Joystick }

// Plug plugs one in, if this SDL can.
func Plug() (Pad, bool) { return plug(C.SDL_JOYSTICK_TYPE_GAMECONTROLLER) }

// PlugUnknown plugs in one for which SDL has no mapping.
func PlugUnknown() (Pad, bool) { return plug(C.SDL_JOYSTICK_TYPE_UNKNOWN) }

func plug(kind C.SDL_JoystickType) (Pad, bool) {
	pad := Pad{C.plug(kind)}
	return pad, pad.joystick != nil
}

// Lean pushes the left stick sideways.
func (p Pad) Lean(x int16) { C.lean(p.joystick, C.SDL_CONTROLLER_AXIS_LEFTX, C.Sint16(x)) }

// Aim pushes the right stick up or down.
func (p Pad) Aim(y int16) { C.lean(p.joystick, C.SDL_CONTROLLER_AXIS_RIGHTY, C.Sint16(y)) }

// Unplug pulls the pad out.
func (p Pad) Unplug() { C.unplug(p.joystick) }
