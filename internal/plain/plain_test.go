package plain

import "testing"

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
