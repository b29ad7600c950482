package view

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func steering(events ...device.Event) *controls {
	var c controls
	c.bind(new(settings.Default()))
	c.enable(true)
	for _, event := range events {
		c.handle(event)
	}
	return &c
}

func wantTicks(t *testing.T, c model.Pilot, inputs ...classic.Input) {
	t.Helper()
	for tick, want := range inputs {
		if got := classic.Input(c.Input(new(modes.State), 0)); got != want {
			t.Errorf("tick %d gets %v, want %v", tick, got, want)
		}
	}
}

func TestATapBetweenTwoTicksOrDuringAStallIsSeenOnce(t *testing.T) {
	c := steering(device.KeyEvent{Key: device.KeySpace, Down: true}, device.KeyEvent{Key: device.KeySpace})
	wantTicks(t, c.alone(), classic.Fire, 0, 0)
}

// A shrinking delay leaves two ticks between one reading and the next, which is time for a finger to come up and go down.
func TestASecondTapBeforeTheNextTickIsNotMergedWithTheFirst(t *testing.T) {
	down, up := device.KeyEvent{Key: device.KeySpace, Down: true}, device.KeyEvent{Key: device.KeySpace}
	c := steering(down)
	wantTicks(t, c.alone(), classic.Fire)
	for _, event := range []device.Event{up, down, up} {
		c.handle(event)
	}
	wantTicks(t, c.alone(), 0, classic.Fire, 0)
}

func TestATapFiresExactlyOneShot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.choose(1)
		p.choose(0)
		p.wantScreen("Round 1")
		time.Sleep(5 * time.Second)
		p.tap(device.KeySpace)
		p.runFor(3 * time.Second)
		if shots := slices.DeleteFunc(p.window.heard, func(c sound.Clip) bool { return c != sound.Shot }); len(shots) != 1 {
			t.Errorf("%d shots", len(shots))
		}
	})
}

func TestInputGoesNeutralWhenFocusIsLostOrAMenuOpens(t *testing.T) {
	c := steering(device.KeyEvent{Key: device.KeyD, Down: true})
	wantTicks(t, c.alone(), classic.Right, classic.Right)
	c.handle(device.FocusEvent{})
	wantTicks(t, c.alone(), 0)

	c.handle(device.KeyEvent{Key: device.KeyD, Down: true})
	c.enable(false)
	c.handle(device.KeyEvent{Key: device.KeyEnter, Down: true})
	wantTicks(t, c.alone(), 0)
}

func TestWhatIsHeldAsAMenuClosesSteersButDoesNotFire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.choose(rowBot)
		p.choose(0)
		p.tap(device.KeyEscape)
		p.handle(device.ButtonEvent{Button: device.PadLeft, Down: true})
		p.handle(device.KeyEvent{Key: device.KeyLeftShift, Down: true})
		p.tap(device.KeyD)
		wantTicks(t, p.Pilot(), 0)
		p.handle(device.ButtonEvent{Button: device.PadSouth, Down: true}) // Resume
		wantTicks(t, p.Pilot(), classic.Left|classic.Lock, classic.Left|classic.Lock)
	})
}

func TestAnUnpluggedPadGoesNeutralAndWorksWhenItReturns(t *testing.T) {
	lean := device.ButtonEvent{Button: device.PadLeft, Down: true}
	c := steering(lean)
	wantTicks(t, c.alone(), classic.Left, classic.Left)
	c.handle(device.PadEvent{})
	wantTicks(t, c.alone(), 0)
	c.handle(device.PadEvent{Plugged: true})
	c.handle(lean)
	wantTicks(t, c.alone(), classic.Left)
}

func TestTwoPlayersEachHaveTheirOwnKeysAndPad(t *testing.T) {
	c := steering(
		device.KeyEvent{Key: device.KeyW, Down: true}, device.ButtonEvent{Pad: 0, Button: device.PadWest, Down: true},
		device.KeyEvent{Key: device.KeyLeft, Down: true}, device.ButtonEvent{Pad: 1, Button: device.PadSouth, Down: true},
	)
	wantTicks(t, c.set(0), classic.Up|classic.Lock)
	wantTicks(t, c.set(1), classic.Left|classic.Fire)
}

func TestHintsAreLabelledByLayout(t *testing.T) {
	p := newPlayer(t)
	p.window.labels = map[device.Key]string{device.KeyW: "Z", device.KeyA: "Q"}
	if got := p.steeringHints(true)[0].Keys; !slices.Equal(got, []string{"Z", "Q", "S", "D"}) {
		t.Errorf("on AZERTY, movement is labelled %q", got)
	}
}
