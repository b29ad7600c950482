//go:build !js

package typeset

import (
	"slices"
	"strings"
	"testing"
	"weak"
)

// set skips the test on a machine that has no font for the first character.
func set(t *testing.T, text string) *Line {
	t.Helper()
	Enable(t.TempDir())
	cache := Cache{Patient: true}
	if first := cache.Line(string([]rune(text)[:1])); first == nil || first.Glyphs[0].ID.index == 0 {
		t.Skipf("this machine has no font for %q", text)
	}
	return cache.Line(text)
}

func ids(line *Line) (ids []GlyphID) {
	for _, g := range line.Glyphs {
		ids = append(ids, g.ID)
	}
	return ids
}

func TestEveryLetterOfANameHasInk(t *testing.T) {
	for language, name := range map[string]string{"Japanese": "さくら田中", "Korean": "김민준", "Arabic": "محمد", "Vietnamese": "ễNguy", "emoji": "🦊🥳"} {
		t.Run(language, func(t *testing.T) {
			line := set(t, name)
			if len(line.Glyphs) < len([]rune(name)) {
				t.Fatalf("%q has %d glyphs", name, len(line.Glyphs))
			}
			for i, g := range line.Glyphs {
				if g.ID.index == 0 || slices.Max(g.Mask(20, false).Pix) < 0x80 {
					t.Errorf("glyph %d of %q is a box, or blank", i, name)
				}
			}
		})
	}
}

func TestAnEmojiAmongLettersIsFoundInItsOwnFont(t *testing.T) {
	set(t, "🦊")
	for _, text := range []string{"gg🦊", "🎉 good game 🦊", "Nguyễn 🦊", "жук🥳"} {
		if slices.ContainsFunc(ids(newSetter().set(text)), func(id GlyphID) bool { return id.index == 0 }) {
			t.Errorf("%q has a box", text)
		}
	}
}

func TestASpaceBetweenEmojiIsNoWiderThanAnother(t *testing.T) {
	if space := set(t, "🦊 🥳").Advances[1]; space <= 0 || space > 0.5 {
		t.Errorf("it is %.2f ems", space)
	}
}

func TestALineOutlivesItsFontWhoseGlyphsKeepTheirIDs(t *testing.T) {
	system.lines = nil
	line := set(t, "山川")
	system.Lock()
	loaded := weak.Make(system.setter.loaded[0].Font)
	system.Unlock()
	if unload(); loaded.Value() != nil {
		t.Error("the font is still in memory")
	}
	if slices.Max(line.Glyphs[0].Mask(20, false).Pix) < 0x80 {
		t.Error("the line has lost its ink")
	}
	if again := set(t, "山川山"); !slices.Equal(ids(again)[:2], ids(line)) {
		t.Errorf("the glyphs were %v, and are now %v", ids(line), ids(again))
	}
}

func TestArabicIsJoinedAndRunsFromTheRight(t *testing.T) {
	alone, joined := ids(set(t, "م"))[0], ids(set(t, "ممم"))
	if slices.Contains(joined, alone) {
		t.Error("a letter between others has the form that it has alone")
	}
	// Digits are a run of their own, which goes to the left but reads from the left.
	got, digits := ids(set(t, "م 12")), ids(set(t, "12"))
	if got[len(got)-1] != alone || !slices.Equal(got[:2], digits) {
		t.Errorf("the glyphs are %v, want %v first and %v last", got, digits, alone)
	}
}

func TestATowerOfAccentsStaysInItsLine(t *testing.T) {
	for _, g := range set(t, "ễ"+strings.Repeat("\u0301", 15)).Glyphs {
		if top := g.Y + float64(g.Mask(100, true).Rect.Min.Y)/100; top < -2 {
			t.Errorf("a glyph reaches %.1f ems above the baseline", -top)
		}
	}
}
