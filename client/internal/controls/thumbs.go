package controls

import (
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// Thumbs are what a player is doing on a touchscreen.
type Thumbs struct {
	// Walk and Aim are two sticks, as a gamepad's: x and y from -1 to 1, y downward, and zero at rest.
	Walk, Aim [2]float64
	Held      model.Buttons
}

// aimLingers is how many ticks an aim outlasts its thumb, since lifting that is what fires.
// The shot may first wait for the gun, and then wind up.
const aimLingers = 15

type thumbs struct {
	held   model.Buttons
	aim    fixed.Vec // zero if there is none
	fading int       // the ticks that are left of an aim whose thumb has gone
}

// Touch notes what the thumbs are doing now.
func (c *Controls) Touch(now Thumbs) {
	c.change(func() {
		c.mouse.aims = false
		t := &c.thumbs
		t.held = now.Held | meaning(device.Stick(now.Walk[0], now.Walk[1]))
		if aim := along(now.Aim[0], now.Aim[1]); aim != (fixed.Vec{}) {
			t.aim, t.fading = aim, 0
		} else if t.fading == 0 {
			t.fading = aimLingers
		}
	})
}

func (t *thumbs) tick() {
	if t.fading == 1 {
		t.aim = fixed.Vec{}
	}
	t.fading = max(0, t.fading-1)
}
