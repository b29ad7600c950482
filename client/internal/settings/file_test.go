package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func stored() Settings {
	s := Default()
	s.Name, s.Volume, s.Shake, s.Fullscreen = "Zoë", 40, false, true
	s.Delay, s.Relay = 3, "relay.example.org:7847"
	s.Player1 = Keys{Up: 12, Down: 14, Left: 13, Right: 15, Fire: 44, Lock: 224, Dash: s.Player1.Dash, Backtrack: s.Player1.Backtrack}
	s.Player2.Fire = 98
	return s
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := contentOf(t, "testdata/v1.toml")
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, content := range map[string]string{
		"clean":            clean,
		"CRLF":             windows,
		"BOM":              "\ufeff" + clean,
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"blanks":           strings.ReplaceAll(clean, "\n", " \t\n\n"),
		"no final newline": strings.TrimSpace(clean),
		"bare delay":       strings.Replace(clean, "'3'", "3", 1),
		"loose key name":   strings.Replace(clean, "LeftCtrl", "left ctrl", 1),
	} {
		if got, _, err := Load(fileWith(t, content)); err != nil || got != stored() {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestWhatIsMissingHasItsDefault(t *testing.T) {
	if got, _, err := Load(filepath.Join(t.TempDir(), "none.toml")); err != nil || got != Default() {
		t.Errorf("no file: got %+v, %v", got, err)
	}
	want := Default()
	want.Player2.Up = 12
	if got, _, err := Load(fileWith(t, "[player2]\nup = 'I'")); err != nil || got != want {
		t.Errorf("one key: got %+v, %v", got, err)
	}
}

func TestSavedSettingsComeBackAndLeaveNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.toml")
	awkward := stored()
	awkward.Name = `"a'\ #[b]`
	before := Default()
	for _, want := range []Settings{Default(), stored(), awkward} {
		if err := Save(path, before, want); err != nil {
			t.Fatal(err)
		}
		before = want
		if got, _, err := Load(path); err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestOnlyWhatChangedIsSaved(t *testing.T) {
	path := fileWith(t, contentOf(t, "testdata/v1.toml"))
	before, want := stored(), stored()
	before.Name = "From a flag"
	after := before
	after.Volume, want.Volume = 10, 10
	if err := Save(path, before, after); err != nil {
		t.Fatal(err)
	}
	if got, _, err := Load(path); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWhatCouldNotBeLoadedIsNotSaved(t *testing.T) {
	path, halfTyped := fileWith(t, ""), Default()
	halfTyped.Relay = "relay.example.org:"
	if err := Save(path, Default(), halfTyped); err == nil || contentOf(t, path) != "" {
		t.Errorf("saved %q, with error %v", contentOf(t, path), err)
	}
}

func TestABrokenFileIsReportedByLineAndNeverOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		"name = 'a'\nvolume = \n":          "line 2: ",
		"\n\nvolume = 101":                 "line 3: volume must be",
		"\ndelay = -1":                     "line 2: delay must be",
		"\ndelay = 'soon'":                 "line 2: delay must be",
		"\nrelay = 'http://example.org'":   "line 2: the port of",
		"\nshake = 'yes'":                  "line 2: ",
		"[player1]\nfire = 'Hyperspace'":   `line 2: no key is called "Hyperspace"`,
		"[player1]\nfire = 9999":           `line 2: no key is called "9999"`,
		"[player1]\nfire = 'Escape'":       "line 2: the game keeps Escape",
		"volume = 1\nvolume = 2":           "line 2: volume is set twice",
		"\nname = 5":                       "line 2: name must be text",
		"\nrelay = ['a']":                  "line 2: relay must be a single value",
		"\n[volume]":                       "line 2: volume must be a single value",
		"\nplayer1 = 'W'":                  "line 2: player1 must be a table",
		"\nname = 'a":                      "line 2: ",
		"\nname =":                         "line 2: ",
		unknownKeys(7900) + "volume = 101": "line 7901: volume must be",
		"\nname = 'Zo\xeb'":                "line 2: ",
		strings.Repeat("# filler\n", 1e4):  "too large",
	} {
		path := fileWith(t, content)
		got, _, err := Load(path)
		if err == nil || !strings.Contains(err.Error(), want) || got != Default() {
			t.Errorf("%.30q: got %v, want %q and the defaults", content, err, want)
		}
		if Save(path, Default(), stored()) == nil || contentOf(t, path) != content {
			t.Errorf("%.30q was overwritten", content)
		}
	}
}

func unknownKeys(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%d=1\n", i)
	}
	return text.String()
}

// BenchmarkDecode has the same speed in MB/s at both sizes of a shape, if decoding takes linear time.
func BenchmarkDecode(b *testing.B) {
	for _, shape := range []struct {
		name string
		text func(n int) string
	}{
		{"unknown keys", func(n int) string { return unknownKeys(n) + "volume = 101" }},
		{"inline table", func(n int) string { return "player1 = {" + strings.ReplaceAll(unknownKeys(n), "\n", ",") + "}" }},
		{"long table name", func(n int) string { return "[" + strings.Repeat("abcd", n) + "]\n" + unknownKeys(n/2) }},
		{"dotted key", func(n int) string { return strings.Repeat("a.b.c.d.", n) + "e = 1" }},
		{"unclosed string", func(n int) string { return `name = "` + strings.Repeat("\\\"\t\\\"\t", n) }},
	} {
		for _, n := range []int{790, 7900} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				text := shape.text(n)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					_, _, _ = decode(text)
				}
			})
		}
	}
}

func TestStoredSettingsWithTheDuelsKeysOpenWhole(t *testing.T) {
	want := Default()
	want.Name, want.Volume, want.Delay, want.Relay, want.LowLatency = "Zoë", 40, 2, "relay.example.org", false
	want.Player1.Dash, want.Player1.Backtrack, want.Player2.Dash = 9, 21, 98 // F, R and Keypad0
	if got, notes, err := Load("testdata/v2.toml"); err != nil || len(notes) > 0 || got != want {
		t.Errorf("got %+v, %q, %v", got, notes, err)
	}
}

func TestStoredSettingsWithAPageOpenWhole(t *testing.T) {
	want := Default()
	want.Name, want.HostOn, want.Page = "Zoë", Internet, "https://example.org/duel/"
	if got, notes, err := Load("testdata/v3.toml"); err != nil || len(notes) > 0 || got != want {
		t.Errorf("got %+v, %q, %v", got, notes, err)
	}
}
