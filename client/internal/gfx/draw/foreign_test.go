package draw

import (
	"image"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/gfx/typeset"
)

func TestOnlyWordsThatOurFontsLackGoToTheSystemsAndStillFit(t *testing.T) {
	typeset.Enable(t.TempDir())
	c := Canvas{Typesetter: typeset.Cache{Patient: true}}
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

func TestDirectionIsDecidedForTheWholeLine(t *testing.T) {
	for line, want := range map[string]string{
		"שלום 12": "שלום 12", "12 שלום": "12 שלום", "שלום Ann": "שלום Ann",
		"Ann: שלום 12": "שלום 12", "Ann: שלום, 12 ! Bo wins": "שלום, 12 !", "1 Nguyễn wins": "Nguyễn",
	} {
		if start, end := foreignPart(line, strings.IndexFunc(line, lacking)); line[start:end] != want {
			t.Errorf("of %q, %q is set as one, want %q", line, line[start:end], want)
		}
	}
}

func TestTextIsShortenedAndWrappedOnlyBetweenWholeCharacters(t *testing.T) {
	typeset.Enable(t.TempDir())
	c, style := Canvas{Typesetter: typeset.Cache{Patient: true}}, Style{Size: 20, Color: White}
	c.Begin(image.Pt(MinWidth, MinHeight), White)
	for _, character := range []string{"👩\u200d👩\u200d👧", "🇮🇷", "e\u0323\u0302", "क्षि"} {
		text := strings.Repeat(character, 6)
		for room := 1.0; room < c.Width(text, style); room += 9 {
			for _, part := range append(c.Wrap(text, room, style), c.Fit(text, room, style), c.Tail(text, room, style)) {
				if rest := strings.ReplaceAll(strings.Trim(part, "…"), character, ""); rest != "" {
					t.Fatalf("in a width of %.0f, %+q has a piece of a character", room, part)
				}
			}
		}
	}
}

func TestAJoinerOrASelectorIsNotDrawnAsABox(t *testing.T) {
	drawn := func(text string) (width float64, shapes int) {
		var c Canvas
		c.Begin(image.Pt(MinWidth, MinHeight), White)
		return c.Text(text, Pt(100, 100), Style{Size: 20, Tracking: 2, Color: White}), len(c.List().Ops)
	}
	wantWidth, wantShapes := drawn("Auflage ♥")
	if width, shapes := drawn("Auf\u200cla\u00adge ♥\ufe0f"); width != wantWidth || shapes != wantShapes {
		t.Errorf("%d shapes over %.1f, want %d over %.1f", shapes, width, wantShapes, wantWidth)
	}
}
