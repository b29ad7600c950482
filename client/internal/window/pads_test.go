//go:build cgo && linux && !nosdl && !static

package window

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/window/virtualpad"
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
		pad.Aim(-math.MaxInt16)
		want(device.AimEvent{Pad: slot, Y: -1})
		pad.Unplug()
		want(device.PadEvent{Pad: slot})
	}
}

func TestAnUnknownPadIsNamedAndWorksByTheUsersMapping(t *testing.T) {
	t.Setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
	w := openInvisible(t)
	w.Events(0)
	slot := device.Pad(slices.Index(w.pads[:], nil))
	pad, ok := virtualpad.PlugUnknown()
	if !ok {
		t.Skip("virtual gamepads need SDL 2.0.14")
	}
	index := sdl.NumJoysticks() - 1
	name, guid := sdl.JoystickNameForIndex(index), deviceID(index)
	if said := fmt.Sprint(w.Events(0)); !strings.Contains(said, name) || !strings.Contains(said, mappingsName) {
		t.Errorf("got %s", said)
	}
	pad.Unplug()

	// This mapping turns the stick on its side, and the one for another system must not undo that.
	path := filepath.Join(t.TempDir(), mappingsName)
	mappings := "\ufeff# mine\r\n" + guid + ",Mine,lefty:a0,\r\noops\r\n" + guid + ",Mine,leftx:a0,platform:Windows,\r\n"
	if err := os.WriteFile(path, []byte(mappings), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := loadMappings(path); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("got %v", err)
	}
	pad, _ = virtualpad.PlugUnknown()
	w.Events(0)
	pad.Lean(math.MaxInt16)
	if got := w.Events(0); !slices.Contains(got, device.Event(device.ButtonEvent{Pad: slot, Button: device.PadDown, Down: true})) {
		t.Errorf("got %+v", got)
	}
}

func TestNewerPadsHaveEveryControlThatTheGameUses(t *testing.T) {
	for _, c := range []struct {
		model        padModel
		system, fire string
	}{
		{padModel{0x054c, 0x0ce6, 0x8111}, "linux", "a:b0"},
		{padModel{0x054c, 0x0ce6, 0x0111}, "linux", "a:b1"},
		{padModel{0x054c, 0x0ce6, 0}, "windows", "a:b1"},
		{padModel{0x045e, 0x0b12, 0x0509}, "linux", "righttrigger:a5"},
		{padModel{0x045e, 0x0b13, 0x0523}, "linux", "righttrigger:a4"},
	} {
		layout, known := c.model.layout(c.system)
		if !known || !slices.Contains(strings.Split(layout, ","), c.fire) {
			t.Errorf("%x on %s: %q", c.model, c.system, layout)
		}
		for axis := range 6 { // two sticks and two triggers
			if strings.Count(layout, fmt.Sprintf(":a%d,", axis)) != 1 {
				t.Errorf("%x on %s does not use axis %d once: %q", c.model, c.system, axis, layout)
			}
		}
		for button := range padButtons {
			if name := sdl.GameControllerGetStringForButton(sdl.GameControllerButton(button)); !strings.Contains(layout, ","+name+":") {
				t.Errorf("%x on %s has no %s", c.model, c.system, name)
			}
		}
	}
}
