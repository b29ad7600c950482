package archive

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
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
	state, err := game.Open(plan.Wish(), 1)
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
		want := filepath.Join(dir, time.Now().Format("2006-01-02_150405")+"_1.2-..-x_p1.btrec")
		last, said := play(t, 900, Place{Dir: dir, Program: "1.2/../x"})
		recording, err := Open(want)
		if err != nil || len(said) > 0 {
			t.Fatal(err, said)
		}
		if end := recording.At(recording.Last()); end.Hash() != last.Classic.Hash() || recording.Reason != Finished {
			t.Errorf("the replay ends at tick %d because %q", end.Tick, recording.Reason)
		}
	})
}

func TestANamedFileIsNeverOverwritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "game.btrec")
		if err := os.WriteFile(path, []byte("precious"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, said := play(t, 60, Place{File: path})
		wantOneWarning(t, said, "game-2.btrec")
		if kept, err := os.ReadFile(path); err != nil || string(kept) != "precious" {
			t.Errorf("the file holds %q, %v", kept, err)
		}
		if _, err := Open(strings.Replace(path, "game.btrec", "game-2.btrec", 1)); err != nil {
			t.Error(err)
		}
	})
}

// A disk is a file whose every write does the same.
type disk struct {
	path  string
	write func() error
}

func (d disk) Write(data []byte) (int, error) { return len(data), d.write() }
func (disk) Close() error                     { return nil }
func (d disk) Name() string                   { return d.path }

func (d disk) place() Place { return Place{File: "unused", open: func() namedFile { return d }} }

func noSpace() error { return errors.New("no space") }

func TestABadDiskWarnsOnceAndPlayGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		for cause, recording := range map[string]Place{
			"no space":    disk{write: noSpace}.place(),
			"too slow":    disk{write: func() error { <-stuck; return nil }}.place(),
			"no-such-dir": {File: filepath.Join(t.TempDir(), "no-such-dir", "game.btrec")},
		} {
			for _, play := range []func(*testing.T, int32, Place) (*modes.State, []string){play, playDuel} {
				_, said := play(t, 600, recording)
				wantOneWarning(t, said, cause)
			}
		}
	})
}

func TestAFullDiskGainsNoEmptyReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		path := filepath.Join(dir, "game.btrec")
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		_, said := play(t, 60, disk{path, noSpace}.place())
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
	state, err := game.Open(modes.Plan{Mode: mode}.Wish(), 1)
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
	for mode, fire := range map[modes.Mode]modes.Input{modes.Duel: modes.Input(duel.Fire), modes.Classic: modes.Input(classic.Fire)} {
		dir := t.TempDir()
		for _, place := range []Place{{Dir: dir}, {File: filepath.Join(dir, "named.btrec")}} {
			leaveAfter(t, 0, mode, fire, place)
			leaveAfter(t, countdown, mode, fire, place)
			leaveAfter(t, fighting, mode, 0, place)
			leaveAfter(t, 1, mode, modes.Concede, place)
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

func TestAMatchCountsOnceThoughTwoFilesHaveItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		place := Place{Dir: t.TempDir()}
		for _, ticks := range []int32{200, 300, 300} {
			playDuel(t, ticks, place)
		}
		if paths, record := listed(t, place.Dir), new(Scorer).Records(t.Context(), place.Dir)["Bo"]; len(paths) != 3 || record != (Record{Drawn: 2}) {
			t.Errorf("two drawn matches, one of them twice, left %q and the record %+v", paths, record)
		}
	})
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

// recorded returns the file of a match.
func recorded(t *testing.T, plan modes.Plan) (content []byte, last *modes.State) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.btrec")
	synctest.Test(t, func(t *testing.T) { last, _ = playPlan(t, plan, Place{File: path}) })
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content, last
}

func wantPlayedBy[S any, I rollback.Input](t *testing.T, game rollback.Game[S, I], mode modes.Mode) {
	t.Helper()
	content, last := recorded(t, modes.Plan{Mode: mode, TickLimit: 700})
	played, err := record.Open(game, bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	if err := played.Seek(700); err != nil || game.Hash(played.State()) != (modes.Game{}).Hash(last) {
		t.Errorf("%v does not play to its end: %v", mode, err)
	}
}

func TestAnotherProgramPlaysEachModeWithThatModesOwnGame(t *testing.T) {
	wantPlayedBy(t, classic.Game{}, modes.Classic)
	wantPlayedBy(t, classic.Game{}, modes.Ricochet)
	wantPlayedBy(t, duel.Game{}, modes.Duel)
}

func TestAMinuteOfClassicTakesAtMost30KB(t *testing.T) {
	content, _ := recorded(t, modes.Plan{Mode: modes.Classic, TickLimit: 60 * sim.TicksPerSecond})
	if t.Logf("%d bytes", len(content)); len(content) > 30_000 {
		t.Fail()
	}
}

func TestARecordingCutAnywhereOpensOrSaysWhyNot(t *testing.T) {
	whole, _ := recorded(t, modes.Plan{TickLimit: 100})
	var opened int
	for size := 0; size < len(whole); size += 7 {
		if r, err := load(bytes.NewReader(whole[:size])); err == nil {
			if opened++; r.Incomplete == nil || r.At(r.Last()).Tick != r.Last() {
				t.Fatalf("%d bytes of %d: %+v", size, len(whole), r)
			}
		}
	}
	if opened == 0 {
		t.Error("no part of it opened")
	}
}

func TestAMatchThatWasStoppedAtItsLastTickHasNoResult(t *testing.T) {
	var game modes.Game
	state, err := game.Open(modes.Plan{TickLimit: 1}.Wish(), 1)
	if err != nil {
		t.Fatal(err)
	}
	r := Place{Dir: t.TempDir()}.Begin(p2p.Started{}, [2]string{}, &state, func(notice p2p.Notice) { t.Error(notice.Message) })
	game.Step(&state, [2]modes.Input{})
	r.Tick(1, [2]modes.Input{}, &state, game.Hash(&state))
	r.End(string(p2p.BuildsDiffer))
	r.Wait()
	recording, err := Open(r.File())
	if err != nil {
		t.Fatal(err)
	}
	if end := recording.At(1); !game.Over(&state) || end.Phase == sim.Over || end.Winner != sim.Undecided {
		t.Errorf("it ends in phase %v, won by %v", end.Phase, end.Winner)
	}
}

func TestAForfeitCountsForAPlayerWhoRejoinedAfterTheLastShot(t *testing.T) {
	var game modes.Game
	state, err := game.Open(modes.Plan{}.Wish(), 1)
	if err != nil {
		t.Fatal(err)
	}
	const rejoinedAt = 300
	for range rejoinedAt {
		game.Step(&state, [2]modes.Input{})
	}
	for reason, want := range map[string]Record{Forfeited: {Lost: 1}, OtherForfeited: {Won: 1}, Left: {}} {
		place := Place{Dir: t.TempDir()}
		r := place.Begin(p2p.Started{ID: 1, Tick: rejoinedAt}, [2]string{"Ann", "Bo"}, &state, func(notice p2p.Notice) { t.Error(notice.Message) })
		r.End(reason)
		r.Wait()
		if got := new(Scorer).Records(t.Context(), place.Dir)["Bo"]; got != want {
			t.Errorf("%s: the record is %+v, want %+v", reason, got, want)
		}
	}
}
