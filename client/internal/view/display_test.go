package view

import (
	"context"
	"image"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A fakeDisplay is a window that only keeps notes.
type fakeDisplay struct {
	size    image.Point
	refresh time.Duration
	present time.Duration // how long each frame takes to show
	drag    time.Duration // how long the next call of Events is stuck
	labels  map[device.Key]string

	frames    int
	heard     []sound.Clip
	title     string
	clipboard string
}

func (d *fakeDisplay) Size() image.Point          { return d.size }
func (d *fakeDisplay) FramePeriod() time.Duration { return d.refresh }
func (d *fakeDisplay) Play(cue sound.Cue)         { d.heard = append(d.heard, cue.Clip) }
func (d *fakeDisplay) SoundError() error          { return nil }
func (d *fakeDisplay) SetTyping(bool)             {}
func (d *fakeDisplay) Clipboard() string          { return d.clipboard }
func (d *fakeDisplay) SetTitle(title string)      { d.title = title }
func (d *fakeDisplay) SetFullscreen(bool) error   { return nil }

func (d *fakeDisplay) SetClipboard(text string) error {
	d.clipboard = text
	return nil
}

func (d *fakeDisplay) Present(*draw.List) error {
	d.frames++
	time.Sleep(d.present)
	return nil
}

func (d *fakeDisplay) Events(wait time.Duration) []device.Event {
	time.Sleep(max(wait, d.drag))
	d.drag = 0
	return nil
}

func (d *fakeDisplay) KeyLabel(key device.Key) string {
	if label, ok := d.labels[key]; ok {
		return label
	}
	return key.String()
}

// A player works the game as a person would.
type player struct {
	*App
	window *fakeDisplay
	t      *testing.T
}

func newPlayer(t *testing.T, edits ...func(*Options)) *player {
	options := Options{Settings: settings.Default()}
	for _, edit := range edits {
		edit(&options)
	}
	window := &fakeDisplay{size: image.Pt(640, 360), refresh: time.Second / 60}
	p := &player{New(window, options), window, t}
	t.Cleanup(func() {
		p.quit()
		p.closing.Wait()
	})
	p.look()
	return p
}

// look draws a frame.
func (p *player) look() { p.pass(ui.Input{}) }

func (p *player) tap(keys ...device.Key) {
	for _, key := range keys {
		p.handle(device.KeyEvent{Key: key, Down: true})
		p.handle(device.KeyEvent{Key: key})
	}
}

func (p *player) press(buttons ...device.Button) {
	for _, button := range buttons {
		p.handle(device.ButtonEvent{Button: button, Down: true})
		p.handle(device.ButtonEvent{Button: button})
	}
}

// click works the left button as a window reports it.
func (p *player) click(area draw.Rect) {
	p.handle(device.MouseEvent{Down: true})
	p.handle(device.PointerEvent{At: p.ui.Pixel(area.Center()), Click: true})
	p.handle(device.MouseEvent{})
}

// choose moves down a number of controls, and accepts.
func (p *player) choose(down int) {
	for range down {
		p.tap(device.KeyDown)
	}
	p.tap(device.KeyEnter)
}

func (p *player) wantScreen(title string) {
	p.t.Helper()
	if p.look(); !strings.HasPrefix(p.window.title, title) {
		p.t.Fatalf("the screen is %q, want %q", p.window.title, title)
	}
}

// runFor runs the game's own loop, and then quits.
func (p *player) runFor(d time.Duration) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), d)
	defer cancel()
	if err := p.Run(ctx); err != nil {
		p.t.Fatal(err)
	}
}
