// Package plain is the one filter that makes text from a user, a file or a peer
// safe to draw and to print. What it returns must never move a terminal's
// cursor, start a new log line or turn the text around it backwards. All else
// keeps its spelling, and is cut only between characters. Every layer uses the
// package, so it imports no other of this module.
//
// A character here is what a reader takes for one: a grapheme cluster, such as a
// letter with its accents, a conjunct, a flag or a family of emoji.
package plain

import (
	"strings"
	"unicode"
)

// MaxName is the most characters of a player's name that are kept.
const MaxName = 16

// obsoleteFormats are the format characters that Unicode has withdrawn from plain
// text: the switches for mirroring and digit shapes, the byte-order mark, and annotations.
var obsoleteFormats = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x206a, Hi: 0x206f, Stride: 1}, {Lo: 0xfeff, Hi: 0xfeff, Stride: 1}, {Lo: 0xfff9, Hi: 0xfffb, Stride: 1},
}}

// control is the one rule: it reports whether r acts on the text around it, where
// it should spell. It names what is refused, so that a script or an emoji that is
// newer than this program passes.
func control(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, obsoleteFormats)
}

// Invisible reports whether r has no shape or width of its own, as a joiner, a
// variation selector and a tag have none. It may still change its neighbours'.
func Invisible(r rune) bool {
	ignorable := unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	return ignorable && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// Blank reports whether text shows nothing.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !Invisible(r) })
}

// Mark replaces controls and invalid bytes with U+FFFD, so that the reader can
// tell something was there.
func Mark(text string) string {
	return strings.Map(func(r rune) rune {
		if control(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Line is [Mark] for a message, in which a tab, a line break or a no-break space reads
// best as a space. The direction marks that come with copied Arabic or Hebrew are left out.
func Line(text string) string {
	return Mark(strings.Map(func(r rune) rune {
		switch {
		case control(r) && unicode.IsSpace(r), r == '\u00a0':
			return ' '
		case r == '\u200e', r == '\u200f', r == '\u061c':
			return -1
		}
		return r
	}, text))
}

// Quote is [Line] in double quotes. Unlike %q, it does not spell a joiner as an escape.
func Quote(text string) string { return `"` + Line(text) + `"` }

// Fit is for a field on the wire, which has no bytes to spare for marks. It leaves
// out controls and invalid bytes, and keeps the characters that fit in maxBytes.
func Fit(text string, maxBytes int) string {
	text = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), control), "")
	return prefix(text, maxBytes, maxBytes)
}

// Name returns a player's name as it is shown, or fallback if it is blank.
func Name(name, fallback string) string {
	name = strings.TrimSpace(Cut(strings.TrimSpace(Line(name)), MaxName))
	if Blank(name) {
		return fallback
	}
	return name
}
