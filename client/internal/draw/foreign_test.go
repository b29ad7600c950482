package draw

import (
	"image"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/typeset"
)

func TestOnlyWordsThatOurFontsLackGoToTheSystemsAndStillFit(t *testing.T) {
	typeset.Enable(t.TempDir())
	c := Canvas{Typesetter: typeset.Desk{Patient: true}}
	c.Begin(image.Pt(MinWidth, MinHeight), White)
	if line := c.split("Zoë Ωμέγα Жанна …"); line.foreign != "" {
		t.Errorf("%q is left to the system", line.foreign)
	}
	const text = "Round 1: Nguyễn 0-0 محمد wins"
	line := c.split(text)
	if line.set == nil {
		t.Skip("this machine has no fonts")
	}
	if line.foreign != "Nguyễn 0-0 محمد" {
		t.Errorf("%q is left to the system", line.foreign)
	}

	style := Style{Size: 20, Color: White}
	width := c.Text(text, Pt(100, 100), style)
	var ink image.Rectangle
	for _, op := range c.List().Ops {
		ink = ink.Union(op.Dst)
	}
	if gap := width - float64(ink.Dx()); gap < -3 || gap > 6 {
		t.Errorf("the line is said to be %.0f wide, and covers %d", width, ink.Dx())
	}
	// A letter at a cut may take a wider form.
	const slack = 10
	for room := 30.0; room < width; room += 7 {
		for _, cut := range []string{c.Fit(text, room, style), c.Tail(text, room, style)} {
			if got := c.Width(cut, style); got > room+slack {
				t.Errorf("%q is %.0f wide, in %.0f", cut, got, room)
			}
		}
	}
}
