package ui

import (
	"image"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

// Dwell is longer than a mouse that is aiming takes to cross a link, and about what
// one that is making for it takes to click.
const Dwell = 250 * time.Millisecond

// A link is an area where a click stands for a key or a button. It takes no focus.
// Links are how a mouse or a finger does all that a screen has no control for.
type link struct {
	area  draw.Rect
	means Input
}

// A hover is where the mouse is.
type hover struct {
	at    *image.Point // nil until it has been seen
	over  draw.Rect    // the link there, if any
	since time.Time    // when it came onto that link
}

// Link makes a click in area stand for an input, and reports whether the mouse is there.
func (u *UI) Link(area draw.Rect, means Input) (hovered bool) {
	u.links = append(u.links, link{area, means})
	return u.hover.at != nil && area.Contains(u.Point(*u.hover.at))
}

// Cover puts all the controls and links so far out of reach, for something that is drawn over them.
func (u *UI) Cover() { u.controls, u.links = u.controls[:0], u.links[:0] }

// point notes where the mouse has gone, and returns what a click there stands for, if anything.
func (u *UI) point(at image.Point) (means Input) {
	var over link
	for _, l := range u.links {
		if l.area.Contains(u.Point(at)) {
			over = l // of two, the later is on top
		}
	}
	if u.hover.at = &at; over.area != u.hover.over {
		u.hover.over, u.hover.since = over.area, u.Now
	}
	if u.Aiming && u.Now.Sub(u.hover.since) < Dwell {
		return Input{}
	}
	return over.means
}

// fingerReach is how far outside a link a tap still takes it: 3 mm on a phone.
const fingerReach = 32

// Tap returns what a finger's tap means. A link that it only just missed counts, unless it is on a control.
func (u *UI) Tap(at image.Point) Input {
	u.hover = hover{}
	point, means, nearest := u.Point(at), Input{Pointed: true, Pointer: at, Click: true}, float64(fingerReach)
	if slices.ContainsFunc(u.controls, func(control draw.Rect) bool { return control.Contains(point) }) {
		nearest = 0
	}
	for _, l := range u.links {
		if distance := l.area.Distance(point); distance <= nearest {
			means, nearest = l.means, distance
		}
	}
	return means
}

// Targets returns what can be clicked in the latest pass: its controls, in their order, and its links.
func (u *UI) Targets() (controls, links []draw.Rect) {
	for _, l := range u.links {
		links = append(links, l.area)
	}
	return slices.Clone(u.controls), links
}
