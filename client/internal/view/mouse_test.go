package view

import (
	"image"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

func TestTheGunPointsAtTheMouseInAnyWindow(t *testing.T) {
	for _, size := range []image.Point{{640, 360}, {500, 900}} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayer(t)
			p.window.size = size
			p.choose(rowTwo)
			p.choose(0)
			// The maze is in the middle of the window's width, and these are far above and below it.
			for y, want := range map[int]float64{-20_000: math.Pi / 2, 20_000: 3 * math.Pi / 2} {
				p.handle(device.PointerEvent{})
				p.handle(device.PointerEvent{At: image.Pt(size.X/2, y)})
				p.look()
				time.Sleep(time.Second / 10)
				if got := p.screens[2].(*offlineScreen).match.Status().ConfirmedWorld.Bodies[0].Aim; math.Abs(got-want) > 0.01 {
					t.Errorf("in %v, the mouse at height %d aims at %.2f, want %.2f", size, y, got, want)
				}
			}
		})
	}
}

func TestTheAimGoesToWhateverThePlayerIsUsing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := steering(device.PointerEvent{At: image.Pt(100, 100)})
		fire := device.KeyEvent{Key: device.KeySpace, Down: true}
		for _, step := range []struct {
			what  string
			after time.Duration
			event device.Event
			want  model.Aiming
		}{
			{"a knock on the desk", 0, device.PointerEvent{At: image.Pt(105, 103)}, model.ByMoving},
			{"a real move", 0, device.PointerEvent{At: image.Pt(130, 100)}, model.AtPlace},
			{"the fire key, with a hand on the mouse", restTime / 2, fire, model.AtPlace},
			{"the right stick", 0, device.AimEvent{X: 1}, model.Along},
			{"its release", 0, device.AimEvent{}, model.AtPlace},
			{"the fire key, with the mouse at rest", restTime, fire, model.ByMoving},
			{"a click", 0, device.MouseEvent{Down: true}, model.AtPlace},
			{"another window", 0, device.FocusEvent{}, model.ByMoving},
		} {
			time.Sleep(step.after)
			if c.handle(step.event); c.alone()().Aiming != step.want || c.set(1)() != (model.Intent{}) {
				t.Errorf("after %s, player 1 aims by %d, and player 2 intends %+v", step.what, c.alone()().Aiming, c.set(1)())
			}
		}
	})
}

func TestEveryDeviceDashesAndBacktracksButNotByClosingAMenu(t *testing.T) {
	for event, want := range map[device.Event]model.Buttons{
		device.KeyEvent{Key: device.KeyE, Down: true}:             model.Dash,
		device.KeyEvent{Key: device.KeyPeriod, Down: true}:        model.Backtrack,
		device.MouseEvent{Button: device.MouseLeft, Down: true}:   model.Fire,
		device.MouseEvent{Button: device.MouseRight, Down: true}:  model.Dash,
		device.MouseEvent{Button: device.MouseMiddle, Down: true}: model.Backtrack,
		device.ButtonEvent{Button: device.PadEast, Down: true}:    model.Dash,
		device.ButtonEvent{Button: device.PadNorth, Down: true}:   model.Backtrack,
	} {
		c := steering(event)
		held := c.alone()().Buttons
		c.enable(false)
		c.enable(true)
		if after := c.alone()().Buttons; held != want || after != 0 {
			t.Errorf("%#v holds %08b, and %08b after a menu", event, held, after)
		}
	}
}

// sight returns the way from the first player to the first dot of their sight, as drawn.
func (p *player) sight() image.Point {
	var body image.Point
	for _, op := range p.ui.List().Ops {
		middle := op.Dst.Min.Add(op.Dst.Max).Div(2)
		if op.Additive && op.Color == theme.Players[0].Fade(0.5) {
			body = middle
		}
		if op.Color == theme.Players[0].Fade(0.6) && body != (image.Point{}) {
			return middle.Sub(body)
		}
	}
	p.t.Fatal("no sight is drawn")
	return image.Point{}
}

func TestTheAimIsDrawnWhereItPointsBeforeAnyTickHasIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		if err := p.showLesson(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second + time.Millisecond) // and from here the clock stands still
		p.look()
		p.handle(device.PointerEvent{At: image.Pt(300, 0)})
		p.handle(device.PointerEvent{At: image.Pt(0, 200)})
		if p.look(); p.sight().X >= 0 {
			t.Errorf("with the mouse on the left, the sight is at %v", p.sight())
		}
		p.handle(device.AimEvent{Y: 1})
		if p.look(); p.sight().X != 0 || p.sight().Y <= 0 {
			t.Errorf("with the stick down, the sight is at %v", p.sight())
		}
	})
}

func TestATickHasTheMousesPlaceWithNoFrameBetween(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		if err := p.showLesson(); err != nil {
			t.Fatal(err)
		}
		p.look()
		p.handle(device.PointerEvent{At: image.Pt(300, 0)})
		p.handle(device.PointerEvent{At: image.Pt(0, 200)})
		if intent := p.controls.take(0); intent.Target.X >= 0 {
			t.Errorf("the mouse is on the left, and the tick aims at %v", intent.Target)
		}
	})
}
