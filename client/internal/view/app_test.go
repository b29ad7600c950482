package view

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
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
			p := newPlayer(t)
			p.window.refresh, p.window.present, p.window.drag = time.Second/time.Duration(c.hertz), c.present, c.drag
			p.showHUD = true
			if err := p.showOffline(modes.Wish{Classic: &wish}, bots()); err != nil {
				t.Fatal(err)
			}
			m, reached := p.screens[1].(*offlineScreen).match, make(chan *model.World, 1)
			time.AfterFunc(seconds*time.Second, func() { reached <- m.Status().ConfirmedWorld })
			p.runFor(seconds*time.Second + time.Millisecond)
			if got := <-reached; got.Hash() != undrawn.Hash() {
				t.Errorf("%s: at tick %d with hash %x, want tick %d with %x", name, got.Tick, got.Hash(), undrawn.Tick, undrawn.Hash())
			}
			if got := p.window.frames; got < c.frames || got > c.frames+c.frames/20+2 {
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
		p := newPlayer(t)
		p.window.size, p.showHUD = image.Pt(1280, 720), true
		bots := [2]match.Player{{Pilot: match.Fighter(sim.Hard, 1), Person: true}, {Pilot: match.Fighter(sim.Hard, 2)}}
		if err := p.showOffline(modes.Plan{Seed: new(uint64(3))}.Wish(), bots); err != nil {
			t.Fatal(err)
		}
		for range 60 * 60 {
			p.look()
			time.Sleep(time.Second / 60)
		}
		for _, op := range p.ui.List().Ops {
			if op.Picture != nil && op.Picture.Size.X > 1024 {
				t.Fatalf("the atlas has grown to %v, which takes 24 MB more", op.Picture.Size)
			}
		}
	})
}

func TestAStillScreenIsDrawnOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.choose(rowBot)
		if p.runFor(time.Second); p.window.frames != 1 {
			t.Errorf("%d frames", p.window.frames)
		}
	})
}

func TestMenusAndAMinimisedWindowDrawLittle(t *testing.T) {
	for event, most := range map[device.Event]int{
		device.FocusEvent{Focused: true}: 32, device.FocusEvent{}: 12, device.VisibilityEvent{}: 0,
	} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayer(t)
			p.window.refresh = time.Second / 240
			p.handle(event)
			if p.runFor(time.Second); p.window.frames > most {
				t.Errorf("after %#v: %d frames in a second", event, p.window.frames)
			}
		})
	}
}
