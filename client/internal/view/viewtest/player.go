// Package viewtest works the game as a person would, in a window that only keeps
// notes, for the tests of every group of screens. Only tests may import it.
package viewtest

import (
	"context"
	"image"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
)

var newMenu func() view.Screen

// Main runs a package's tests, and fails if they leave a goroutine behind. Its players
// start at menu.New. That is handed in because the menu imports the packages under test.
func Main(m *testing.M, menu func() view.Screen) {
	newMenu = menu
	goleak.VerifyTestMain(m)
}

// The rows of the menu.
const (
	RowBot = iota
	RowTwo
	RowHost
	RowJoin
	RowReplays
	RowDemo
	RowLesson
	RowSettings
)

// A Player works the game as a person would.
type Player struct {
	*view.App
	Window *fakeDisplay
	T      *testing.T
}

// New returns a player at the menu, who quits when the test ends.
func New(t *testing.T, edits ...func(*view.Options)) *Player {
	options := view.Options{Settings: settings.Default()}
	for _, edit := range edits {
		edit(&options)
	}
	window := &fakeDisplay{Pixels: image.Pt(640, 360), Refresh: time.Second / 60}
	p := &Player{view.New(window, options, newMenu()), window, t}
	t.Cleanup(func() {
		p.Quit()
		p.Wait()
	})
	p.Look()
	return p
}

// Handle acts on an event, and then on any that the window would answer it with.
func (p *Player) Handle(event device.Event) {
	if p.App.Handle(event); p.Window.mustPaste {
		p.Window.mustPaste = false
		p.App.Handle(device.PasteEvent{Text: p.Window.Copied})
	}
}

// Touch taps the middle of an area with a finger.
func (p *Player) Touch(area draw.Rect) {
	for _, phase := range [...]device.TouchPhase{device.TouchDown, device.TouchUp} {
		p.Handle(device.TouchEvent{Phase: phase, At: p.UI.Pixel(area.Center())})
	}
}

// Look draws a frame.
func (p *Player) Look() { p.Pass(ui.Input{}) }

// Tap presses and releases keys.
func (p *Player) Tap(keys ...device.Key) {
	for _, key := range keys {
		p.Handle(device.KeyEvent{Key: key, Down: true})
		p.Handle(device.KeyEvent{Key: key})
	}
}

// Press presses and releases a pad's buttons.
func (p *Player) Press(buttons ...device.Button) {
	for _, button := range buttons {
		p.Handle(device.ButtonEvent{Button: button, Down: true})
		p.Handle(device.ButtonEvent{Button: button})
	}
}

// Click works the left button as a window reports it.
func (p *Player) Click(area draw.Rect) {
	p.Handle(device.MouseEvent{Down: true})
	p.Handle(device.PointerEvent{At: p.UI.Pixel(area.Center()), Click: true})
	p.Handle(device.MouseEvent{})
}

// Choose moves down a number of controls, and accepts.
func (p *Player) Choose(down int) {
	for range down {
		p.Tap(device.KeyDown)
	}
	p.Tap(device.KeyEnter)
}

// WantScreen draws a frame, and fails unless the window's title starts so.
func (p *Player) WantScreen(title string) {
	p.T.Helper()
	if p.Look(); !strings.HasPrefix(p.Window.Title, title) {
		p.T.Fatalf("the screen is %q, want %q", p.Window.Title, title)
	}
}

// RunFor runs the game's own loop, and then quits.
func (p *Player) RunFor(d time.Duration) {
	p.T.Helper()
	ctx, cancel := context.WithTimeout(p.T.Context(), d)
	defer cancel()
	p.Run(ctx)
}

// NewOnLoopback returns a player whose matches use real sockets, on loopback only.
func NewOnLoopback(t *testing.T, name string) *Player {
	return New(t, func(o *view.Options) {
		o.Settings.Name, o.Online.Bind = name, netip.MustParseAddr("127.0.0.1")
	})
}

// AwaitScreen draws frames until the network has led to a screen.
func (p *Player) AwaitScreen(title string) {
	p.T.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if p.Look(); strings.HasPrefix(p.Window.Title, title) {
			break
		}
	}
	p.WantScreen(title)
}

// Host opens a game on this network, and returns its code.
func (p *Player) Host() string {
	p.Choose(RowHost)
	p.Choose(0)
	p.AwaitScreen("Hosting")
	return strings.Fields(p.Window.Title)[1]
}

// Said returns the newest notice, once the work behind it is done.
func (p *Player) Said() string {
	synctest.Wait()
	notices := p.Notices()
	return notices[len(notices)-1]
}

// Await waits until the network has made something true, and then draws a frame.
func (p *Player) Await(what string, done func() bool) {
	p.T.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.T.Fatalf("waited in vain for %s; the screen is %q", what, p.Window.Title)
		}
	}
	p.Look()
}
