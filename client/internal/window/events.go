//go:build cgo && !nosdl

package window

import (
	"image"
	"runtime"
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
	w.events, w.waiting = append(w.events[:0], w.waiting...), nil
	event := sdl.PollEvent()
	if event == nil && len(w.events) == 0 && wait > 0 {
		// SDL's own wait would wake a thousand times a second, even in a menu, to poll for gamepads.
		time.Sleep(device.Nap(wait))
		event = sdl.PollEvent()
	}
	for ; event != nil; event = sdl.PollEvent() {
		w.translate(event)
		if len(w.events) >= maxEvents {
			break
		}
	}
	return w.events
}

func (w *Window) emit(event device.Event) { w.events = append(w.events, event) }

// emitLater is emit from outside Events.
func (w *Window) emitLater(event device.Event) { w.waiting = append(w.waiting, event) }

func (w *Window) translate(event sdl.Event) {
	switch e := event.(type) {
	case *sdl.QuitEvent:
		w.emit(device.QuitEvent{})
	case *sdl.KeyboardEvent:
		w.translateKey(e)
	case *sdl.TextInputEvent:
		w.emit(device.TextEvent{Text: e.GetText()})
	case *sdl.TextEditingEvent:
		w.emit(device.ComposeEvent{Text: e.GetText()})
	case *sdl.MouseMotionEvent:
		w.emit(device.PointerEvent{At: w.pixel(e.X, e.Y)})
	case *sdl.MouseButtonEvent:
		w.translateClick(e)
	case *sdl.WindowEvent:
		w.translateWindow(e)
	case *sdl.RenderEvent:
		w.screen.forget() // the GPU was reset, and took the textures with it
		w.emit(device.VisibilityEvent{Visible: true})
	default:
		w.pads.translate(event, w.emit)
	}
}

func (w *Window) translateClick(e *sdl.MouseButtonEvent) {
	click := device.MouseEvent{Button: device.MouseMiddle, Down: e.State == sdl.PRESSED}
	switch e.Button {
	case sdl.BUTTON_LEFT:
		click.Button = device.MouseLeft
	case sdl.BUTTON_RIGHT:
		click.Button = device.MouseRight
	}
	// The button goes first, so that a click which closes a menu does not also fire.
	w.emit(click)
	if click.Down && click.Button == device.MouseLeft {
		w.emit(device.PointerEvent{At: w.pixel(e.X, e.Y), Click: true})
	}
}

func (w *Window) translateKey(e *sdl.KeyboardEvent) {
	if e.Keysym.Scancode >= device.KeyCount {
		return
	}
	key, down := device.Key(e.Keysym.Scancode), e.State == sdl.PRESSED
	if e.Keysym.Scancode == sdl.SCANCODE_RALT && runtime.GOOS == "windows" {
		w.events = withoutAltGrCtrl(w.events, down)
	}
	w.emit(device.KeyEvent{Key: key, Down: down, Repeat: e.Repeat != 0})
	if !down || e.Repeat != 0 {
		return
	}
	shiftInsert := e.Keysym.Sym == sdl.K_INSERT && e.Keysym.Mod&sdl.KMOD_SHIFT != 0
	switch {
	case isShortcut(e.Keysym, sdl.K_v, sdl.SCANCODE_V), shiftInsert:
		w.emit(pasteEvent())
	case isShortcut(e.Keysym, sdl.K_c, sdl.SCANCODE_C):
		w.emit(device.Copy)
	case isShortcut(e.Keysym, sdl.K_x, sdl.SCANCODE_X):
		w.emit(device.Cut)
	case isShortcut(e.Keysym, sdl.K_a, sdl.SCANCODE_A):
		w.emit(device.SelectAll)
	}
}

// isShortcut reports whether a key is Ctrl or Command with a letter. In a layout
// without Latin letters, the letter's US place serves.
func isShortcut(key sdl.Keysym, letter sdl.Keycode, place sdl.Scancode) bool {
	command := key.Mod&(sdl.KMOD_CTRL|sdl.KMOD_GUI) != 0
	// Windows reports AltGr as Ctrl with Alt, and takes those two for AltGr.
	typesACharacter := key.Mod&(sdl.KMOD_ALT|sdl.KMOD_MODE) != 0
	byPlace := key.Sym > unicode.MaxASCII && key.Scancode == place
	isLetter := key.Sym == letter || byPlace
	return command && !typesACharacter && isLetter
}

// withoutAltGrCtrl takes back the press of the left Ctrl that Windows makes up just
// before AltGr's, which would otherwise work whatever Ctrl is bound to.
func withoutAltGrCtrl(events []device.Event, altGrDown bool) []device.Event {
	if !altGrDown || len(events) == 0 {
		return events
	}
	last, ok := events[len(events)-1].(device.KeyEvent)
	if ok && last.Key == device.Key(sdl.SCANCODE_LCTRL) && last.Down {
		return events[:len(events)-1]
	}
	return events
}

func (w *Window) translateWindow(e *sdl.WindowEvent) {
	switch e.Event {
	case sdl.WINDOWEVENT_FOCUS_GAINED:
		w.shortcuts.suspend()
		w.emit(device.FocusEvent{Focused: true})
	case sdl.WINDOWEVENT_FOCUS_LOST:
		w.shortcuts.restore()
		w.emit(device.FocusEvent{})
	case sdl.WINDOWEVENT_SIZE_CHANGED:
		w.screen.forget() // the window has new pixels, though perhaps where the old ones were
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

// unpixel undoes pixel.
func (w *Window) unpixel(at image.Point) image.Point {
	width, height := w.window.GetSize()
	size := w.Size()
	return image.Pt(at.X*int(width)/max(1, size.X), at.Y*int(height)/max(1, size.Y))
}

// KeyLabel returns what is printed on a key in the current layout.
func (w *Window) KeyLabel(key device.Key) string {
	char := rune(sdl.GetKeyFromScancode(sdl.Scancode(key)))
	if char > ' ' && unicode.IsGraphic(char) {
		return strings.ToUpper(string(char))
	}
	return key.String()
}

// SetTyping turns text input on or off, and tells an input method where its candidates go.
func (w *Window) SetTyping(field *device.TextField) (edits bool) {
	switch active := sdl.IsTextInputActive(); {
	case field == nil && active:
		sdl.StopTextInput()
	case field != nil && (!active || field.Caret != w.caret):
		w.caret = field.Caret
		corner := w.unpixel(w.caret.Min)
		sdl.SetTextInputRect(new(rect(corner, w.unpixel(w.caret.Max).Sub(corner))))
		if !active {
			sdl.StartTextInput()
		}
	}
	return false
}

// ConfinePointer keeps the mouse within the window while that has the focus, or frees it.
func (w *Window) ConfinePointer(on bool) { w.window.SetGrab(on) }
