package settings

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSavingChangesOnlyTheValues(t *testing.T) {
	after := Default()
	after.Volume, after.Player1.Up = 10, stored().Player1.Up
	utf16 := func(text string) string {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for before, want := range map[string]string{
		"# mine\nvolume  =  40  # at night\n\n[player1] # me\n# was 'T'\nup = \"W\"\n": "# mine\nvolume  =  10  # at night\n\n[player1] # me\n# was 'T'\nup = 'I'\n",
		"theme = 'dark'\n[player1]\ngrapple = 'Q'\n[later]\nvolume = [\n1]":            "theme = 'dark'\nvolume = 10\n[player1]\nup = 'I'\ngrapple = 'Q'\n[later]\nvolume = [\n1]",

		"":                                       "volume = 10\n[player1]\nup = 'I'\n",
		"shake = true # no newline":              "shake = true # no newline\nvolume = 10\n[player1]\nup = 'I'\n",
		"\ufeffshake = true\r\n":                 "shake = true\r\nvolume = 10\r\n[player1]\r\nup = 'I'\r\n",
		"\"Volume\" = 1\nPlayer1.UP = 'T'\n":     "\"Volume\" = 10\nPlayer1.UP = 'I'\n",
		"player1.down = 'S'\n[player2]\n":        "player1.down = 'S'\nvolume = 10\nplayer1.up = 'I'\n[player2]\n",
		"volume = 1\nplayer1 = { up = 'T' }":     "volume = 10\nplayer1 = { up = 'I' }",
		"volume = 1\nplayer1 = { down = 'S' }":   "volume = 10\nplayer1 = { up = 'I', down = 'S' }",
		"volume = 1\nplayer1 = { }":              "volume = 10\nplayer1 = { up = 'I' }",
		"note = '''\nvolume = 1\n[player1]'''\n": "note = '''\nvolume = 1\n[player1]'''\nvolume = 10\n[player1]\nup = 'I'\n",
		utf16("# é\nvolume = 1\nplayer1.up='T'"): "# é\nvolume = 10\nplayer1.up='I'",
	} {
		path := fileWith(t, before)
		if err := Save(path, Default(), after); err != nil || contentOf(t, path) != want {
			t.Errorf("%q became\n%q, %v; want\n%q", before, contentOf(t, path), err, want)
		}
		if got, _, err := Load(path); err != nil || got != after {
			t.Errorf("%q now reads as %+v, %v", before, got, err)
		}
	}
}

func TestAnUnknownKeyIsNamedAndTheRestStillCounts(t *testing.T) {
	got, notes, err := Load(fileWith(t, "volum = 9\nvolume = 5"))
	if err != nil || got.Volume != 5 || len(notes) != 1 || !strings.Contains(notes[0], `line 1: there is no setting called "volum"`) {
		t.Errorf("got %+v, %q, %v", got, notes, err)
	}
}

func TestAStrayCharacterIsNamedAsItWasTyped(t *testing.T) {
	for content, want := range map[string]string{
		"name = “Ann”":             "line 1: U+201C '“' cannot stand here; type plain spaces, digits and straight quotes",
		"\n\nname = 'é' ’":         "line 3: U+2019 '’'",
		"имя = 'Ann'":              "'и'",
		"volume = ７０":              "'７'",
		"volume\u00a0= 7":          "line 1: U+00A0",
		"volume = 7\rshake = true": "line 1: this line ends in a carriage return alone",
		"# mine\rshake = true":     "line 1: this line ends in a carriage return alone",
		"name = \x93Ann\x94":       "save the file as UTF-8",
		"n\x00a\x00m\x00e\x00":     "save the file as UTF-8",
	} {
		if _, _, err := Load(fileWith(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestSavingKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither, as a rule")
	}
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.WriteFile("shared", nil, 0o600), os.Chmod("shared", 0o640), os.Symlink("shared", "link"),
		os.Symlink(filepath.Join("dotfiles", "new"), "dangling"),
		os.WriteFile("protected", nil, 0o400), os.Mkdir("folder", 0o700),
	); err != nil {
		t.Fatal(err)
	}
	if err := Save("link", Default(), stored()); err != nil {
		t.Fatal(err)
	}
	if got, _, err := Load("shared"); err != nil || got != stored() {
		t.Errorf("the link's file has %+v, %v", got, err)
	}
	if info, err := os.Stat("shared"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the file is now %v, %v", info, err)
	}
	for path, want := range map[string]string{"protected": "read-only", "folder": "not a regular file", "dangling": "a link to nowhere"} {
		if err := Save(path, Default(), stored()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// A file is either left alone, or reads with just the change.
func FuzzSave(f *testing.F) {
	f.Add("volume = 1 # a\r\n[player1]\r\nup = 'T'")
	f.Add("player1 = { down = 'S' }\n[[later]]\nx = 1")
	f.Fuzz(func(t *testing.T, text string) {
		want, _, err := decode(text)
		if err != nil {
			return
		}
		before := want
		want.Shake, want.Player1.Up = !want.Shake, stored().Player1.Up
		path := fileWith(t, text)
		if err := Save(path, before, want); err != nil {
			if contentOf(t, path) != text {
				t.Errorf("changed in spite of %v", err)
			}
			return
		}
		if got, _, err := Load(path); err != nil || got != want {
			t.Errorf("%q reads as %+v, %v", contentOf(t, path), got, err)
		}
	})
}
