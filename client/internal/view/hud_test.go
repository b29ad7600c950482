package view

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/match"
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
			p := newPlayer(t)
			// The countdown's card is in another colour.
			if err := p.PlayTwo(modes.Plan{Mode: modes.Classic, Maze: &maze.Layout{Grid: grid}}.Wish()); err != nil {
				t.Fatal(err)
			}
			p.tap(device.KeyF3)
			for _, size := range []image.Point{{640, 360}, {1280, 720}, {720, 1280}, {2560, 720}} {
				p.window.size = size
				p.look()
				wantMazeClear(p)
			}
		})
	}
}

func wantMazeClear(p *player) {
	p.t.Helper()
	play, panels := p.ui.Pixels(p.maze), 0
	for _, op := range p.ui.List().Ops {
		if op.Color != theme.Panel {
			continue
		}
		if panels++; op.Dst.Overlaps(play) {
			p.t.Fatalf("in a window of %v, a panel at %v covers the maze at %v", p.window.size, op.Dst, play)
		}
	}
	if panels == 0 {
		p.t.Fatal("there is no HUD")
	}
}

// A flippingDisplay holds each frame until its flip.
type flippingDisplay struct {
	*fakeDisplay
	start time.Time
}

func (d flippingDisplay) Present(frame *draw.List) error {
	time.Sleep(3 * time.Millisecond)
	frame.Painted = time.Now()
	time.Sleep(d.refresh - time.Since(d.start)%d.refresh)
	return nil
}

func TestTheHUDEstimatesKeyToScreenOnlyWhereItCan(t *testing.T) {
	for lowLatency, want := range map[bool][2]string{true: {"21 ms", "55 ms"}, false: {">17 ms", ">50 ms"}} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayer(t, func(o *Options) { o.Settings.LowLatency = lowLatency })
			p.display = flippingDisplay{p.window, time.Now()}
			if err := p.PlayTwo(modes.Plan{Practice: true}.Wish()); err != nil {
				t.Fatal(err)
			}
			p.runFor(3 * time.Second)
			var delayed match.Net
			delayed.InputDelay = 2
			if got := [2]string{p.windowFigures(nil)[1].value, p.windowFigures(&delayed)[1].value}; got != want {
				t.Errorf("with low latency %v, and delays of 0 and 2: %q, want %q", lowLatency, got, want)
			}
		})
	}
}
