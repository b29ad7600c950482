package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
)

func TestAStarPutsAReplayFirstUntilItIsTakenAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		for range 3 {
			playDuel(t, 60, Place{Dir: dir})
		}
		paths := listed(t, dir)
		starred, err := ToggleStar(paths[2])
		if err != nil || !Starred(starred) || !slices.Equal(listed(t, dir), []string{starred, paths[0], paths[1]}) {
			t.Fatal(listed(t, dir), err)
		}
		if _, err := ToggleStar(starred); err != nil || !slices.Equal(listed(t, dir), paths) {
			t.Fatal(listed(t, dir), err)
		}
	})
}

func TestAStarReplacesNoFileAndLeavesNoneBehind(t *testing.T) {
	dir := t.TempDir()
	final, taken := filepath.Join(dir, "final.btr"), filepath.Join(dir, "final_starred.btr")
	if err := errors.Join(os.WriteFile(final, []byte("one"), 0o600), os.WriteFile(taken, []byte("two"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{final: fs.ErrExist, taken: fs.ErrExist, filepath.Join(dir, "gone.btr"): fs.ErrNotExist} {
		if now, err := ToggleStar(path); now != path || !errors.Is(err, want) {
			t.Errorf("%s became %s: %v", path, now, err)
		}
	}
	if content, _ := os.ReadFile(taken); string(content) != "two" || len(listed(t, dir)) != 2 {
		t.Errorf("the folder has %q, and the starred file %q", listed(t, dir), content)
	}
}
