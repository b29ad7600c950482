package draw

import (
	"image"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/backtrack-game/backtrack/client/internal/gfx/typeset"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// A splitLine is a line in three parts. The middle one runs from the first word that our
// fonts cannot draw to the last, and is set in the system's. Nearly always it is empty.
type splitLine struct {
	before, foreign, after string
	set                    *typeset.Line // the foreign part
}

// split leaves all of text to our fonts, which draw boxes, until the system's are ready.
func (c *Canvas) split(text string) splitLine {
	first := strings.IndexFunc(text, lacking)
	if first < 0 {
		return splitLine{before: text}
	}
	start, end := foreignPart(text, first)
	set := c.Typesetter.Line(text[start:end])
	if set == nil {
		return splitLine{before: text}
	}
	return splitLine{text[:start], text[start:end], text[end:], set}
}

// foreignPart returns what must be set as one, given the first character that our fonts lack.
// Direction is a matter of the whole line: one that runs from the right is not split at all,
// and in any other a number or a mark stays with the word that it follows.
func foreignPart(text string, first int) (start, end int) {
	if typeset.RightToLeft(text) {
		return 0, len(text)
	}
	start, end = strings.LastIndexByte(text[:first], ' ')+1, strings.LastIndexFunc(text, lacking)
	space := strings.IndexByte(text[end:], ' ')
	if space < 0 {
		return start, len(text)
	}
	end += space
	letter := strings.IndexFunc(text[end:], typeset.HasDirection)
	if letter < 0 {
		return start, len(text)
	}
	return start, strings.LastIndexByte(text[:end+letter], ' ')
}

// invisible reports whether our fonts pass over a code point, as they do a joiner.
func invisible(char rune) bool { return char >= utf8.RuneSelf && plain.Invisible(char) }

// lacking reports whether our fonts, which all have the same characters, lack one.
func lacking(char rune) bool {
	if char < utf8.RuneSelf || invisible(char) {
		return false
	}
	index, err := fonts()[Regular].GlyphIndex(nil, char)
	return err != nil || index == 0
}

// advances yields each whole character's place in text, in bytes, and its width.
func (c *Canvas) advances(text string, style Style) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		line := c.split(text)
		start, end := len(line.before), len(text)-len(line.after)
		var foreignChars int
		for at := 0; at < len(text); {
			character := plain.First(text[at:])
			var width float64
			for i, char := range character {
				if start <= at+i && at+i < end {
					width += line.set.Advances[foreignChars] * float64(c.face(style).size) / c.scale
					foreignChars++
				} else if !invisible(char) {
					width += c.advance(char, style)
				}
			}
			if !yield(at, width) {
				return
			}
			at += len(character)
		}
	}
}

type foreignKey struct {
	glyph typeset.GlyphID
	size  int
	bold  bool
}

// drawForeign draws a line from a pen in pixels, and returns where the pen ends.
// It has no tracking, which would part letters that are joined.
func (c *Canvas) drawForeign(line *typeset.Line, x float64, baseline int, style Style) float64 {
	if line == nil {
		return x
	}
	size := c.face(style).size
	bold := style.Font != Regular && style.Font != Mono
	for _, g := range line.Glyphs {
		offset := Pt(x+g.X*float64(size), g.Y*float64(size))
		pen := image.Pt(int(offset.X+0.5), baseline+int(offset.Y))
		c.copyPatch(c.foreignGlyph(g.Outline, foreignKey{g.ID, size, bold}), pen, style.Color, false)
	}
	for _, advance := range line.Advances {
		x += advance * float64(size)
	}
	return x
}

func (c *Canvas) foreignGlyph(outline *typeset.Outline, key foreignKey) patch {
	p, ok := c.atlas.foreign[key]
	if ok {
		return p
	}
	if mask := outline.Mask(key.size, key.bold); !mask.Rect.Empty() {
		p = c.atlas.add(mask.Rect, func(x, y int) uint8 { return mask.AlphaAt(x, y).A })
	}
	c.atlas.foreign[key] = p
	return p
}
