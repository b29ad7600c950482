package view

import (
	"math"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// A thumbPad is a stick or a button on a touchscreen.
type thumbPad struct {
	label   string
	buttons model.Buttons // that it works
	stick   bool
	// corner is where it rests: so far from the left edge, or if negative from the right, and from the bottom.
	corner draw.Point
}

// The pads. On a phone they lie beside the maze.
var (
	walkPad      = &thumbPad{"MOVE", model.Up | model.Down | model.Left | model.Right, true, draw.Pt(180, 190)}
	aimPad       = &thumbPad{"AIM, FIRE", model.Fire, true, draw.Pt(-230, 170)}
	dashPad      = &thumbPad{"DASH", model.Dash, false, draw.Pt(-90, 320)}
	backtrackPad = &thumbPad{"BACKTRACK", model.Backtrack, false, draw.Pt(-235, 385)}
	firePad      = &thumbPad{"FIRE", model.Fire, false, draw.Pt(-230, 170)}
	lockPad      = &thumbPad{"HOLD AIM", model.Fire | model.Lock, false, draw.Pt(-90, 320)}

	// The first of each has the left half of the screen. The second has what the others leave of the right.
	duelPads    = []*thumbPad{walkPad, aimPad, dashPad, backtrackPad}
	classicPads = []*thumbPad{walkPad, firePad, lockPad}
)

const (
	buttonRadius = 62
	// buttonReach is more, since a thumb presses without looking.
	buttonReach = 78
	knobRadius  = 36
)

// thumbPads returns those of the latest pass, which has none unless a person is steering.
func (a *App) thumbPads() []*thumbPad {
	switch {
	case !a.Wants.Steering || a.steeredIn == nil:
		return nil
	case HasMoves(a.steeredIn):
		return duelPads
	}
	return classicPads
}

func (p *thumbPad) restsAt(bounds draw.Rect) draw.Point {
	return draw.Pt(math.Mod(bounds.W+p.corner.X, bounds.W), bounds.H-p.corner.Y)
}

// thumbPadAt returns the pad that a thumb takes by landing somewhere, or nil.
func (a *App) thumbPadAt(at draw.Point) *thumbPad {
	pads, bounds := a.thumbPads(), a.UI.Bounds()
	if pads == nil {
		return nil
	}
	if at.X < bounds.W/2 {
		return pads[0]
	}
	for _, pad := range pads[2:] {
		if at.Distance(pad.restsAt(bounds)) < buttonReach {
			return pad
		}
	}
	return pads[1]
}

// draw comes after the screen's pass.
func (t *touchscreen) draw(a *App) {
	if !a.UsedTouch() {
		return
	}
	for _, pad := range a.thumbPads() {
		var on *finger
		if i := slices.IndexFunc(t.fingers, func(f finger) bool { return f.pad == pad }); i >= 0 {
			on = &t.fingers[i]
		}
		pad.draw(a, on)
	}
}

// draw shows a pad faintly, so that any maze beneath can be seen. A stick goes where its finger is.
func (p *thumbPad) draw(a *App, on *finger) {
	u, color := &a.UI, theme.Ink.Fade(0.4)
	middle, radius := p.restsAt(u.Bounds()), float64(buttonRadius)
	switch {
	case on != nil:
		color = theme.Accent.Fade(0.8)
	case a.Wants.Teaching&p.buttons != 0:
		color = theme.Gold.Fade(0.75 + 0.25*math.Sin(float64(u.Now.UnixMilli()%1000)/1000*2*math.Pi))
	}
	if p.stick {
		radius = stickReach
	}
	if p.stick && on != nil {
		middle = on.from
		u.Icon(draw.Disc, on.at, knobRadius, draw.East, color.Fade(0.6))
	} else {
		u.Text(p.label, middle, draw.Style{Font: draw.Bold, Size: 16, Color: color, Align: draw.Center})
	}
	u.Icon(draw.Disc, middle, radius, draw.East, color.Fade(0.12))
	u.Icon(draw.Ring, middle, radius, draw.East, color.Fade(0.8))
}
