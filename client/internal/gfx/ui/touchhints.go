package ui

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
)

// This file draws hints for a touchscreen, which has no keys to name. One that can be
// clicked becomes a button, and one with two clicks has an arrow at each end.

const (
	touchHeight = 38
	touchGap    = 8
	touchMargin = 16 // beside a button's words
	touchArrow  = 30
)

var touchStyle = theme.Small.Sized(17).Aligned(draw.Center)

func (u *UI) touchHints(at draw.Point, align draw.Align, hints []Hint) {
	onlyForKeys := func(hint Hint) bool { return len(hint.Keys) > 0 && len(hint.Clicks) == 0 }
	hints = slices.DeleteFunc(slices.Clone(hints), onlyForKeys)
	width := -float64(touchGap)
	for _, hint := range hints {
		width += u.touchWidth(hint) + touchGap
	}
	row := draw.Box(at.X-width*float64(align)/2, at.Y-touchHeight/2, width, touchHeight)
	for _, hint := range hints {
		u.touchHint(row.CutLeft(u.touchWidth(hint)), hint)
		row.CutLeft(touchGap)
	}
}

func (u *UI) touchWidth(hint Hint) float64 {
	if len(hint.Clicks) == 2 {
		return u.Width(hint.Does, touchStyle) + 2*touchArrow
	}
	return u.Width(hint.Does, touchStyle) + 2*touchMargin
}

func (u *UI) touchHint(area draw.Rect, hint Hint) {
	style, middle := touchStyle, area.Center()
	if len(hint.Clicks) > 0 {
		u.Panel(area, corner, 1, theme.Raised, theme.Edge)
		style.Color = theme.Ink
	}
	if hint.Color.A > 0 {
		style.Color = hint.Color
	}
	u.Text(hint.Does, middle, style)
	if len(hint.Clicks) == 2 {
		u.Icon(draw.Chevron, draw.Pt(area.X+touchArrow/2, middle.Y), 8, draw.West, theme.Accent)
		u.Icon(draw.Chevron, draw.Pt(area.Right()-touchArrow/2, middle.Y), 8, draw.East, theme.Accent)
	}
	share := area.W / float64(len(hint.Clicks))
	for _, click := range hint.Clicks {
		u.Link(area.CutLeft(share), click)
	}
}
