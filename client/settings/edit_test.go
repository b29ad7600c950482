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
	after.Volume, after.Player1.Up = 10, firstRelease().Player1.Up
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
		"\ufeffshake = true\r\n":                 "\ufeffshake = true\r\nvolume = 10\r\n[player1]\r\nup = 'I'\r\n",
		"volume\u00a0= 1 # a\r[player1]\r":       "volume\u00a0= 10 # a\r[player1]\rup = 'I'\r",
		"\"Volume\" = 1\nPlayer1.UP = 'T'\n":     "\"Volume\" = 10\nPlayer1.UP = 'I'\n",
		"player1.down = 'S'\n[player2]\n":        "player1.down = 'S'\nvolume = 10\nplayer1.up = 'I'\n[player2]\n",
		"volume = 1\nplayer1 = { up = 'T' }":     "volume = 10\nplayer1 = { up = 'I' }",
		"volume = 1\nplayer1 = { down = 'S' }":   "volume = 10\nplayer1 = { up = 'I', down = 'S' }",
		"volume = 1\nplayer1 = { }":              "volume = 10\nplayer1 = { up = 'I' }",
		"note = '''\nvolume = 1\n[player1]'''\n": "note = '''\nvolume = 1\n[player1]'''\nvolume = 10\n[player1]\nup = 'I'\n",
		utf16("# é\nvolume = 1\nplayer1.up='T'"): utf16("# é\nvolume = 10\nplayer1.up='I'"),
	} {
		path := fileWith(t, before)
		if err := Save(path, Default(), after); err != nil || contentOf(t, path) != want {
			t.Errorf("%q became\n%q, %v; want\n%q", before, contentOf(t, path), err, want)
		}
		if got, err := Load(path); err != nil || got != after {
			t.Errorf("%q now reads as %+v, %v", before, got, err)
		}
	}
}

func TestAnUnknownKeyIsNamedAndTheRestStillCounts(t *testing.T) {
	got, notes, err := LoadWithNotes(fileWith(t, "theme = 'dark'\nvolume = 5"))
	if err != nil || got.Volume != 5 || len(notes) != 1 || !strings.Contains(notes[0], `line 1: there is no setting called "theme"`) {
		t.Errorf("got %+v, %q, %v", got, notes, err)
	}
}

func TestOddSpacesAndLineEndsReadAsIfClean(t *testing.T) {
	original := contentOf(t, "testdata/v1.toml")
	for _, odd := range [][2]string{
		{" = ", "\u00a0=\u00a0"}, {" = ", "\u3000=\u202f"}, {" = ", "\u200b = \u200e"}, {"\n", "\n\ufeff\u00a0"},
		{"\n", "\r"}, {"\n", "\r\r\n"}, {"\n", "\u2028"}, {"'RightShift'\n", "'RightShift'\n\x1a"},
	} {
		if got, err := Load(fileWith(t, strings.ReplaceAll(original, odd[0], odd[1]))); err != nil || got != firstRelease() {
			t.Errorf("with %q: got %+v, %v", odd[1], got, err)
		}
	}
	if got, err := Load(fileWith(t, "name = 'A\u00a0B'")); err != nil || got.Name != "A B" {
		t.Errorf("a name became %q, %v", got.Name, err)
	}
}

func TestAStrayCharacterIsNamedAsItWasTyped(t *testing.T) {
	for content, want := range map[string]string{
		"name = “Ann”":       `line 1: unexpected character U+201C '“' at start of value; use straight quotes`,
		"\r\rname = 'é' ’":   `line 3: expected newline but got U+2019 '’'`,
		"имя = 'Ann'":        `'и'`,
		"volume = ７０":        `'７'`,
		"name = \"a\\ж\"":    `'ж'`,
		"name = \x93Ann\x94": "save the file as UTF-8",
	} {
		if _, err := Load(fileWith(t, content)); err == nil || !strings.Contains(err.Error(), want) {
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
	for _, link := range []string{"link", "dangling"} {
		if err := Save(link, Default(), firstRelease()); err != nil {
			t.Fatal(err)
		}
		target, linkErr := os.Readlink(link)
		if got, err := Load(target); errors.Join(linkErr, err) != nil || got != firstRelease() {
			t.Errorf("%s: got %+v, %v, %v", link, got, linkErr, err)
		}
	}
	if info, err := os.Stat("shared"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the file is now %v, %v", info, err)
	}
	for path, want := range map[string]string{"protected": "read-only", "folder": "not a regular file"} {
		if err := Save(path, Default(), firstRelease()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// A file is either left alone, or reads with just the change.
func FuzzSave(f *testing.F) {
	f.Add("volume\u00a0= 1 # a\r[player1]\rup = 'T'")
	f.Add("player1 = { down = 'S' }\n[[later]]\nx = 1")
	f.Fuzz(func(t *testing.T, text string) {
		want, _, err := decode(text)
		if err != nil {
			return
		}
		before := want
		want.Shake, want.Player1.Up = !want.Shake, firstRelease().Player1.Up
		path := fileWith(t, text)
		if err := Save(path, before, want); err != nil {
			if contentOf(t, path) != text {
				t.Errorf("changed in spite of %v", err)
			}
			return
		}
		if got, err := Load(path); err != nil || got != want {
			t.Errorf("%q reads as %+v, %v", contentOf(t, path), got, err)
		}
	})
}
