package p2p_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy/party"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Close() error { return nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// playOffline plays a match to its result, and returns its recording.
func playOffline(t *testing.T, ticks int32, period time.Duration) (*viewer, []byte) {
	t.Helper()
	file, cfg := new(memoryFile), partyOf(1, ticks)
	recorder := must(record.NewRecorder(cfg.Game, record.Options{Create: func(record.Header) (io.WriteCloser, error) { return file, nil }}))
	cfg.Journal = recorder
	local := must(p2p.Offline(cfg, party.Restless(2)))
	v := &viewer{update: func() p2p.View[party.State] { return local.Update() }}
	until[p2p.Finished](t, period, v)
	wantEqual(t, recorder.Close(), nil)
	return v, file.Bytes()
}

func playBack(ticks int32, file []byte) (*viewer, *record.Playback[party.State, party.Pads]) {
	playback := record.Play(must(record.Open(party.Game{Ticks: ticks}, bytes.NewReader(file))))
	return &viewer{update: func() p2p.View[party.State] { return playback.Update() }}, playback
}

func TestAnOfflineMatchAndItsReplayKeepTheGamesSpeedAtAnyFrameRate(t *testing.T) {
	const ticks = 720 // which passes a keyframe
	for _, rate := range []time.Duration{5, 30, 60, 144} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			couch, file := playOffline(t, ticks, time.Second/rate)
			replay, _ := playBack(ticks, file)
			wantEqual(t, until[p2p.Finished](t, time.Second/rate, replay), until[p2p.Finished](t, 0, couch))
			if took := time.Since(began); (took - 2*ticks*rollback.TickPeriod).Abs() > 500*time.Millisecond {
				t.Errorf("at %d frames a second, both took %v", rate, took)
			}
			for _, v := range []*viewer{couch, replay} {
				if !v.Saw(couch.view.State().Shots) || v.Undone > 0 || rate == 60 && v.frames[1] != ticks-1 {
					t.Errorf("at %d a second it played %d effects; frames by their ticks: %v", rate, v.Played, v.frames)
				}
			}
		})
	}
}

func TestAPlaybackPausesSeeksAndStopsWhereItsFileDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, file := playOffline(t, 300, rollback.TickPeriod)
		v, playback := playBack(300, file[:len(file)/2])
		wantEqual(t, playback.Seek(100), nil)
		time.Sleep(time.Minute)
		if v.frame(t); playback.Tick() != 101 || v.Played > 4 {
			t.Errorf("at tick %d it has played %d effects", playback.Tick(), v.Played)
		}
		for range 300 {
			time.Sleep(rollback.TickPeriod)
			v.frame(t)
		}
		if !playback.Done() || !errors.Is(playback.Err(), record.ErrTruncated) {
			t.Errorf("at tick %d: %v", playback.Tick(), playback.Err())
		}
	})
}

func TestASpectatorRunsInTheEnginesLoop(t *testing.T) {
	t.Parallel()
	const frame = 40 * time.Millisecond
	host, _ := connect(t, "", partyOf(1, 150), thisMachine)
	hosting := until[p2p.Hosting](t, frame, host)
	conn := must(p2p.Spectate(hosting.Watch, party.Game{Ticks: 150}, thisMachine))
	watcher := &viewer{update: func() p2p.View[party.State] { return conn.Update() }}
	guest, _ := connect(t, hosting.Invite, partyOf(2, 150), thisMachine)
	wantEqual(t, until[p2p.Finished](t, frame, watcher, host, guest), until[p2p.Finished](t, frame, host, guest))
	shots := host.view.State().Shots
	if !watcher.Saw(shots[len(shots)-len(watcher.Certain):]) {
		t.Errorf("of %v it saw %v", shots, watcher.Certain)
	}
	wantEqual(t, conn.Close(), nil)
	wantEqual(t, conn.Update().Done(), true)
}

func TestASpectatorWithNowhereToLookFailsAndCloses(t *testing.T) {
	t.Parallel()
	nowhere := thisMachine
	nowhere.RelayOnly = true
	conn := must(p2p.Spectate("K7M4Q-X9P2T", party.Game{}, nowhere))
	watcher := &viewer{update: func() p2p.View[party.State] { return conn.Update() }}
	wantReason(t, until[*p2p.Failure](t, rollback.TickPeriod, watcher), p2p.BadConfig)
	wantEqual(t, watcher.view.Done(), true)
	wantEqual(t, conn.Close(), nil)
}
