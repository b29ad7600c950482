package view_test

import (
	"errors"
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestNoDisplayChangesTheMatchsPaceOrItsHashes(t *testing.T) {
	const seconds = 10
	wish := classic.Wish{Rules: classic.DefaultRules(classic.Ricochet), Seed: new(uint64(7))}
	wish.Rules.CountdownTicks = 1
	bots := func() [2]match.Player {
		return [2]match.Player{{Pilot: match.Fighter(sim.Hard, 1), Person: true}, {Pilot: match.Random(2)}}
	}
	state, err := modes.Game{}.Open(modes.Wish{Classic: &wish}, 0)
	if err != nil {
		t.Fatal(err)
	}
	for players := bots(); state.Classic.Tick < seconds*sim.TicksPerSecond; {
		modes.Game{}.Step(&state, [2]modes.Input{players[0].Pilot.Input(&state, 0), players[1].Pilot.Input(&state, 1)})
	}
	undrawn := state.Classic

	for name, c := range map[string]struct {
		hertz, frames int
		present, drag time.Duration
	}{
		"30 Hz":                  {hertz: 30, frames: 300},
		"60 Hz":                  {hertz: 60, frames: 600},
		"144 Hz":                 {hertz: 144, frames: 1440},
		"240 Hz":                 {hertz: 240, frames: 2400},
		"each present takes 1 s": {hertz: 60, frames: 10, present: time.Second},
		"dragged for 15 s":       {hertz: 60, frames: 1, drag: 15 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t)
			p.Window.Refresh, p.Window.PresentTakes, p.Window.Drag = time.Second/time.Duration(c.hertz), c.present, c.drag
			p.ShowHUD = true
			m, err := match.StartOffline(match.OfflineConfig{Wish: modes.Wish{Classic: &wish}, Players: bots()})
			if err != nil {
				t.Fatal(err)
			}
			local.Show(p.App, m)
			reached := make(chan *model.World, 1)
			time.AfterFunc(seconds*time.Second, func() { reached <- m.Status().ConfirmedWorld })
			p.RunFor(seconds*time.Second + time.Millisecond)
			if got := <-reached; got.Hash() != undrawn.Hash() {
				t.Errorf("%s: at tick %d with hash %x, want tick %d with %x", name, got.Tick, got.Hash(), undrawn.Tick, undrawn.Hash())
			}
			if got := p.Window.Frames; got < c.frames || got > c.frames+c.frames/20+2 {
				t.Errorf("%s: %d frames, want about %d", name, got, c.frames)
			}
		})
	}
}

func TestAMinuteOfTheDuelFitsTheSmallestAtlas(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws thousands of frames")
	}
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Window.Pixels, p.ShowHUD = image.Pt(1280, 720), true
		bots := [2]match.Player{{Pilot: match.Fighter(sim.Hard, 1), Person: true}, {Pilot: match.Fighter(sim.Hard, 2)}}
		m, err := match.StartOffline(match.OfflineConfig{Wish: modes.Plan{Seed: new(uint64(3))}.Wish(), Players: bots})
		if err != nil {
			t.Fatal(err)
		}
		local.Show(p.App, m)
		for range 60 * 60 {
			p.Look()
			time.Sleep(time.Second / 60)
		}
		for _, op := range p.UI.List().Ops {
			if op.Picture != nil && op.Picture.Size.X > 1024 {
				t.Fatalf("the atlas has grown to %v, which takes 24 MB more", op.Picture.Size)
			}
		}
	})
}

func TestAStillScreenIsDrawnOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Choose(viewtest.RowBot)
		if p.RunFor(time.Second); p.Window.Frames != 1 {
			t.Errorf("%d frames", p.Window.Frames)
		}
	})
}

func TestMenusAndAMinimisedWindowDrawLittle(t *testing.T) {
	for event, most := range map[device.Event]int{
		device.FocusEvent{Focused: true}: 32, device.FocusEvent{}: 12, device.VisibilityEvent{}: 0,
	} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t)
			p.Window.Refresh = time.Second / 240
			p.Handle(event)
			if p.RunFor(time.Second); p.Window.Frames > most {
				t.Errorf("after %#v: %d frames in a second", event, p.Window.Frames)
			}
		})
	}
}

func TestAFrameThatFailsIsDroppedAndToldOfOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Choose(viewtest.RowReplays) // which stands still, so only a failure has it drawn again
		p.Window.Fault = errors.New("the device was lost")
		if p.RunFor(time.Second); p.Window.Frames < 10 || len(p.Notices()) != 1 {
			t.Errorf("it tried %d frames, and said %q", p.Window.Frames, p.Notices())
		}
	})
}
