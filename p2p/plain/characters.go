package plain

import (
	"iter"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// First returns the first character of text, or "" if there is none.
func First(text string) string {
	characters := graphemes.FromString(text)
	characters.Next()
	return characters.Value()
}

// Characters yields each character of text, and where it starts in bytes.
func Characters(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); {
			character := First(text[start:])
			if !yield(start, character) {
				return
			}
			start += len(character)
		}
	}
}

// Length returns how many characters text has.
func Length(text string) (n int) {
	for range Characters(text) {
		n++
	}
	return n
}

// Cut returns the first n characters of text. One character can be of any size, so
// it returns fewer if they would take more than four bytes each on average.
func Cut(text string, n int) string { return prefix(text, n, n*utf8.UTFMax) }

// prefix returns the longest run of whole characters that starts text and is within both limits.
func prefix(text string, maxCharacters, maxBytes int) string {
	for start, character := range Characters(text) {
		if maxCharacters == 0 || start+len(character) > maxBytes {
			return text[:start]
		}
		maxCharacters--
	}
	return text
}

// WithoutLast returns text less its last character.
func WithoutLast(text string) string {
	var last int
	for start := range Characters(text) {
		last = start
	}
	return text[:last]
}
