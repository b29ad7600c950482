package ui

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/typeset"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// A Field is a line of text to type or paste into.
type Field struct {
	Label       string
	Placeholder string
	Style       draw.Style
	Limit       int // characters
	// Code says that it takes a code: that has no spelling to correct, and a paste replaces all of it.
	Code bool
}

// Field draws a field, edits text, and reports whether it was accepted.
func (u *UI) Field(area draw.Rect, f Field, text *string) bool {
	focused, clicked := u.control(area)
	inside := u.plate(area, focused)
	if corner := inside.CutRight(spellWidth); focused && u.Device != Touchscreen { // a phone has keys of its own
		u.spellLink(corner)
	}
	if f.Label != "" {
		u.Text(f.Label, draw.Pt(inside.CutLeft(124).X, area.Center().Y), label)
	}
	if !focused {
		u.drawTyped(u.Tail(plain.Line(*text), inside.W, f.Style), inside, f)
		return false
	}

	u.editor.follow(area, *text)
	u.edit(f)
	*text = u.editor.text
	u.Typing = &device.TextField{
		Text: plain.Line(*text), Placeholder: f.Placeholder, Code: f.Code,
		Area: u.Pixels(inside), Size: u.Pixel(draw.Pt(f.Style.Size, 0)).X, Color: f.Style.Color,
	}
	if !u.DisplayEdits {
		u.drawEditor(inside, f, clicked)
	}
	return u.pressed(focused, false)
}

func (u *UI) drawTyped(shown string, area draw.Rect, f Field) (width float64) {
	at := draw.Pt(area.X, area.Center().Y)
	if shown == "" {
		u.Text(u.Fit(f.Placeholder, area.W, f.Style), at.Add(4, 0), f.Style.In(theme.Faint))
	}
	return u.Text(shown, at, f.Style)
}

// drawEditor draws as much of the text as fits around the caret, which a click moves.
func (u *UI) drawEditor(area draw.Rect, f Field, clicked bool) {
	e := &u.editor
	before := u.Tail(plain.Line(e.text[:e.caret])+e.composing, area.W-2*f.Style.Size, f.Style)
	width := u.drawTyped(u.Fit(before+plain.Line(e.text[e.caret:]), area.W, f.Style), area, f)
	start, onward := area.X, 1.0
	if typeset.RightToLeft(e.text + e.composing) {
		start, onward = area.X+width, -1
	}
	widthOf := func(part string) float64 { return onward * u.Width(plain.Line(part), f.Style) }
	caret := draw.Pt(start+widthOf(before), area.Center().Y).Around(2, f.Style.Size*1.1)
	// fromCaret returns the part of the line that reaches some way to one side of the caret.
	fromCaret := func(by float64) draw.Rect {
		x := max(area.X, min(area.Right(), caret.X+by))
		return draw.Box(min(x, caret.X), caret.Y, math.Abs(x-caret.X), caret.H)
	}

	selected := widthOf(e.selected())
	if e.anchor < e.caret {
		selected = -selected
	}
	u.Fill(fromCaret(selected), theme.Accent.Fade(0.35))
	composed := fromCaret(-widthOf(e.composing))
	u.Fill(composed.CutBottom(2), f.Style.Color)
	if u.Now.UnixMilli()%1000 < 600 {
		u.Fill(caret, theme.Accent)
	}
	u.Typing.Caret = u.Pixels(caret)
	if clicked {
		u.slideCaret(onward*(u.Point(u.Input.Pointer).X-caret.X), f.Style)
	}
}

// slideCaret moves the caret through the text, forward or back, by the whole characters nearest to a width.
func (u *UI) slideCaret(by float64, style draw.Style) {
	e, left := &u.editor, math.Abs(by)
	for {
		from := e.caret
		e.moveTo(from, false)
		e.step(by > 0, false, true)
		passed := u.Width(plain.Line(e.selected()), style)
		if e.caret == from || passed/2 > left {
			e.moveTo(from, false)
			return
		}
		left -= passed
	}
}

const spellWidth = 34

// spellLink is a little keyboard, by which a mouse asks for one on the screen.
func (u *UI) spellLink(area draw.Rect) {
	color, middle := theme.Muted, area.Center().Add(4, 0)
	if u.Link(area, Input{Action: Spell}) {
		color = theme.Accent
	}
	u.Round(middle.Around(28, 20), 4, color)
	for _, x := range [...]float64{-9, -3, 3, 9} {
		u.Fill(middle.Add(x, -4).Around(4, 4), theme.Night)
	}
	u.Fill(middle.Add(0, 4).Around(16, 4), theme.Night)
}
