package match

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// playDuel plays a duel of a number of ticks between two bots, and returns its last frame.
func playDuel(t *testing.T, ticks int32, recording archive.Place) (*Frame, []string) {
	t.Helper()
	var warned warnings
	m, err := StartOffline(OfflineConfig{
		Wish:    modes.Plan{TickLimit: ticks}.Wish(),
		Players: [2]Player{{Name: "Ann", Pilot: Fighter(sim.Easy, 1)}, {Name: "Bo", Pilot: Random(2)}},
		Replays: recording, Warn: warned.add,
	})
	if err != nil {
		t.Fatal(err)
	}
	wait(time.Duration(ticks)*tickPeriod + time.Second)
	m.Close()
	wantTick(t, m.Status(), ticks)
	return m.Status(), warned.said
}

func TestADuelRecordsItselfAndIsSeekedToTheSameWorlds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		path := filepath.Join(dir, time.Now().Format("2006-01-02_150405")+"_1.2_p1.btrec")
		last, said := playDuel(t, 1500, archive.Place{Dir: dir, Program: "1.2"})
		recording, err := OpenReplay(path)
		if err != nil || len(said) > 0 || recording.Reason != archive.Finished || recording.Header.Names != [2]string{"Ann", "Bo"} {
			t.Fatal(recording, err, said)
		}
		p := recording.Play()
		defer p.Close()
		for _, tick := range []int32{1500, 1460, 1499} {
			p.Seek(tick)
			if wait(0); p.Status().ConfirmedWorld.Hash() != last.Worlds.At(tick).Hash() {
				t.Errorf("tick %d is not as it was played", tick)
			}
		}
	})
}

func TestTheDuelsDemoRepairsADesync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, err := StartDemo(modes.Plan{}, DefaultDemoNetwork(), model.Bots{})
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		wait(4 * time.Second)
		d.InjectDesync()
		wait(4 * time.Second)
		for seat, peer := range d.Status().Peers {
			if peer.Stopped || peer.ConfirmedWorld.Rules.Mode != "duel" || peer.Net.Rollbacks == 0 || peer.Net.Resyncs != 1 {
				t.Errorf("seat %d: stopped %v, %+v", seat, peer.Stopped, peer.Net.Stats)
			}
		}
	})
}
