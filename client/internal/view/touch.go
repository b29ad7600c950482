package view

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/controls"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// This file is what fingers mean. In a menu a tap is a click. In a fight the left half of the
// screen walks and the right half fires, each from wherever its thumb lands, and there are
// buttons for the rest. thumbpads.go lays those out and draws them.

const (
	// stickReach is how far a thumb goes to lean a stick fully. Any further, the stick follows it.
	stickReach = 80
	// tapSlop is how far a finger may slide and still be tapping.
	tapSlop    = 24
	maxFingers = 10
)

// A touchscreen follows the fingers that are down, oldest first.
type touchscreen struct{ fingers []finger }

type finger struct {
	id       int
	from, at draw.Point // from is where it landed, or the middle of its stick
	slid     bool
	pad      *thumbPad // that it is working, if any
}

// read returns what a finger's event means to the screen, and passes on what it means to a fight.
func (t *touchscreen) read(a *App, e device.TouchEvent) (input ui.Input) {
	at, tap := a.UI.Point(e.At), a.UI.Tap(e.At)
	index := slices.IndexFunc(t.fingers, func(f finger) bool { return f.id == e.Finger })
	switch {
	case index < 0 && e.Phase == device.TouchDown && len(t.fingers) < maxFingers:
		landed := finger{id: e.Finger, from: at, at: at}
		if onALink := !tap.Pointed; !onALink {
			landed.pad = a.thumbPadAt(at)
		}
		t.fingers = append(t.fingers, landed)
	case index < 0:
	case e.Phase == device.TouchUp || e.Phase == device.TouchCancelled:
		f := t.fingers[index]
		if e.Phase == device.TouchUp && f.fires() {
			t.steer(a, model.Fire)
		}
		if e.Phase == device.TouchUp && f.pad == nil && !f.slid {
			input = a.UI.Tap(a.UI.Pixel(f.from))
		}
		t.fingers = slices.Delete(t.fingers, index, index+1)
	default:
		t.fingers[index].moveTo(a, at)
	}
	t.steer(a, 0)
	return input
}

func (f *finger) moveTo(a *App, at draw.Point) {
	gone := at.Distance(f.from)
	f.at, f.slid = at, f.slid || gone > tapSlop
	// It may have landed before the fight began, or beside a link. Only a stick is taken up late.
	if pad := a.thumbPadAt(f.from); f.pad == nil && f.slid && pad != nil && pad.stick {
		f.pad = pad
	}
	if gone > stickReach {
		lean := stickReach / gone
		f.from = at.Add((f.from.X-at.X)*lean, (f.from.Y-at.Y)*lean)
	}
}

// lean returns how a finger leans its stick, which is not at all near the middle.
func (f *finger) lean() [2]float64 {
	if f.at.Distance(f.from) <= tapSlop {
		return [2]float64{}
	}
	return [2]float64{(f.at.X - f.from.X) / stickReach, (f.at.Y - f.from.Y) / stickReach}
}

// fires reports whether lifting the finger now is a shot. To bring it back to the middle first calls that off.
func (f *finger) fires() bool {
	calledOff := f.slid && f.lean() == [2]float64{}
	return f.pad == aimPad && !calledOff
}

// steer tells the controls what the fingers are doing, with any buttons more.
func (t *touchscreen) steer(a *App, more model.Buttons) {
	thumbs := controls.Thumbs{Held: more}
	for _, f := range t.fingers {
		switch f.pad {
		case nil:
		case walkPad:
			thumbs.Walk = f.lean()
		case aimPad:
			thumbs.Aim = f.lean()
		default:
			thumbs.Held |= f.pad.buttons
		}
	}
	a.Controls.Touch(thumbs)
}
