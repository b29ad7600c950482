//go:build cgo && !nosdl

package window

import (
	"image"
	"strings"
	"time"
	"unicode"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// maxEvents bounds one call of Events. The rest wait in SDL's queue.
const maxEvents = 256

// Events returns what has happened, waiting at most this long for something to.
// The slice is valid until the next call.
func (w *Window) Events(wait time.Duration) []device.Event {
	w.events = w.events[:0]
	event := sdl.PollEvent()
	if event == nil && wait > 0 {
		event = await(wait)
	}
	for ; event != nil; event = sdl.PollEvent() {
		if w.translate(event); len(w.events) >= maxEvents {
			break
		}
	}
	return w.events
}

// await sleeps for part of a wait, and then looks for an event: often between the
// frames of a match, and seldom otherwise. SDL's own wait would wake a thousand
// times a second to poll for gamepads.
func await(wait time.Duration) sdl.Event {
	const shortestNap = 3 * time.Millisecond
	time.Sleep(min(wait, max(shortestNap, wait/3)))
	return sdl.PollEvent()
}

func (w *Window) emit(event device.Event) { w.events = append(w.events, event) }

func (w *Window) translate(event sdl.Event) {
	switch e := event.(type) {
	case *sdl.QuitEvent:
		w.emit(device.QuitEvent{})
	case *sdl.KeyboardEvent:
		w.translateKey(e)
	case *sdl.TextInputEvent:
		w.emit(device.TextEvent{Text: e.GetText()})
	case *sdl.MouseMotionEvent:
		w.emit(device.PointerEvent{At: w.pixel(e.X, e.Y)})
	case *sdl.MouseButtonEvent:
		if e.Button == sdl.BUTTON_LEFT && e.State == sdl.PRESSED {
			w.emit(device.PointerEvent{At: w.pixel(e.X, e.Y), Click: true})
		}
	case *sdl.WindowEvent:
		w.translateWindow(e)
	case *sdl.RenderEvent:
		w.painter.forget() // the GPU was reset, and took the textures with it
		w.emit(device.VisibilityEvent{Visible: true})
	default:
		w.pads.translate(event, w.emit)
	}
}

func (w *Window) translateKey(e *sdl.KeyboardEvent) {
	if e.Keysym.Scancode >= device.KeyCount {
		return
	}
	key, down := device.Key(e.Keysym.Scancode), e.State == sdl.PRESSED
	w.emit(device.KeyEvent{Key: key, Down: down, Repeat: e.Repeat != 0})
	if !down || e.Repeat != 0 {
		return
	}
	// A shortcut follows the letter, or its US place in a layout without Latin letters.
	is := func(letter sdl.Keycode, place device.Key) bool {
		command := e.Keysym.Mod&(sdl.KMOD_CTRL|sdl.KMOD_GUI) != 0
		return command && (e.Keysym.Sym == letter || e.Keysym.Sym > unicode.MaxASCII && key == place)
	}
	switch {
	case is(sdl.K_v, device.KeyV), e.Keysym.Sym == sdl.K_INSERT && e.Keysym.Mod&sdl.KMOD_SHIFT != 0:
		w.emit(device.PasteEvent{})
	case is(sdl.K_c, device.KeyC):
		w.emit(device.CopyEvent{})
	}
}

func (w *Window) translateWindow(e *sdl.WindowEvent) {
	switch e.Event {
	case sdl.WINDOWEVENT_FOCUS_GAINED, sdl.WINDOWEVENT_FOCUS_LOST:
		w.emit(device.FocusEvent{Focused: e.Event == sdl.WINDOWEVENT_FOCUS_GAINED})
	case sdl.WINDOWEVENT_MINIMIZED, sdl.WINDOWEVENT_HIDDEN:
		w.emit(device.VisibilityEvent{})
	case sdl.WINDOWEVENT_RESTORED, sdl.WINDOWEVENT_MAXIMIZED, sdl.WINDOWEVENT_SHOWN, sdl.WINDOWEVENT_EXPOSED:
		w.emit(device.VisibilityEvent{Visible: true})
	}
}

// pixel converts the desktop's coordinates, which are coarser on a high-DPI monitor.
func (w *Window) pixel(x, y int32) image.Point {
	width, height := w.window.GetSize()
	size := w.Size()
	return image.Pt(int(x)*size.X/max(1, int(width)), int(y)*size.Y/max(1, int(height)))
}

// KeyLabel returns what is printed on a key in the current layout.
func (w *Window) KeyLabel(key device.Key) string {
	char := rune(sdl.GetKeyFromScancode(sdl.Scancode(key)))
	if char > ' ' && unicode.IsGraphic(char) {
		return strings.ToUpper(string(char))
	}
	return key.String()
}

// SetTyping turns text input on or off.
func (w *Window) SetTyping(on bool) {
	switch {
	case on == sdl.IsTextInputActive():
	case on:
		sdl.StartTextInput()
	default:
		sdl.StopTextInput()
	}
}
