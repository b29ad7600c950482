package plain

import (
	"strings"
	"testing"
)

func TestANameStaysTextWhateverIsInIt(t *testing.T) {
	for name, want := range map[string]string{
		"Zoë":         "Zoë",
		"  \t\n":      "Nobody",
		"a\nerror: b": "a error: b",
		"\x1b[2Jgone": "\ufffd[2Jgone",
		"\u202eevil":  "\ufffdevil",
		"\xff%s":      "\ufffd%s",
		"Константин Великолепный": "Константин Велик",
	} {
		if got := Name(name, "Nobody"); got != want {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestFitKeepsWholeCharactersOfPlainText(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë 日本":                 "Zoë 日本",
		"a\x1b[2J\r\nb\u202ec":   "a[2Jbc",
		"0123456789012345678é":   "0123456789012345678",
		"012345678901234567\xff": "012345678901234567",
	} {
		if got := Fit(text, 20); got != want {
			t.Errorf("Fit(%q) = %q, want %q", text, got, want)
		}
	}
}

// spelled are single characters that take more than one code point, or that need an invisible one.
var spelled = map[string]string{
	"a Persian letter and its half-space": "ی\u200c",
	"a family":                            "👩\u200d👩\u200d👧",
	"a heart with a variation selector":   "❤\ufe0f",
	"a keycap":                            "1\ufe0f\u20e3",
	"a skin tone":                         "👍🏽",
	"a country's flag":                    "🇮🇷",
	"Scotland's flag, of tags":            "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"a Vietnamese letter, decomposed":     "e\u0323\u0302",
	"a Devanagari conjunct":               "क्षि",
	"a Malayalam chillu, by a joiner":     "ന്\u200d",
	"a Thai syllable":                     "น้ำ",
	"a Hangul syllable, of jamo":          "\u1112\u1161\u11ab",
	"a variant of a Japanese surname":     "葛\U000e0100",
	"a Mongolian variant":                 "ᠠ\u180b",
	"an Arabic number sign and its digit": "\u0600١",
	"an emoji of Unicode 16":              "\U0001fae9",
}

func TestEveryFilterKeepsACharacterWholeOrLeavesItOut(t *testing.T) {
	for what, character := range spelled {
		text := "a" + character
		for _, got := range []string{Mark(text), Line(text), Name(text, ""), Fit(text, len(text)), Quote(text)[1 : 1+len(text)]} {
			if got != text {
				t.Errorf("%s became %+q", what, got)
			}
		}
		for size := 1; size < len(text); size++ {
			if got := Fit(text, size); got != "a" {
				t.Errorf("%s in %d bytes is %+q", what, size, got)
			}
		}
		if Length(text) != 2 || WithoutLast(text) != "a" {
			t.Errorf("%s is %d characters, and a backspace leaves %+q", what, Length(text)-1, WithoutLast(text))
		}
		last := strings.Repeat("a", MaxName-1) + character
		if got := Name(last+"z", ""); got != last {
			t.Errorf("%s, as a name's last character, became %+q", what, got)
		}
	}
}

func TestSpacesAndWordBreaksOfOtherScriptsAreKept(t *testing.T) {
	for _, text := range []string{"山田\u3000太郎", "ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ", "ᠬᠠᠷ\u180eᠠ", "ខ្មែរ\u200bស្រី", "Auf\u00adlage"} {
		if got := Name(text, ""); got != text {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func TestNoControlOrChangeOfDirectionGetsThrough(t *testing.T) {
	for _, r := range "\x00\a\b\t\n\r\x1b\x7f\u0085\u009b\u2028\u2029\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u206e\ufeff\ufff9" {
		text := "a" + string(r) + "b"
		if got := Mark(text) + Line(text) + Name(text, "") + Fit(text, 20) + Quote(text); strings.ContainsRune(got, r) {
			t.Errorf("%U got through: %+q", r, got)
		}
	}
}

func TestANameThatShowsNothingIsNoName(t *testing.T) {
	for _, name := range []string{"\u200d", "\u200b \u200c", "\u3164", "\U000e0041\ufe0f", "\u200f"} {
		if got := Name(name, "Nobody"); got != "Nobody" {
			t.Errorf("%+q is shown as %+q", name, got)
		}
	}
}

func TestAPileOfAccentsIsBoundedInBytes(t *testing.T) {
	pile := "e" + strings.Repeat("\u0301", 20)
	if got := Name(strings.Repeat(pile, MaxName), ""); got != pile {
		t.Errorf("kept %d bytes", len(got))
	}
}
