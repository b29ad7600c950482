//go:build cgo && !nosdl

package window

import (
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// macOS delivers window events only to the thread that started the process.
func init() { runtime.LockOSThread() }

// reopenEvery spares a device that has gone from being asked for on every frame.
const reopenEvery = time.Second

// A Window is the game's one window, with its devices and its speaker.
type Window struct {
	window    *sdl.Window
	screen    screen
	reopened  time.Time // when the screen last was, after a failure
	pads      pads
	speaker   *speaker // nil if the system has no sound at all
	soundErr  error
	events    []device.Event
	waiting   []device.Event  // for the next call of Events
	caret     image.Rectangle // as the input method was last told
	shortcuts shiftShortcuts
	// releases undo each step of Open that succeeded.
	releases []func()
}

var _ device.Display = (*Window)(nil)

// Open opens the window. It succeeds without sound or gamepads, but not without
// a display.
func Open() (*Window, error) {
	w := &Window{}
	w.onClose(w.shortcuts.restore)
	if err := w.openVideo(); err != nil {
		w.Close()
		return nil, err
	}
	// A Switch pad's A is where the others have B, and the game goes by place.
	sdl.SetHint("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0")
	// Where there is no gamepad support there are no gamepads to miss.
	if sdl.InitSubSystem(sdl.INIT_GAMECONTROLLER) == nil {
		w.onClose(w.pads.close)
		if err := loadMappings(mappingsPath()); err != nil {
			w.emitLater(device.ProblemEvent{Err: err})
		}
	}
	if w.speaker, w.soundErr = openSpeaker(); w.speaker != nil {
		w.onClose(w.speaker.close)
	}
	return w, nil
}

func (w *Window) openVideo() (err error) {
	// Ctrl-C is the program's to handle: it must say goodbye to the other player.
	sdl.SetHint(sdl.HINT_NO_SIGNAL_HANDLERS, "1")
	sdl.SetHint(sdl.HINT_RENDER_BATCHING, "1")
	sdl.SetHint(sdl.HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0")
	sdl.SetHint(sdl.HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0") // which older versions do to a full screen
	sdl.SetHint("SDL_IME_SHOW_UI", "1")                     // the input method draws its own candidates
	drawAtFullResolution()
	w.onClose(sdl.Quit)
	if err := openDisplay(); err != nil {
		return fmt.Errorf("no display (%w); run this on a desktop", err)
	}

	size := startingSize()
	w.window, err = sdl.CreateWindow("Backtrack", sdl.WINDOWPOS_CENTERED, sdl.WINDOWPOS_CENTERED,
		int32(size.X), int32(size.Y), sdl.WINDOW_RESIZABLE|sdl.WINDOW_ALLOW_HIGHDPI)
	if err != nil {
		return fmt.Errorf("cannot open a window: %w", err)
	}
	w.onClose(func() { destroy(w.window) })
	w.window.SetMinimumSize(draw.MinWidth/2, draw.MinHeight/2)
	sdl.StopTextInput()

	if err := w.openScreen(); err != nil {
		return fmt.Errorf("cannot draw in the window: %w", err)
	}
	w.onClose(func() { w.screen.close() })
	return nil
}

// openDisplay refuses the invisible drivers that SDL falls back on when there is
// no desktop, unless one was asked for. The user would wait on nothing.
func openDisplay() error {
	if err := sdl.Init(sdl.INIT_VIDEO); err != nil {
		return err
	}
	driver, err := sdl.GetCurrentVideoDriver()
	if err != nil {
		return err
	}
	if slices.Contains([]string{"offscreen", "dummy", "evdev"}, driver) && os.Getenv("SDL_VIDEODRIVER") != driver {
		return errors.New("no desktop answered")
	}
	return nil
}

// startingSize is 1280 by 720 on a 1080p monitor, as large a share of a bigger
// one, and never more than fits.
func startingSize() image.Point {
	size := image.Pt(draw.MinWidth, draw.MinHeight)
	if driver, _ := sdl.GetCurrentVideoDriver(); driver == "dummy" || driver == "offscreen" {
		return size
	}
	desktop, err := sdl.GetDisplayUsableBounds(0)
	if err != nil {
		return size
	}
	size = size.Mul(max(1080, int(desktop.H))).Div(1080)
	return image.Pt(min(size.X, int(desktop.W)), min(size.Y, int(desktop.H)))
}

func (w *Window) onClose(release func()) { w.releases = append(w.releases, release) }

// Close releases everything, newest first. Closing twice is harmless.
func (w *Window) Close() {
	for _, release := range slices.Backward(w.releases) {
		release()
	}
	w.releases = nil
}

// destroy frees something of SDL's, which cannot fail. What the binding returns as
// an error is any remark that a driver made on the way, as Wayland's may.
func destroy(thing interface{ Destroy() error }) { _ = thing.Destroy() }

// Size returns the drawable area in pixels, which on a high-DPI monitor is more
// than the window's size.
func (w *Window) Size() image.Point { return w.screen.size() }

// FramePeriod returns the time between two refreshes of the window's monitor.
func (w *Window) FramePeriod() time.Duration {
	if monitor, err := w.window.GetDisplayIndex(); err == nil {
		if mode, err := sdl.GetCurrentDisplayMode(monitor); err == nil && mode.RefreshRate > 0 {
			return time.Second / time.Duration(mode.RefreshRate)
		}
	}
	return time.Second / 60
}

// Present shows a frame. It may wait for the monitor.
//
// A driver may fail for as long as the desktop is locked or asleep, and its renderer may be
// of no use afterwards. So a failure is followed by a new renderer.
func (w *Window) Present(frame *draw.List) error {
	err := w.screen.present(frame)
	if err == nil {
		return nil
	}
	if time.Since(w.reopened) >= reopenEvery {
		w.reopened = time.Now()
		w.screen.close()
		err = errors.Join(err, w.openScreen())
	}
	return fmt.Errorf("cannot draw in the window: %w", err)
}

// Play starts or withdraws a sound. It never waits.
func (w *Window) Play(cue sound.Cue) {
	if w.speaker != nil {
		w.speaker.play(cue)
	}
}

// SoundError says why Play is silent, or returns nil.
func (w *Window) SoundError() error { return w.soundErr }

// Paste sends the clipboard's text as an event.
func (w *Window) Paste() { w.emitLater(pasteEvent()) }

func pasteEvent() device.PasteEvent {
	text, _ := sdl.GetClipboardText() // a clipboard that cannot be read has none
	return device.PasteEvent{Text: text}
}

// SetClipboard copies text.
func (w *Window) SetClipboard(text string) error { return sdl.SetClipboardText(text) }

// SetTitle names the window.
func (w *Window) SetTitle(title string) { w.window.SetTitle(title) }

// SetFullscreen fills the monitor at its own resolution, or goes back to a window.
func (w *Window) SetFullscreen(on bool) error {
	if on {
		return w.window.SetFullscreen(sdl.WINDOW_FULLSCREEN_DESKTOP)
	}
	return w.window.SetFullscreen(0)
}
