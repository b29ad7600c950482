package controls

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func steering(events ...device.Event) *Controls {
	var c Controls
	c.Bind(new(settings.Default()))
	c.Enable(true)
	for _, event := range events {
		c.Handle(event)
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
	wantTicks(t, c.Alone(), classic.Fire, 0, 0)
}

// A shrinking delay leaves two ticks between one reading and the next, which is time for a finger to come up and go down.
func TestASecondTapBeforeTheNextTickIsNotMergedWithTheFirst(t *testing.T) {
	down, up := device.KeyEvent{Key: device.KeySpace, Down: true}, device.KeyEvent{Key: device.KeySpace}
	c := steering(down)
	wantTicks(t, c.Alone(), classic.Fire)
	for _, event := range []device.Event{up, down, up} {
		c.Handle(event)
	}
	wantTicks(t, c.Alone(), 0, classic.Fire, 0)
}

func TestInputGoesNeutralWhenFocusIsLostOrAMenuOpens(t *testing.T) {
	c := steering(device.KeyEvent{Key: device.KeyD, Down: true})
	wantTicks(t, c.Alone(), classic.Right, classic.Right)
	c.Handle(device.FocusEvent{})
	wantTicks(t, c.Alone(), 0)

	c.Handle(device.KeyEvent{Key: device.KeyD, Down: true})
	c.Enable(false)
	c.Handle(device.KeyEvent{Key: device.KeyEnter, Down: true})
	wantTicks(t, c.Alone(), 0)
}

func TestAnUnpluggedPadGoesNeutralAndWorksWhenItReturns(t *testing.T) {
	lean := device.ButtonEvent{Button: device.PadLeft, Down: true}
	c := steering(lean)
	wantTicks(t, c.Alone(), classic.Left, classic.Left)
	c.Handle(device.PadEvent{})
	wantTicks(t, c.Alone(), 0)
	c.Handle(device.PadEvent{Plugged: true})
	c.Handle(lean)
	wantTicks(t, c.Alone(), classic.Left)
}

func TestTwoPlayersEachHaveTheirOwnKeysAndPad(t *testing.T) {
	c := steering(
		device.KeyEvent{Key: device.KeyW, Down: true}, device.ButtonEvent{Pad: 0, Button: device.PadWest, Down: true},
		device.KeyEvent{Key: device.KeyLeft, Down: true}, device.ButtonEvent{Pad: 1, Button: device.PadSouth, Down: true},
	)
	wantTicks(t, c.Set(0), classic.Up|classic.Lock)
	wantTicks(t, c.Set(1), classic.Left|classic.Fire)
}
