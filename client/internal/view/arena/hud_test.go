package arena_test

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestTheHUDCoversNoMazeInAnyWindow(t *testing.T) {
	for _, cells := range []image.Point{{31, 13}, {31, 21}, {16, 13}} {
		grid, err := maze.Generate(1, cells.X, cells.Y)
		if err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t)
			// The countdown's card is in another colour.
			if err := local.PlayTwo(p.App, modes.Plan{Mode: modes.Classic, Maze: &maze.Layout{Grid: grid}}.Wish()); err != nil {
				t.Fatal(err)
			}
			p.Tap(device.KeyF3)
			for _, size := range []image.Point{{640, 360}, {1280, 720}, {720, 1280}, {2560, 720}} {
				p.Window.Pixels = size
				p.Look()
				wantMazeClear(p)
			}
		})
	}
}

func wantMazeClear(p *viewtest.Player) {
	p.T.Helper()
	play, panels := p.UI.Pixels(p.Maze), 0
	for _, op := range p.UI.List().Ops {
		if op.Color != theme.Panel {
			continue
		}
		if panels++; op.Dst.Overlaps(play) {
			p.T.Fatalf("in a window of %v, a panel at %v covers the maze at %v", p.Window.Pixels, op.Dst, play)
		}
	}
	if panels == 0 {
		p.T.Fatal("there is no HUD")
	}
}

// A flippingDisplay holds each frame until its flip.
type flippingDisplay struct {
	device.Display
	start time.Time
}

func (d flippingDisplay) Present(frame *draw.List) error {
	time.Sleep(3 * time.Millisecond)
	frame.Painted = time.Now()
	time.Sleep(d.FramePeriod() - time.Since(d.start)%d.FramePeriod())
	return nil
}

func TestTheHUDEstimatesKeyToScreenOnlyWhereItCan(t *testing.T) {
	for lowLatency, want := range map[bool][2]string{true: {"21 ms", "55 ms"}, false: {">17 ms", ">50 ms"}} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t, func(o *view.Options) { o.Settings.LowLatency = lowLatency })
			p.Display = flippingDisplay{p.Window, time.Now()}
			if err := local.PlayTwo(p.App, modes.Plan{Practice: true}.Wish()); err != nil {
				t.Fatal(err)
			}
			p.RunFor(3 * time.Second)
			var delayed match.Net
			delayed.InputDelay = 2
			if got := [2]string{arena.KeyToScreen(p.App, nil), arena.KeyToScreen(p.App, &delayed)}; got != want {
				t.Errorf("with low latency %v, and delays of 0 and 2: %q, want %q", lowLatency, got, want)
			}
		})
	}
}
