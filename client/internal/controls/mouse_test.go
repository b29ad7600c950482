package controls

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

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
			if c.Handle(step.event); c.Alone()().Aiming != step.want || c.Set(1)() != (model.Intent{}) {
				t.Errorf("after %s, player 1 aims by %d, and player 2 intends %+v", step.what, c.Alone()().Aiming, c.Set(1)())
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
		held := c.Alone()().Buttons
		c.Enable(false)
		c.Enable(true)
		if after := c.Alone()().Buttons; held != want || after != 0 {
			t.Errorf("%#v holds %08b, and %08b after a menu", event, held, after)
		}
	}
}
