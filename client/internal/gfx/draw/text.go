package draw

import (
	"cmp"
	"image"
	"math"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

// Align says which part of a line sits at the given x.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// A Style is how text looks.
type Style struct {
	Font     Font
	Size     float64 // units
	Tracking float64 // extra units between letters
	Color    Color
	Align    Align
}

// In returns the style in another colour.
func (s Style) In(color Color) Style { s.Color = color; return s }

// Aligned returns the style with another alignment.
func (s Style) Aligned(align Align) Style { s.Align = align; return s }

// Sized returns the style at another size.
func (s Style) Sized(size float64) Style { s.Size = size; return s }

// LineHeight returns the distance between the lines of a paragraph.
func (s Style) LineHeight() float64 { return s.Size * 1.4 }

const (
	// capHeight is the height of a capital in the Go fonts, as a share of the size.
	capHeight = 0.72
	// largeText is the size in pixels from which half a pixel goes unnoticed.
	largeText = 28
)

// Text draws one line with the middle of its capitals at the height of at, and
// returns its width.
func (c *Canvas) Text(text string, at Point, style Style) float64 {
	width := c.Width(text, style)
	x := math.Round((at.X - width*float64(style.Align)/2) * c.scale)
	baseline := c.pixels(at.Y + style.Size*capHeight/2)
	line := c.split(text)
	x = c.drawOwn(line.before, x, baseline, style)
	x = c.drawForeign(line.set, x, baseline, style)
	c.drawOwn(line.after, x, baseline, style)
	return width
}

// drawOwn draws in an embedded font from a pen in pixels, and returns where the pen ends.
func (c *Canvas) drawOwn(text string, x float64, baseline int, style Style) float64 {
	face := c.face(style)
	for _, char := range text {
		if invisible(char) {
			continue
		}
		whole, part := math.Modf(max(x, 0))
		key := glyphKey{face: face, char: char}
		if face.size < largeText {
			key.phase = int(part * phases)
		}
		g := c.glyph(key)
		c.copyPatch(g.patch, image.Pt(int(whole), baseline), style.Color, false)
		x += g.advance + style.Tracking*c.scale
	}
	return x
}

func (c *Canvas) face(style Style) faceKey { return faceKey{style.Font, max(1, c.pixels(style.Size))} }

// Width returns how wide a line would be.
func (c *Canvas) Width(text string, style Style) float64 {
	var width float64
	for _, advance := range c.advances(text, style) {
		width += advance
	}
	return max(0, width-style.Tracking)
}

func (c *Canvas) advance(char rune, style Style) float64 {
	return c.glyph(glyphKey{face: c.face(style), char: char}).advance/c.scale + style.Tracking
}

// Fit returns text, cut short with an ellipsis if it is wider than width.
func (c *Canvas) Fit(text string, width float64, style Style) string {
	if c.fitting(text, width, style) == len(text) {
		return text
	}
	if width < c.advance('…', style) {
		return ""
	}
	return text[:c.fitting(text, width-c.advance('…', style), style)] + "…"
}

// Squeeze draws text within a width: in smaller type if need be, and only then cut short.
func (c *Canvas) Squeeze(text string, at Point, width float64, style Style) float64 {
	const smaller = 0.8 // one step, since each size takes room in the atlas
	if c.Width(text, style) > width {
		style.Size *= smaller
	}
	return c.Text(c.Fit(text, width, style), at, style)
}

// Tail is Fit from the other end: it keeps the last of text.
func (c *Canvas) Tail(text string, width float64, style Style) string {
	if c.fitting(text, width, style) == len(text) {
		return text
	}
	excess := c.advance('…', style) - width
	for _, advance := range c.advances(text, style) {
		excess += advance
	}
	for start, advance := range c.advances(text, style) {
		if excess <= 0 {
			return "…" + text[start:]
		}
		excess -= advance
	}
	return "…"
}

// fitting returns the length in bytes of the longest start of text that fits.
func (c *Canvas) fitting(text string, width float64, style Style) int {
	for i, advance := range c.advances(text, style) {
		if width -= advance; width < 0 {
			return i
		}
	}
	return len(text)
}

// Wrap breaks text into lines no wider than width, between words where it can.
func (c *Canvas) Wrap(text string, width float64, style Style) []string {
	var lines []string
	for text != "" {
		end := lineEnd(text, c.fitting(text, width, style))
		lines = append(lines, text[:end])
		text = strings.TrimLeft(text[end:], " ")
	}
	return lines
}

// lineEnd returns where to break text, of which some bytes fit: at the last space
// within reach or else after the last character that fits, but never before the first.
func lineEnd(text string, fitting int) int {
	if fitting == len(text) {
		return fitting
	}
	var lastSpace int
	for at, character := range plain.Characters(text) {
		if at > fitting {
			break
		}
		if character == " " {
			lastSpace = at
		}
	}
	return cmp.Or(lastSpace, fitting, len(plain.First(text)))
}

// Paragraph draws wrapped text from the top of area, as far as it fits, and
// returns the height used.
func (c *Canvas) Paragraph(text string, area Rect, style Style) float64 {
	lines := c.Wrap(text, area.W, style)
	if room := max(1, int(area.H/style.LineHeight())); len(lines) > room {
		lines[room-1] = c.Fit(strings.Join(lines[room-1:], " "), area.W, style)
		lines = lines[:room]
	}
	x := area.X + area.W*float64(style.Align)/2
	for i, line := range lines {
		c.Text(line, Pt(x, area.Y+(float64(i)+0.5)*style.LineHeight()), style)
	}
	return float64(len(lines)) * style.LineHeight()
}
