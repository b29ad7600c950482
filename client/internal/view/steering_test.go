package view_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestATapFiresExactlyOneShot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Choose(1)
		p.Choose(0)
		p.WantScreen("Round 1")
		time.Sleep(5 * time.Second)
		p.Tap(device.KeySpace)
		p.RunFor(3 * time.Second)
		if shots := slices.DeleteFunc(p.Window.Heard, func(c sound.Clip) bool { return c != sound.Shot }); len(shots) != 1 {
			t.Errorf("%d shots", len(shots))
		}
	})
}

func TestWhatIsHeldAsAMenuClosesSteersButDoesNotFire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Choose(viewtest.RowBot)
		p.Choose(0)
		p.Tap(device.KeyEscape)
		p.Handle(device.ButtonEvent{Button: device.PadLeft, Down: true})
		p.Handle(device.KeyEvent{Key: device.KeyLeftShift, Down: true})
		p.Tap(device.KeyD)
		tick := func() classic.Input { return classic.Input(p.Pilot().Input(new(modes.State), 0)) }
		if got := tick(); got != 0 {
			t.Errorf("under the menu, a tick gets %v", got)
		}
		p.Handle(device.ButtonEvent{Button: device.PadSouth, Down: true}) // Resume
		for range 2 {
			if got := tick(); got != classic.Left|classic.Lock {
				t.Errorf("after it, a tick gets %v", got)
			}
		}
	})
}

func TestHintsAreLabelledByLayout(t *testing.T) {
	p := viewtest.New(t)
	p.Window.Labels = map[device.Key]string{device.KeyW: "Z", device.KeyA: "Q"}
	if got := p.SteeringHints(true)[0].Keys; !slices.Equal(got, []string{"Z", "Q", "S", "D"}) {
		t.Errorf("on AZERTY, movement is labelled %q", got)
	}
}
