package match

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
)

func TestAReplayPausesStepsSeeksAndChangesSpeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "game.btrec")
		played, _ := play(t, 1500, archive.Place{File: path})
		recording, err := OpenReplay(path)
		if err != nil {
			t.Fatal(err)
		}
		p := recording.Play()
		defer p.Close()
		for _, step := range []struct {
			do    func()
			after time.Duration
			tick  int32
		}{
			{func() {}, time.Second, 60},
			{p.TogglePause, time.Second, 60},
			{func() { p.Step(1) }, time.Second, 61},
			{func() { p.Step(-1) }, time.Second, 60},
			{func() { p.Skip(-300) }, time.Second, 0},
			{func() { p.Seek(700) }, time.Second, 700},
			{func() { p.ScaleSpeed(2); p.TogglePause() }, time.Second, 820},
			{func() { p.ScaleSpeed(100) }, time.Second, 1300},
			{func() {}, time.Minute, 1500},
		} {
			step.do()
			wait(step.after)
			wantTick(t, &p.Status().Frame, step.tick)
		}
		if end := p.Status(); *end.ConfirmedWorld != *played.ConfirmedWorld || !end.Paused {
			t.Errorf("the replay ends on another state, or is not paused: %v", end.Paused)
		}
	})
}
