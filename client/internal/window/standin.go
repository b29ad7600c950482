//go:build !cgo || nosdl

package window

import (
	"errors"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// A Window cannot be opened in this build.
type Window struct {
	display
}

// display gives the stand-in the real window's methods, and no field that it lacks.
type display interface {
	device.Display
	Close()
}

// Open says what a build with a window needs.
func Open() (*Window, error) {
	return nil, errors.New("this build has no window: install a C compiler and SDL2's headers " +
		"(apt: libsdl2-dev, dnf: SDL2-devel, pacman or brew: sdl2) and build again with cgo on")
}
