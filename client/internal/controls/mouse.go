package controls

import (
	"image"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

const (
	// nudgePixels is how far the mouse must go to take the aim: more than a knock on the desk moves it.
	nudgePixels = 24
	// restTime is how long it must lie still before a key or a pad takes the aim back.
	restTime = time.Second
)

var mouseButtons = [device.MouseButtonCount]model.Buttons{
	device.MouseLeft: model.Fire, device.MouseRight: model.Dash, device.MouseMiddle: model.Backtrack,
}

// A mouse aims from when it is moved or clicked in a match, until it is left
// alone and the player fires some other way.
type mouse struct {
	down  [device.MouseButtonCount]bool
	aims  bool
	place fixed.Vec // in the world

	anchor *image.Point // where a nudge is measured from, once the mouse has been seen
	used   time.Time
}

func (m *mouse) press(e device.MouseEvent, steering bool) {
	if m.down[e.Button] = e.Down; e.Down && steering {
		m.use()
	}
}

func (m *mouse) move(to image.Point, steering bool) {
	if m.anchor == nil || !steering {
		m.anchor = &to
		return
	}
	gone := to.Sub(*m.anchor)
	if m.aims || math.Hypot(float64(gone.X), float64(gone.Y)) >= nudgePixels {
		m.anchor = &to
		m.use()
	}
}

func (m *mouse) use() { m.aims, m.used = true, time.Now() }

// yield gives up the aim, unless the mouse is in use.
func (m *mouse) yield() { m.aims = m.aims && time.Since(m.used) < restTime }

func (m *mouse) held() (held model.Buttons) {
	for button, down := range m.down {
		if down {
			held |= mouseButtons[button]
		}
	}
	return held
}
