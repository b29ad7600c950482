// Package plain makes text from a user, a file or a peer safe to draw and to
// print. What it returns must never move a terminal's cursor, start a new log
// line or turn the text around it backwards.
package plain

import (
	"strings"
	"unicode"
)

// MaxName is the most characters of a player's name that are kept.
const MaxName = 16

// Line returns text as one line of visible characters. White space becomes a
// space; control codes, direction marks and invalid bytes become U+FFFD, so
// that the reader can tell something was there.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r):
			return r
		default:
			return unicode.ReplacementChar
		}
	}, text)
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
