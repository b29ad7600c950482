package ui

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// The spacing of a column of controls.
const (
	RowHeight = 50
	RowGap    = 10
)

const (
	corner  = 10
	padding = 20
)

var label = theme.Heading.Sized(20)

// Row takes the place for one control off the top of a column.
func Row(column *draw.Rect) draw.Rect {
	row := column.CutTop(RowHeight)
	column.CutTop(RowGap)
	return row
}

// Card draws a panel for other things to sit on.
func (u *UI) Card(area draw.Rect) { u.Panel(area, 16, 1, theme.Panel, theme.Edge) }

// plate draws what a control sits on, and returns the room inside.
func (u *UI) plate(area draw.Rect, focused bool) draw.Rect {
	if focused {
		u.Panel(area, corner, 2, theme.Raised.Mix(theme.Accent, 0.1), theme.Accent)
	} else {
		u.Round(area, corner, theme.Raised.Mix(theme.Panel, 0.4))
	}
	return area.Inset(padding, 0)
}

// pressed reports whether a control was clicked or accepted.
func (u *UI) pressed(focused, clicked bool) bool {
	accepted := focused && u.Input.Action == Accept
	if !clicked && !accepted {
		return false
	}
	u.Input, u.Sound = Input{}, sound.MenuPick
	return true
}

// Button draws a button, with a note at its right, and reports a press.
func (u *UI) Button(area draw.Rect, text, note string) bool {
	focused, clicked := u.control(area)
	style, noteStyle := label, theme.Small.Aligned(draw.Right)
	inside, y := area.Inset(padding, 0), area.Center().Y
	if focused {
		u.Round(area, corner, theme.Accent)
		style.Color, noteStyle.Color = theme.Night, theme.Night.Mix(theme.Accent, 0.18)
	} else {
		u.plate(area, false)
	}
	used := u.Text(u.Fit(text, inside.W, style), draw.Pt(inside.X, y), style)
	u.Text(u.Fit(note, inside.W-used-padding, noteStyle), draw.Pt(inside.Right(), y), noteStyle)
	return u.pressed(focused, clicked)
}

// Tile draws an empty button for its caller to draw on, and reports a press.
func (u *UI) Tile(area draw.Rect) bool {
	focused, clicked := u.control(area)
	u.plate(area, focused)
	return u.pressed(focused, clicked)
}

// Choice draws a value between two arrows, and returns -1 or 1 if one was used.
func (u *UI) Choice(area draw.Rect, text, value string) (step int) {
	focused, clicked := u.control(area)
	slot, arrows := u.setting(area, focused, text, value)
	u.Icon(draw.Chevron, draw.Pt(slot.X+6, slot.Center().Y), 9, draw.West, arrows)

	switch {
	case focused && u.Took(Left), clicked && u.Pointing(draw.Box(slot.X-padding, area.Y, slot.W/2, area.H)):
		step = -1
	case focused && u.Took(Right), u.pressed(focused, clicked):
		step = 1
	default:
		return 0
	}
	u.Sound = sound.MenuMove
	return step
}

// Opener draws a value that is chosen on another screen, and reports a wish to go there.
func (u *UI) Opener(area draw.Rect, text, value string) bool {
	focused, clicked := u.control(area)
	u.setting(area, focused, text, value)
	if focused && u.Moved(Right) {
		return true
	}
	return u.pressed(focused, clicked)
}

// Fact draws a value that is not the player's to change, in line with those that are.
func (u *UI) Fact(area draw.Rect, text, value string) {
	u.Round(area, corner, theme.Panel)
	inside, style := area.Inset(padding, 0), theme.Body.In(theme.Ink).Aligned(draw.Center)
	u.Text(text, draw.Pt(inside.X, area.Center().Y), label.In(theme.Muted))
	slot := valueSlot(inside)
	u.Text(u.Fit(value, slot.W, style), slot.Center(), style)
}

func valueSlot(inside draw.Rect) draw.Rect { return inside.CutRight(min(230, inside.W*0.58)) }

// setting draws a name, its value and an arrow onward. It returns the value's place and the arrow's colour.
func (u *UI) setting(area draw.Rect, focused bool, text, value string) (slot draw.Rect, arrows draw.Color) {
	inside, y := u.plate(area, focused), area.Center().Y
	u.Text(text, draw.Pt(inside.X, y), label)

	slot, arrows = valueSlot(inside), theme.Faint
	if focused {
		arrows = theme.Accent
	}
	style := theme.Body.In(theme.Ink).Aligned(draw.Center)
	u.Icon(draw.Chevron, draw.Pt(slot.Right()-6, y), 9, draw.East, arrows)
	u.Text(u.Fit(value, slot.W-40, style), slot.Center(), style)
	return slot, arrows
}

// Cycle steps through the values from 0 to count-1, and round again.
func Cycle[T ~int | ~uint8](value T, step, count int) T {
	return T((int(value) + step + count) % count)
}
