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
