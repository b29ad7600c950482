package archive

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestDuelsArePrunedWithTheRestAndOnTheSameProofs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		for range 5 {
			playDuel(t, 60, Place{Dir: dir})
		}
		play(t, 60, Place{Dir: dir})
		playDuel(t, 60, Place{Dir: dir})
		paths := replaysIn(t, dir)
		crashed, numbered, retyped := paths[2], strings.Replace(paths[3], "_p1", "_p1-2", 1), strings.TrimSuffix(paths[4], "ec")
		info, err := os.Stat(crashed)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(os.Truncate(crashed, info.Size()-3), os.Rename(paths[3], numbered), os.Rename(paths[4], retyped)); err != nil {
			t.Fatal(err)
		}
		prune(dir, 1, time.Now())
		if got, want := replaysIn(t, dir), []string{paths[0], crashed, numbered, retyped}; !slices.Equal(got, want) {
			t.Errorf("kept %q\nwant %q", got, want)
		}
	})
}

func TestABadDiskWarnsOnceAndTheDuelGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		for cause, recording := range map[string]Place{
			"no space": diskFunc(func() error { return errors.New("no space") }).recording(),
			"too slow": diskFunc(func() error { <-stuck; return nil }).recording(),
		} {
			_, said := playDuel(t, 600, recording)
			wantOneWarning(t, said, cause)
		}
	})
}

func TestADuelCutAnywhereOpensOrSaysWhyNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "game.btr")
		playDuel(t, 100, Place{File: path})
		whole, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var opened int
		for size := 0; size < len(whole); size += 7 {
			if r, err := readReplay(bytes.NewReader(whole[:size])); err == nil {
				if opened++; r.Incomplete == nil || r.At(r.Last()).Tick != r.Last() {
					t.Fatalf("%d bytes of %d: %+v", size, len(whole), r)
				}
			}
		}
		if opened == 0 {
			t.Error("no part of it opened")
		}
	})
}

func TestAStarKeepsAReplayUntilItIsTakenAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		for range 3 {
			playDuel(t, 60, Place{Dir: dir})
		}
		paths := replaysIn(t, dir)
		starred, err := ToggleStar(paths[2])
		if prune(dir, 1, time.Now()); err != nil || !Starred(starred) || !slices.Equal(replaysIn(t, dir), []string{starred, paths[0]}) {
			t.Fatal(replaysIn(t, dir), err)
		}
		plain, err := ToggleStar(starred)
		if prune(dir, 1, time.Now()); err != nil || plain != paths[2] || !slices.Equal(replaysIn(t, dir), paths[:1]) {
			t.Fatal(replaysIn(t, dir), err)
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
	if content, _ := os.ReadFile(taken); string(content) != "two" || len(replaysIn(t, dir)) != 2 {
		t.Errorf("the folder has %q, and the starred file %q", replaysIn(t, dir), content)
	}
}
