//go:build cgo && linux && !nosdl && !static

package window

import (
	"math"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/window/internal/virtualpad"
)

func TestAPadUnpluggedWithItsStickHeldWorksAgainWhenItReturns(t *testing.T) {
	t.Setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
	w := openInvisible(t)
	w.Events(0)
	slot := device.Pad(slices.Index(w.pads[:], nil))
	want := func(event device.Event) {
		t.Helper()
		if got := w.Events(0); !slices.Contains(got, event) {
			t.Fatalf("got %+v, want %+v", got, event)
		}
	}
	for range 2 {
		pad, ok := virtualpad.Plug()
		if !ok {
			t.Skip("virtual gamepads need SDL 2.0.14")
		}
		want(device.PadEvent{Pad: slot, Plugged: true})
		pad.Lean(math.MaxInt16)
		want(device.ButtonEvent{Pad: slot, Button: device.PadRight, Down: true})
		pad.Unplug()
		want(device.PadEvent{Pad: slot})
	}
}
