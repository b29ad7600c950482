package match

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// warnings collects what a match warns of.
type warnings struct {
	mu   sync.Mutex
	said []string
}

func (w *warnings) add(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.said = append(w.said, message)
}

// startBots starts a match between two bots that lasts a number of ticks.
func startBots(t *testing.T, ticks int32, recording archive.Place) (*Offline, *warnings) {
	t.Helper()
	var warned warnings
	m, err := StartOffline(OfflineConfig{
		Wish:    modes.Plan{Mode: modes.Classic, TickLimit: ticks}.Wish(),
		Players: [2]Player{{Name: "Ann\x1b", Pilot: Random(1)}, {Pilot: Fighter(sim.Hard, 2)}},
		Replays: recording,
		Warn:    warned.add,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m, &warned
}

// wait lets virtual time pass, and the match do all that is due.
func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func wantTick(t *testing.T, f *Frame, tick int32) {
	t.Helper()
	if got := f.Worlds.Newest().Tick; got != tick {
		t.Fatalf("at tick %d, want %d", got, tick)
	}
}

func TestAPauseStopsTheClockAndIsNotCaughtUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := startBots(t, 0, archive.Place{})
		wait(10 * time.Second)
		wantTick(t, m.Status(), 600)
		m.Pause(true)
		wait(time.Minute)
		m.Pause(false)
		wait(time.Second)
		wantTick(t, m.Status(), 660)
	})
}

func TestAPublishedFrameNeverChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := startBots(t, 0, archive.Place{})
		wait(5 * time.Second)
		frame := m.Status()
		var hashes []uint64
		for _, s := range frame.Worlds {
			hashes = append(hashes, s.Hash())
		}
		wait(5 * time.Second)
		for i, s := range frame.Worlds {
			if s.Hash() != hashes[i] {
				t.Fatalf("state %d of %d changed", i, len(hashes))
			}
		}
		if len(hashes) != model.HistoryTicks || frame.Names != [2]string{"Ann\ufffd", "Player 2"} {
			t.Errorf("%d states, names %q", len(hashes), frame.Names)
		}
	})
}

func TestARematchIsANewMatchOnANewMaze(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := startBots(t, 60, archive.Place{})
		wait(2 * time.Second)
		first := m.Status()
		m.Rematch()
		wait(time.Second / 2)
		second := m.Status()
		wantTick(t, second, 30)
		if !first.Over() || second.Over() || second.Serial == first.Serial || second.ConfirmedWorld.Seed == first.ConfirmedWorld.Seed {
			t.Errorf("over: %v then %v; serials %d and %d", first.Over(), second.Over(), first.Serial, second.Serial)
		}
	})
}

// play plays a whole match of a number of ticks, and returns its last frame.
func play(t *testing.T, ticks int32, recording archive.Place) (*Frame, []string) {
	t.Helper()
	m, warned := startBots(t, ticks, recording)
	wait(time.Duration(ticks)*tickPeriod + time.Second)
	m.Close()
	wantTick(t, m.Status(), ticks)
	return m.Status(), warned.said
}

func replaysIn(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := archive.List(dir)
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
