package ui

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
)

// A Hint says what some keys do. One with no keys is a heading for those after it.
type Hint struct {
	Keys  []string
	Does  string
	Color draw.Color // of Does, if not the usual
	// Clicks, if there are any, are what a click on each of Keys stands for. The words go with the last.
	Clicks []Input
}

// Clicked returns the hint with an action for a click on each of its keys.
func (h Hint) Clicked(actions ...Action) Hint {
	for _, action := range actions {
		h.Clicks = append(h.Clicks, Input{Action: action})
	}
	return h
}

// Press returns the hint that these keys do something.
func Press(does string, keys ...string) Hint { return Hint{Keys: keys, Does: does} }

const (
	capHeight = 22
	capGap    = 3
	wordGap   = 5
	hintGap   = 22
	// linkHeight is more than a cap's, so that a hint is easy to hit.
	linkHeight = 36
)

var capStyle = draw.Style{Font: draw.Bold, Size: 13, Color: theme.Ink.Mix(theme.Muted, 0.4), Align: draw.Center}

// arrowKeys are drawn as shapes, since the font's arrows are too faint when small.
var arrowKeys = map[string]draw.Heading{"Up": draw.North, "Down": draw.South, "Left": draw.West, "Right": draw.East}

// Hints draws hints in a line through at, aligned to it.
func (u *UI) Hints(at draw.Point, align draw.Align, hints ...Hint) {
	if u.Device == Touchscreen {
		u.touchHints(at, align, hints)
		return
	}
	width := -float64(hintGap)
	for _, hint := range hints {
		for _, key := range hint.Keys {
			width += u.capWidth(key) + capGap
		}
		width += wordGap + u.Width(hint.Does, theme.Small) + hintGap
	}
	at.X -= width * float64(align) / 2
	for _, hint := range hints {
		at.X += u.hint(at, hint) + hintGap
	}
}

func (u *UI) hint(left draw.Point, hint Hint) (width float64) {
	style := theme.Small
	if hint.Color.A > 0 {
		style.Color = hint.Color
	}
	for i, key := range hint.Keys {
		at := left.Add(width, 0)
		area := draw.Box(at.X, at.Y-linkHeight/2, u.capWidth(key)+capGap, linkHeight)
		width += area.W
		if i == len(hint.Keys)-1 {
			area.W += wordGap + u.Width(hint.Does, style)
		}
		edge := theme.Edge
		if i < len(hint.Clicks) && u.Link(area, hint.Clicks[i]) {
			edge, style.Color = theme.Accent, theme.Accent
		}
		u.keyCap(at, key, edge)
	}
	return width + wordGap + u.Text(hint.Does, left.Add(width+wordGap, 0), style)
}

func (u *UI) capWidth(key string) float64 {
	if _, ok := arrowKeys[key]; ok {
		return capHeight
	}
	return max(capHeight, u.Width(key, capStyle)+12)
}

func (u *UI) keyCap(left draw.Point, key string, edge draw.Color) {
	width := u.capWidth(key)
	middle := left.Add(width/2, 0)
	u.Panel(middle.Around(width, capHeight), 5, 1, theme.Raised, edge)
	if heading, ok := arrowKeys[key]; ok {
		u.Icon(draw.Arrow, middle, 5.5, heading, capStyle.Color)
	} else {
		u.Text(key, middle, capStyle)
	}
}

// Spinner draws three pulsing dots, to show that something is under way.
func (u *UI) Spinner(at draw.Point, color draw.Color) {
	turn := float64(u.Now.UnixMilli()%1200) / 1200
	for dot := -1.0; dot <= 1; dot++ {
		u.Icon(draw.Disc, at.Add(dot*13, 0), 4, draw.East, color.Fade(0.6+0.4*math.Sin(2*math.Pi*(turn-dot/5))))
	}
}
