// Package typeset sets the text that the game's own fonts lack, in the system's:
// it finds a font for each character, joins and orders letters as their script
// does, and gives back outlines. In a browser it has the browser do all that.
// It must never draw on the screen, or keep a frame waiting.
package typeset

import (
	"sync/atomic"

	"golang.org/x/text/unicode/bidi"
)

// A Line is text that has been set. Its lengths are in ems, and y points down.
type Line struct {
	Glyphs []Glyph // from left to right
	// Advances is the width of each character of the text. A ligature's goes to its first.
	Advances []float64
}

// A Glyph is an outline at its place in a line.
type Glyph struct {
	*Outline
	X, Y float64 // from the left end of the baseline
}

// indexDir is nil until the system's fonts may be used.
var indexDir atomic.Pointer[string]

// Enable lets the system's fonts be used. They are first looked at when a text needs
// them, and an index of them is then kept in a folder.
func Enable(dir string) { indexDir.Store(&dir) }

// HasDirection reports whether a character is a letter, which runs one way, where a digit or a mark follows its neighbours.
func HasDirection(char rune) bool {
	class := classOf(char)
	return class == bidi.L || class == bidi.R || class == bidi.AL
}

// RightToLeft reports whether a line runs from the right, as its first letter decides.
func RightToLeft(text string) bool {
	for _, char := range text {
		if HasDirection(char) {
			return classOf(char) != bidi.L
		}
	}
	return false
}

func classOf(char rune) bidi.Class {
	properties, _ := bidi.LookupRune(char)
	return properties.Class()
}
