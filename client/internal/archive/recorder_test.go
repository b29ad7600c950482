package archive

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// play records a classic match of a number of ticks, and returns its last state and any warnings.
func play(t *testing.T, ticks int32, place Place) (*modes.State, []string) {
	t.Helper()
	return playPlan(t, modes.Plan{Mode: modes.Classic, TickLimit: ticks}, place)
}

func playDuel(t *testing.T, ticks int32, place Place) (*modes.State, []string) {
	t.Helper()
	return playPlan(t, modes.Plan{TickLimit: ticks}, place)
}

func playPlan(t *testing.T, plan modes.Plan, place Place) (last *modes.State, said []string) {
	t.Helper()
	var game modes.Game
	state, err := game.Open(plan.Terms(), 1)
	if err != nil {
		t.Fatal(err)
	}
	var saying sync.Mutex
	r := place.Begin(p2p.Started{ID: 1}, [2]string{"Ann", "Bo"}, &state, func(notice p2p.Notice) {
		saying.Lock()
		defer saying.Unlock()
		said = append(said, string(notice.Reason)+": "+notice.Message)
	})
	began := time.Now()
	for tick := range plan.TickLimit {
		time.Sleep(time.Second / 60)
		inputs := [2]modes.Input{modes.Input(tick / 20 % 32), modes.Input(tick / 30 % 32)}
		game.Step(&state, inputs)
		r.Tick(rollback.Tick(tick+1), inputs, &state, game.Hash(&state))
	}
	r.End(Finished)
	if took := time.Since(began); took != time.Duration(plan.TickLimit)*(time.Second/60) {
		t.Errorf("%d ticks took %v, so the match waited for the disk", plan.TickLimit, took)
	}
	r.Wait()
	time.Sleep(time.Second) // the next match has another name
	return &state, said
}

func wantOneWarning(t *testing.T, said []string, about string) {
	t.Helper()
	if len(said) != 1 || !strings.Contains(said[0], about) {
		t.Errorf("warned %q, want once of %q", said, about)
	}
}

func listed(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := List(dir)
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestAMatchRecordsItselfByDateAndVersion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "new")
		want := filepath.Join(dir, time.Now().Format("2006-01-02_150405")+"_1.2-..-x_p1.btr")
		last, said := play(t, 900, Place{Dir: dir, Program: "1.2/../x"})
		recording, err := LoadClassic(want)
		if err != nil || len(said) > 0 {
			t.Fatal(err, said)
		}
		if recording.Seek(recording.Last()); recording.State() != last.Classic || recording.Reason != Finished {
			t.Errorf("the replay ends at tick %d because %q", recording.Tick(), recording.Reason)
		}
	})
}

func TestANamedFileIsNeverOverwritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "game.btr")
		if err := os.WriteFile(path, []byte("precious"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, said := play(t, 60, Place{File: path})
		wantOneWarning(t, said, "game-2.btr")
		if kept, err := os.ReadFile(path); err != nil || string(kept) != "precious" {
			t.Errorf("the file holds %q, %v", kept, err)
		}
		if _, err := LoadClassic(strings.Replace(path, "game.btr", "game-2.btr", 1)); err != nil {
			t.Error(err)
		}
	})
}

type diskFunc func() error

func (f diskFunc) Write(data []byte) (int, error) { return len(data), f() }
func (diskFunc) Close() error                     { return nil }

func (f diskFunc) recording() Place {
	return Place{File: "unused", open: func() (io.WriteCloser, string, error) { return f, "unused", nil }}
}

func TestABadDiskWarnsOnceAndPlayGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ticks = 5 * 60 * 60 // more than the queue holds
		stuck := make(chan struct{})
		defer close(stuck)
		for cause, recording := range map[string]Place{
			"no space":    diskFunc(func() error { return errors.New("no space") }).recording(),
			"too slow":    diskFunc(func() error { <-stuck; return nil }).recording(),
			"no-such-dir": {File: filepath.Join(t.TempDir(), "no-such-dir", "game.btr")},
		} {
			_, said := play(t, ticks, recording)
			wantOneWarning(t, said, cause)
		}
	})
}

func TestAFullDiskGainsNoEmptyReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		path, full := filepath.Join(dir, "game.btr"), diskFunc(func() error { return errors.New("no space") })
		_, said := play(t, 60, Place{File: path, open: func() (io.WriteCloser, string, error) {
			return full, path, os.WriteFile(path, nil, 0o600)
		}})
		wantOneWarning(t, said, "no space")
		if left := listed(t, dir); len(left) > 0 {
			t.Errorf("%q is left", left)
		}
	})
}

// leaveAfter records a match that is left after some ticks, in each of which player 1 gives the same input.
func leaveAfter(t *testing.T, ticks rollback.Tick, mode modes.Mode, input modes.Input, place Place) {
	t.Helper()
	var game modes.Game
	state, err := game.Open(modes.Plan{Mode: mode}.Terms(), 1)
	if err != nil {
		t.Fatal(err)
	}
	r := place.Begin(p2p.Started{ID: 1}, [2]string{}, &state, func(notice p2p.Notice) { t.Error(notice.Message) })
	for tick := range ticks {
		game.Step(&state, [2]modes.Input{input})
		r.Tick(tick+1, [2]modes.Input{input}, &state, game.Hash(&state))
	}
	r.End(Left)
	r.Wait()
}

func TestAMatchLeavesAFileOnlyOnceSomeoneHasFought(t *testing.T) {
	const countdown, fighting = 100, 300 // ticks
	for mode, fire := range map[modes.Mode]modes.Input{modes.Duel: modes.Input(duel.Fire), modes.Classic: modes.Input(sim.Fire)} {
		dir := t.TempDir()
		for _, place := range []Place{{Dir: dir}, {File: filepath.Join(dir, "named.btrec")}} {
			leaveAfter(t, 0, mode, fire, place)
			leaveAfter(t, countdown, mode, fire, place)
			leaveAfter(t, fighting, mode, 0, place)
		}
		if paths := listed(t, dir); len(paths) > 0 {
			t.Errorf("%v: nobody fought, and there is %q", mode, paths)
		}
		leaveAfter(t, fighting, mode, fire, Place{Dir: dir})
		paths := listed(t, dir)
		if len(paths) != 1 {
			t.Fatalf("%v: a shot was fired, and there is %q", mode, paths)
		}
		if r, err := Open(paths[0]); err != nil || r.First() != 0 || r.Last() != fighting {
			t.Errorf("%v: the replay is %+v, %v", mode, r, err)
		}
	}
}

func TestNoNumberOfMatchesCostsAReplay(t *testing.T) {
	const matches = 250
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		for range matches {
			playDuel(t, 1, Place{Dir: dir})
		}
		if kept := len(listed(t, dir)); kept != matches {
			t.Errorf("%d are left", kept)
		}
	})
}

func TestAFullFolderSaysSoAndTakesMoreOnceThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		large := filepath.Join(dir, "large.btrec") // and sparse
		if err := errors.Join(os.WriteFile(large, nil, 0o600), os.Truncate(large, FolderLimit)); err != nil {
			t.Fatal(err)
		}
		_, said := playDuel(t, 60, Place{Dir: dir})
		if wantOneWarning(t, said, "replays_full"); len(listed(t, dir)) != 1 {
			t.Errorf("the full folder has %q", listed(t, dir))
		}
		if _, said = playDuel(t, 60, Place{File: dir}); len(said) > 0 || len(listed(t, dir)) != 2 {
			t.Errorf("asked for by name, it said %q and has %q", said, listed(t, dir))
		}
		if err := os.Remove(large); err != nil {
			t.Fatal(err)
		}
		if _, said = playDuel(t, 60, Place{Dir: dir}); len(said) > 0 || len(listed(t, dir)) != 2 {
			t.Errorf("with room, it said %q and has %q", said, listed(t, dir))
		}
	})
}
