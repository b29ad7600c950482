package maze_test

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim/maze"
)

const clean = `########
#1.....#
#......#
#..##..#
#......#
#.....2#
########
`

func edit(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }

func TestMazesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	crlf := edit("\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"clean":               clean,
		"CRLF":                crlf,
		"CR":                  edit("\n", "\r"),
		"BOM":                 "\ufeff" + crlf,
		"UTF-16 from Notepad": utf16(unicode.LittleEndian),
		"UTF-16 big-endian":   utf16(unicode.BigEndian),
		"blank lines":         "\n \n" + edit("\n", "\n\n"),
		"trailing blanks":     edit("\n", " \t\n"),
		"no final newline":    strings.TrimSpace(clean),
		"spaces for floor":    edit(".", " "),
		"pasted from the web": edit(".", "\u00a0"),
		"indented":            "    " + edit("\n", "\n    "),
		"DOS end of file":     crlf + "\x1a",
	} {
		if g, err := maze.ReadLayout(strings.NewReader(text)); err != nil || g.String() != clean {
			t.Errorf("%s: got %v\n%v", name, err, g)
		}
	}
}

func TestBadMazesAreRefusedWithPlaceAndCause(t *testing.T) {
	for want, text := range map[string]string{
		"line 4, column 8: this row has 7 cells but the first has 8":       edit("#..##..#", "#..#..#"),
		"line 4, column 9: this row has 9 cells":                           edit("#..##..#", "#..###..#"),
		"line 4, column 1: the outer wall is open":                         edit("#..##..#", "...##..#"),
		"line 6, column 10: the outer wall is open":                        "\r\n\r\n  " + edit("#..##..#", "#..##...", "\n", "\r\n  "),
		"line 6, column 7: spawn 2 cannot be reached":                      edit("#..##..#", "########"),
		"line 6, column 2: this floor cannot be reached":                   edit("#......#\n#.....2#", "###....#\n#.#...2#"),
		"line 7, column 8: the maze ends without spawn 2":                  edit("2", "."),
		"line 6, column 7: a second spawn 1":                               edit("2", "1"),
		"line 2, column 2: unexpected 'P'":                                 edit("1", "P"),
		`line 2, column 2: unexpected '\x1b'`:                              edit("1", "\x1b"),
		"line 1, column 1: this is not text":                               "\x89PNG\r\n",
		"line 1, column 2: this is not text; save the maze as plain UTF-8": "#\x00#\x00", // UTF-16 with no mark
		"line 1, column 32: the maze is 32x7":                              edit("\n", strings.Repeat("#", 24)+"\n"),
		"line 32, column 1: the maze is 8x35":                              strings.Repeat(clean, 5),
		"line 3, column 4: the maze is 4x3":                                "####\n#12#\n####",
		"the text is empty":                                                " \n\n",
	} {
		if _, err := maze.ReadLayout(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHugeInputIsRefusedWithoutBeingReadWhole(t *testing.T) {
	const size = 1 << 40
	huge := &io.LimitedReader{R: rand.Reader, N: size}
	_, err := maze.ReadLayout(huge)
	if err == nil || !strings.Contains(err.Error(), "too large") || size-huge.N > 64<<10+1 {
		t.Errorf("read %d bytes and got %v", size-huge.N, err)
	}
}

func TestTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawMaze(t)
		if got, err := maze.ReadLayout(strings.NewReader(want.String())); err != nil || got.Grid != want {
			t.Fatalf("%v\n%v\nwant\n%v", err, got, want)
		}
	})
}

func TestAStoredMazeOpensAndItsSeedStillMakesIt(t *testing.T) {
	for file, seed := range map[string]uint64{"testdata/v1-seed-1.txt": 1, "testdata/v3-seed-3.txt": 3} {
		saved, err := maze.ReadLayoutFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if g, err := maze.Generate(seed, 22, 16); err != nil || g != saved.Grid {
			t.Errorf("seed %d gives %v\n%v\nwant\n%v", seed, err, g, saved)
		}
	}
}

func TestReadDirTakesMazeFilesAndNamesABadOne(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("README.md", "not a maze")
	save("._b.txt", "what macOS leaves on a shared disk")
	if _, err := maze.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "no .txt or .maze file") {
		t.Errorf("a folder with no maze gives %v", err)
	}

	save("b.TXT", clean)
	save("a.maze", clean)
	if arenas, err := maze.ReadDir(dir); err != nil || len(arenas) != 2 || arenas[0].Name != "a" || arenas[1].Name != "b" {
		t.Errorf("got %v, %v; want a and b", arenas, err)
	}

	save("c.txt", edit("1", "?"))
	_, err := maze.ReadDir(dir)
	if err == nil || !strings.Contains(err.Error(), "c.txt: line 2,") {
		t.Errorf("a bad maze gives %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(marked)
	f.Add("\xff\xfe#\x00\r\x00\n\x00")
	f.Add("\t" + edit(".", " ", "\n", "\r\n\t"))
	f.Fuzz(func(t *testing.T, text string) {
		g, err := maze.ReadLayout(strings.NewReader(text))
		if err != nil {
			return
		}
		if again, err := maze.ReadLayout(strings.NewReader(g.String())); err != nil || again != g {
			t.Fatalf("it does not read back: %v\n%v", err, g)
		}
	})
}
