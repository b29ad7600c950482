package mazes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/sim/maze"
)

const room = "#######\n#1....#\n#..+..#\n#.....#\n#.....#\n#....2#\n#######\n"

var builtIn = len(maze.BuiltIn())

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestEachBadFileIsNamedAndTheRestAreOffered(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"b.MAZE": room, "a.txt": "\ufeff" + strings.ReplaceAll(room, "\n", "\r\n"), ".hidden.txt": "", "photo.png": "",
		"empty.txt": "", "huge.txt": strings.Repeat("#", 1<<20), "typo.txt": strings.Replace(room, "+", "x", 1),
	})
	if err := os.Mkdir(filepath.Join(dir, "folder.txt"), 0o700); err != nil {
		t.Fatal(err)
	}
	mazes, skipped := Load(dir)
	if own := mazes[builtIn:]; len(own) != 2 || own[0].Name != "a" || own[1].Layout.String() != room {
		t.Errorf("the folder gave %v", own)
	}
	want := []string{"empty.txt: there is no maze", "folder.txt: not a regular file", "huge.txt: over 64 KiB", "typo.txt: line 3, column 4"}
	if len(skipped) != len(want) {
		t.Fatalf("skipped %q", skipped)
	}
	for i, start := range want {
		if !strings.HasPrefix(skipped[i].Error(), start) {
			t.Errorf("got %q, want %q", skipped[i], start)
		}
	}
}

func TestAMissingOrEmptyFolderIsNoFaultButAFileInItsPlaceIs(t *testing.T) {
	dir := folderWith(t, map[string]string{"file": ""})
	for path, faults := range map[string]int{"": 0, t.TempDir(): 0, filepath.Join(dir, "missing"): 0, filepath.Join(dir, "file"): 1} {
		if mazes, skipped := Load(path); len(mazes) != builtIn || len(skipped) != faults {
			t.Errorf("%q: %d mazes, and %q", path, len(mazes), skipped)
		}
	}
}

func TestOnlySoManyMazesAreRead(t *testing.T) {
	files := map[string]string{}
	for i := range maxFiles + 3 {
		files[fmt.Sprintf("%03d.txt", i)] = room
	}
	mazes, skipped := Load(folderWith(t, files))
	if len(mazes) != builtIn+maxFiles || len(skipped) != 1 || !strings.HasPrefix(skipped[0].Error(), "200.txt and all after it") {
		t.Errorf("%d mazes, and %q", len(mazes), skipped)
	}
}

func TestKeepingOverwritesNothingAndKeepsAMazeOnce(t *testing.T) {
	const taken, note = "kept-2026-03-14-2015.txt", "not a maze, but mine"
	dir, now := folderWith(t, map[string]string{taken: note}), time.Date(2026, 3, 14, 20, 15, 0, 0, time.UTC)
	layout, err := maze.ReadLayout(strings.NewReader(room))
	if err != nil {
		t.Fatal(err)
	}
	want := Maze{"kept-2026-03-14-2015-2", filepath.Join(dir, "kept-2026-03-14-2015-2.txt"), layout}
	for _, wantNew := range []bool{true, false} {
		if kept, isNew, err := Keep(dir, layout, now); kept != want || isNew != wantNew || err != nil {
			t.Errorf("kept at %q, new %v: %v", kept.Path, isNew, err)
		}
	}
	if text, _ := os.ReadFile(filepath.Join(dir, taken)); string(text) != note {
		t.Errorf("the file that was there now holds %q", text)
	}
	if kept, isNew, _ := Keep(dir, maze.BuiltIn()[0].Layout, now); isNew || kept.Name != "citadel" {
		t.Errorf("a built-in maze was kept as %q", kept.Name)
	}
}
