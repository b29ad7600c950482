//go:build cgo && !nosdl

package window

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// openInvisible opens a window that needs no desktop, and has no GPU.
func openInvisible(tb testing.TB) *Window {
	tb.Helper()
	tb.Setenv("SDL_AUDIODRIVER", "dummy")
	return openWithSound(tb)
}

// openPainter opens an invisible window with a painter, for which SDL's software renderer plays the GPU.
func openPainter(tb testing.TB) (*Window, *painter) {
	tb.Helper()
	w := openInvisible(tb)
	canvas, err := sdl.CreateRGBSurfaceWithFormat(0, draw.MinWidth, draw.MinHeight, 32, sdl.PIXELFORMAT_RGB888)
	if err != nil {
		tb.Fatal(err)
	}
	w.onClose(canvas.Free)
	p := &painter{}
	if p.renderer, err = sdl.CreateSoftwareRenderer(canvas); err != nil {
		tb.Fatal(err)
	}
	w.onClose(func() { w.screen.close(); w.screen = &surface{} }) // before its canvas is freed
	w.screen = p
	return w, p
}

func openWithSound(tb testing.TB) *Window {
	tb.Helper()
	runtime.LockOSThread()
	tb.Setenv("SDL_VIDEODRIVER", "dummy")
	tb.Setenv("SDL_RENDER_DRIVER", "software")
	tb.Setenv("SDL_RENDER_VSYNC", "0")
	tb.Setenv("XDG_CONFIG_HOME", tb.TempDir())
	w, err := Open()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if w.Close(); sdl.WasInit(0) != 0 {
			tb.Errorf("subsystems left: %#x", sdl.WasInit(0))
		}
		runtime.UnlockOSThread()
	})
	return w
}

func TestNoDisplayIsReportedAsThatAndLeavesNothingOpen(t *testing.T) {
	t.Setenv("SDL_VIDEODRIVER", "none-such")
	if _, err := Open(); err == nil || !strings.HasPrefix(err.Error(), "no display") || sdl.WasInit(0) != 0 {
		t.Errorf("got %v; subsystems left: %#x", err, sdl.WasInit(0))
	}
}

func TestNoSoundIsReportedAsThatAndDoesNotStopTheGame(t *testing.T) {
	t.Setenv("SDL_AUDIODRIVER", "none-such")
	w := openWithSound(t)
	w.Play(sound.Cue{Clip: sound.Shot, Gain: 1})
	if err := w.SoundError(); err == nil || !strings.HasPrefix(err.Error(), "no sound") {
		t.Errorf("got %v", err)
	}
}

func TestACueReachesTheSoundCardEvenAfterThatHasFailedAndComeBack(t *testing.T) {
	card := filepath.Join(t.TempDir(), "sound.raw")
	t.Setenv("SDL_AUDIODRIVER", "disk")
	t.Setenv("SDL_DISKAUDIOFILE", card)
	if err := os.Symlink("/dev/full", card); err != nil { // which takes nothing that is written to it
		t.Skip("there are no links here:", err)
	}
	w := openWithSound(t)
	if err := w.SoundError(); err != nil {
		t.Skip("this SDL cannot write sound to a file:", err)
	}
	if err := os.Remove(card); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		w.Play(sound.Cue{Clip: sound.Hit, Gain: 1})
		if heard, _ := os.ReadFile(card); len(bytes.Trim(heard, "\x00")) > sound.Rate/10 {
			return
		}
	}
	t.Error("only silence was played")
}

func TestAListIsPaintedAndItsTexturesLastAsLongAsTheyAreUsed(t *testing.T) {
	w, p := openPainter(t)
	var c draw.Canvas
	c.Begin(w.Size(), draw.RGB(0x000040))
	c.Fill(draw.Box(0, 0, 10, 10), draw.RGB(0x00ff00))
	c.Stamp(draw.Sprite{Shape: draw.Disc, Radius: 10}, image.Pt(50, 50), draw.RGB(0xff0000))
	c.Shine(draw.Sprite{Shape: draw.Disc, Radius: 10}, image.Pt(90, 50), draw.RGB(0xff0000))
	var made []*texture
	for range 2 {
		if err := p.paint(c.List()); err != nil {
			t.Fatal(err)
		}
		made = append(made, p.textures[c.List().Ops[1].Picture])
	}
	for at, want := range map[image.Point]uint32{{5, 5}: 0x00ff00, {50, 50}: 0xff0000, {90, 50}: 0xff0040, {41, 41}: 0x000040} {
		got := new(uint32)
		err := p.renderer.ReadPixels(new(rect(at, image.Pt(1, 1))), sdl.PIXELFORMAT_ARGB8888, unsafe.Pointer(got), 4)
		if err != nil || *got&0xffffff != want {
			t.Errorf("pixel %v is %06x, want %06x (%v)", at, *got, want, err)
		}
	}
	if err := w.Present(&draw.List{}); err != nil || made[0] != made[1] || len(p.textures) != 0 {
		t.Errorf("%v; reused: %v; textures left: %d", err, made[0] == made[1], len(p.textures))
	}
}

func TestAFailedFrameIsFollowedByANewRenderer(t *testing.T) {
	w, p := openPainter(t)
	empty := &draw.List{Ops: []draw.Op{{Dst: image.Rect(0, 0, 9, 9), Picture: &draw.Picture{}}}} // which SDL refuses
	if err := w.Present(empty); err == nil || w.screen == screen(p) {
		t.Errorf("the frame gave %v, and the screen is %T", err, w.screen)
	}
	if err := w.Present(&draw.List{}); err != nil {
		t.Error(err)
	}
}

func TestKeysGoByPlaceAndShortcutsByLetter(t *testing.T) {
	for layout, c := range map[string]struct {
		key  sdl.Keysym
		want []device.Event
	}{
		"AZERTY's Z": {
			sdl.Keysym{Scancode: sdl.SCANCODE_W, Sym: 'z'},
			[]device.Event{device.KeyEvent{Key: device.KeyW, Down: true}},
		},
		"Dvorak's Ctrl-V": {
			sdl.Keysym{Scancode: sdl.SCANCODE_PERIOD, Sym: 'v', Mod: sdl.KMOD_LCTRL},
			[]device.Event{device.KeyEvent{Key: device.KeyPeriod, Down: true}, device.PasteEvent{}},
		},
		"Czech AltGr-V, which is @": {
			sdl.Keysym{Scancode: sdl.SCANCODE_V, Sym: 'v', Mod: sdl.KMOD_LCTRL | sdl.KMOD_RALT},
			[]device.Event{device.KeyEvent{Key: device.KeyV, Down: true}},
		},
		"Polish AltGr-C, which is ć": {
			sdl.Keysym{Scancode: sdl.SCANCODE_C, Sym: 'c', Mod: sdl.KMOD_LCTRL | sdl.KMOD_RALT},
			[]device.Event{device.KeyEvent{Key: device.KeyC, Down: true}},
		},
		"Cyrillic Ctrl-М": {
			sdl.Keysym{Scancode: sdl.SCANCODE_V, Sym: 'м', Mod: sdl.KMOD_LCTRL},
			[]device.Event{device.KeyEvent{Key: device.KeyV, Down: true}, device.PasteEvent{}},
		},
	} {
		var w Window
		if w.translate(&sdl.KeyboardEvent{State: sdl.PRESSED, Keysym: c.key}); !slices.Equal(w.events, c.want) {
			t.Errorf("%s: got %+v, want %+v", layout, w.events, c.want)
		}
	}
}
