// Package plain is the one filter that makes text from a user, a file or a peer
// safe to draw and to print. What it returns must never move a terminal's
// cursor, start a new log line or turn the text around it backwards. Every layer
// uses it, so it imports no other package of this module.
package plain

import (
	"strings"
	"unicode"
)

// MaxName is the most characters of a player's name that are kept.
const MaxName = 16

// hidden is the one rule: it reports whether r does something other than show.
// Control codes, line breaks and direction marks do.
func hidden(r rune) bool { return !unicode.IsGraphic(r) }

// Mark replaces hidden characters and invalid bytes with U+FFFD, so that the
// reader can tell something was there.
func Mark(text string) string {
	return strings.Map(func(r rune) rune {
		if hidden(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Line is [Mark] for a message, in which any white space reads best as a space.
func Line(text string) string {
	return Mark(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text))
}

// Fit is for a field on the wire, which has no bytes to spare for marks. It cuts
// text to maxBytes, and leaves out hidden characters and invalid bytes.
func Fit(text string, maxBytes int) string {
	text = strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
	return strings.Join(strings.FieldsFunc(text, hidden), "")
}

// Name returns a player's name as it is shown, or fallback if it is blank.
func Name(name, fallback string) string {
	name = strings.TrimSpace(Cut(strings.TrimSpace(Line(name)), MaxName))
	if name == "" {
		return fallback
	}
	return name
}

// Cut returns the first n characters of text.
func Cut(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i]
		}
		n--
	}
	return text
}
