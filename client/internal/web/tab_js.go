package web

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"
	"syscall/js"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A Tab is the page that the program runs in.
type Tab struct {
	page js.Value // the object that main.js makes

	screen screen
	size   image.Point   // of the frame being made
	drawn  time.Time     // when the frame that the page is busy with was, or zero if it is ready
	period time.Duration // between refreshes, as measured

	waiting, taken []device.Event
	stirred        chan struct{} // takes a value when there is an event, or the page is ready
	pads           [device.MaxPads]device.PadState
	labels         map[device.Key]string

	field  *device.TextField // as the page has it
	loaded map[sound.Clip]bool
}

var (
	_ device.Display      = (*Tab)(nil)
	_ device.Paced        = (*Tab)(nil)
	_ device.FileTransfer = (*Tab)(nil)
)

// Open takes over the page, for as long as the program runs.
func Open() *Tab {
	t := &Tab{
		page: js.Global().Get("backtrack"), period: time.Second / 60,
		stirred: make(chan struct{}, 1), labels: map[device.Key]string{}, loaded: map[sound.Clip]bool{},
	}
	t.screen = newScreen(t.page.Get("screen"))
	t.page.Call("listen", js.FuncOf(t.hear))
	return t
}

// Size returns the canvas's size in the screen's own pixels.
func (t *Tab) Size() image.Point {
	size := t.page.Call("size")
	t.size = image.Pt(max(1, size.Index(0).Int()), max(1, size.Index(1).Int()))
	return t.size
}

// FramePeriod returns the time between two refreshes of the monitor.
func (t *Tab) FramePeriod() time.Duration { return t.period }

// Ready reports whether the monitor has refreshed since the last frame, and the GPU has kept up.
func (t *Tab) Ready() bool { return t.drawn.IsZero() }

// Present shows a frame. It never waits, since the match has the same thread.
func (t *Tab) Present(frame *draw.List) error {
	t.drawn = time.Now()
	t.screen.present(frame, t.size)
	return nil
}

// becomeReady also learns the monitor's period, from frames that follow each other.
func (t *Tab) becomeReady() {
	const smoothing, longest = 32, time.Second / 20
	if gap := time.Since(t.drawn); gap < longest {
		t.period += (gap - t.period) / smoothing
	}
	t.drawn = time.Time{}
}

// Play starts or withdraws a sound. Until the player has touched the page, the browser allows none.
func (t *Tab) Play(cue sound.Cue) {
	speaker := t.page.Get("speaker")
	if cue.Tag != 0 {
		speaker.Call("withdraw", tagOf(cue))
	}
	if cue.Clip == sound.Silence || cue.Gain <= 0 || !speaker.Call("audible").Bool() {
		return
	}
	if !t.loaded[cue.Clip] {
		t.loaded[cue.Clip] = true
		samples := cue.Clip.Samples()
		speaker.Call("load", int(cue.Clip), address(samples), len(samples), sound.Rate)
	}
	speaker.Call("play", int(cue.Clip), cue.Gain, cue.Pan, tagOf(cue))
}

// tagOf is text because a JavaScript number has only 53 bits.
func tagOf(cue sound.Cue) string { return strconv.FormatUint(cue.Tag, 16) }

// SoundError says why Play is silent, or returns nil.
func (t *Tab) SoundError() error {
	if !t.page.Get("speaker").Get("exists").Bool() {
		return errors.New("no sound: this browser has no Web Audio")
	}
	return nil
}

// KeyLabel returns what is printed on a key, if the browser has said or the key has been pressed.
func (t *Tab) KeyLabel(key device.Key) string {
	return cmp.Or(strings.ToUpper(t.labels[key]), key.String())
}

// ConfinePointer has the next click lock the mouse to the page, or frees it.
func (t *Tab) ConfinePointer(on bool) { t.page.Call("confinePointer", on) }

// SetTyping lays the browser's own field over the game's, or takes it away.
func (t *Tab) SetTyping(field *device.TextField) (edits bool) {
	switch {
	case field == nil && t.field != nil:
		t.page.Call("hideField")
	case field != nil && (t.field == nil || *field != *t.field):
		t.page.Call("showField", map[string]any{
			"text": field.Text, "placeholder": field.Placeholder, "code": field.Code, "size": field.Size,
			"color": fmt.Sprintf("#%02x%02x%02x", field.Color.R, field.Color.G, field.Color.B),
			"left":  field.Area.Min.X, "top": field.Area.Min.Y, "width": field.Area.Dx(), "height": field.Area.Dy(),
		})
	}
	t.field = field
	return true
}

// Paste asks the browser for the clipboard's text. If it refuses, an event says how else to paste.
func (t *Tab) Paste() { t.page.Call("paste") }

// SetClipboard copies text. A browser allows that only just after a key, a click or a tap.
func (t *Tab) SetClipboard(text string) error {
	if !t.page.Call("copy", text).Bool() {
		return errors.New("the browser allows that only by a key, a click or a tap")
	}
	return nil
}

// SetTitle names the tab.
func (t *Tab) SetTitle(title string) { js.Global().Get("document").Set("title", title) }

// SetFullscreen fills the monitor as soon as the browser allows, or goes back.
func (t *Tab) SetFullscreen(on bool) error {
	if !t.page.Call("setFullscreen", on).Bool() {
		return errors.New("this browser has no full screen")
	}
	return nil
}

// SaveFile hands the player a file, as a download.
func (t *Tab) SaveFile(name string, content []byte) {
	bytes := js.Global().Get("Uint8Array").New(len(content))
	js.CopyBytesToJS(bytes, content)
	t.page.Call("saveFile", name, bytes)
}

// PickFile opens the browser's file picker.
func (t *Tab) PickFile(extensions ...string) { t.page.Call("pickFile", strings.Join(extensions, ",")) }
