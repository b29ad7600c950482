package local

import (
	"image"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestTwoDiagonalKeysLetGoAMomentApartLeaveTheAimDiagonal(t *testing.T) {
	const ms = time.Millisecond
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic, modes.Ricochet} {
		for apart, want := range map[time.Duration]float64{0: 45, 30 * ms: 45, 60 * ms: 45, 120 * ms: 0} {
			synctest.Test(t, func(t *testing.T) {
				p := viewtest.New(t)
				if err := PlayTwo(p.App, modes.Plan{Mode: mode, Practice: true}.Wish()); err != nil {
					t.Fatal(err)
				}
				p.Look()
				// Each try falls at another phase of the tick.
				for range 8 {
					time.Sleep(time.Second + 2*ms)
					p.Handle(device.KeyEvent{Key: device.KeyW, Down: true})
					p.Handle(device.KeyEvent{Key: device.KeyD, Down: true})
					time.Sleep(100 * ms)
					p.Handle(device.KeyEvent{Key: device.KeyW})
					time.Sleep(apart)
					p.Handle(device.KeyEvent{Key: device.KeyD})
					time.Sleep(100 * ms)
					aim := p.Screens()[1].(*matchScreen).match.Status().Worlds.Newest().Bodies[0].Aim
					if got := math.Round(aim * 180 / math.Pi); got != want {
						t.Fatalf("%v, %v apart: the aim is %v°, want %v°", mode, apart, got, want)
					}
				}
			})
		}
	}
}

func TestTheGunPointsAtTheMouseInAnyWindow(t *testing.T) {
	for _, size := range []image.Point{{640, 360}, {500, 900}} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t)
			p.Window.Pixels = size
			p.Choose(viewtest.RowTwo)
			p.Choose(0)
			// The maze is in the middle of the window's width, and these are far above and below it.
			for y, want := range map[int]float64{-20_000: math.Pi / 2, 20_000: 3 * math.Pi / 2} {
				p.Handle(device.PointerEvent{})
				p.Handle(device.PointerEvent{At: image.Pt(size.X/2, y)})
				p.Look()
				time.Sleep(time.Second / 10)
				if got := p.Screens()[2].(*matchScreen).match.Status().ConfirmedWorld.Bodies[0].Aim; math.Abs(got-want) > 0.01 {
					t.Errorf("in %v, the mouse at height %d aims at %.2f, want %.2f", size, y, got, want)
				}
			}
		})
	}
}

// sight returns the way from the first player to the first dot of their sight, as drawn.
func sight(p *viewtest.Player) image.Point {
	var body image.Point
	for _, op := range p.UI.List().Ops {
		middle := op.Dst.Min.Add(op.Dst.Max).Div(2)
		if op.Additive && op.Color == theme.Players[0].Fade(0.5) {
			body = middle
		}
		if op.Color == theme.Players[0].Fade(0.6) && body != (image.Point{}) {
			return middle.Sub(body)
		}
	}
	p.T.Fatal("no sight is drawn")
	return image.Point{}
}

func TestTheAimIsDrawnWhereItPointsBeforeAnyTickHasIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		if err := ShowLesson(p.App); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second + time.Millisecond) // and from here the clock stands still
		p.Look()
		p.Handle(device.PointerEvent{At: image.Pt(300, 0)})
		p.Handle(device.PointerEvent{At: image.Pt(0, 200)})
		if p.Look(); sight(p).X >= 0 {
			t.Errorf("with the mouse on the left, the sight is at %v", sight(p))
		}
		p.Handle(device.AimEvent{Y: 1})
		if p.Look(); sight(p).X != 0 || sight(p).Y <= 0 {
			t.Errorf("with the stick down, the sight is at %v", sight(p))
		}
	})
}

func TestATickHasTheMousesPlaceWithNoFrameBetween(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		if err := ShowLesson(p.App); err != nil {
			t.Fatal(err)
		}
		p.Look()
		p.Handle(device.PointerEvent{At: image.Pt(300, 0)})
		p.Handle(device.PointerEvent{At: image.Pt(0, 200)})
		if intent := p.Controls.Set(0)(); intent.Target.X >= 0 {
			t.Errorf("the mouse is on the left, and the tick aims at %v", intent.Target)
		}
	})
}

func TestAMouseThatAimsIsConfinedUntilAMenuOpens(t *testing.T) {
	p := viewtest.New(t)
	p.Choose(viewtest.RowTwo)
	p.Choose(0)
	for i, step := range []struct {
		event    device.Event
		confined bool
	}{
		{device.PointerEvent{}, false},
		{device.PointerEvent{At: image.Pt(300, 200)}, true},
		{device.KeyEvent{Key: device.KeyEscape, Down: true}, false},
	} {
		p.Handle(step.event)
		if p.Look(); p.Window.Confined != step.confined {
			t.Errorf("after step %d, confined is %v", i, p.Window.Confined)
		}
	}
}
