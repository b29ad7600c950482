package invite

import (
	"html"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// longDash is what phones make of two hyphens.
const longDash = "—"

var (
	// unescape undoes what links and Markdown do to an invite's punctuation.
	unescape = strings.NewReplacer("%40", "@", `\-`, "-", `\.`, ".", `\_`, "_", `\@`, "@", "xn"+longDash, "xn--")
	// escapedSpace also matches a link's page whole, since a space there would cut the link in two.
	escapedSpace = regexp.MustCompile(`(?i)https?://[^\s#]+#|%20`)
	// wrappedAtDash is a line that a mail program broke after a hyphen, with any quoting of the next.
	wrappedAtDash = regexp.MustCompile(`(\w-) *[\r\n][\s>]*`)
	unspaced      = regexp.MustCompile(`\S+`)
	hyphenated    = regexp.MustCompile(`\w-\w`)
)

// fold undoes what phones, input methods, mail and chat programs do to text.
func fold(text string) string {
	text = norm.NFKC.String(html.UnescapeString(text))
	text = unescape.Replace(strings.Map(foldRune, text))
	text = escapedSpace.ReplaceAllStringFunc(text, unescapeSpace)
	return unspaced.ReplaceAllStringFunc(wrappedAtDash.ReplaceAllString(text, "$1"), foldLongDashes)
}

func unescapeSpace(match string) string {
	if match == "%20" {
		return " "
	}
	return match
}

// foldLongDashes takes them for punctuation if the hyphens beside them have survived, and otherwise for hyphens.
func foldLongDashes(text string) string {
	if hyphenated.MatchString(text) {
		return strings.ReplaceAll(text, longDash, ";")
	}
	return strings.ReplaceAll(text, longDash, "-")
}

// foldRune covers what Unicode's normalisation leaves alone.
func foldRune(r rune) rune {
	const (
		// A Japanese input method types these for the keys - and the full stop.
		longVowel, ideographicStop = 'ー', '。'
		// A Turkish one types these for I.
		dottedI, dotlessI = 'İ', 'ı'
	)
	switch {
	case r == '—', r == '―':
		return '—'
	case unicode.Is(unicode.Dash, r), r == longVowel:
		return '-'
	case r == ideographicStop:
		return '.'
	case r == dottedI, r == dotlessI:
		return 'i'
	case unicode.IsDigit(r):
		return asciiDigit(r)
	case unicode.In(r, unicode.Cf, unicode.Me, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return -1 // these do not show, or only decorate a digit
	case unicode.In(r, unicode.Zl, unicode.Zp), r == '\u0085':
		return '\n'
	}
	return r
}

// asciiDigit relies on Unicode's promise that each script's digits run from 0 to 9 with no gap.
func asciiDigit(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (digit-first)%10
}
