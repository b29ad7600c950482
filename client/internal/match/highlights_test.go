package match

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestBothPlayersHaveTheSameHighlightsThroughEveryRollback(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays for long, and a shorter test has the demo's goroutines")
	}
	synctest.Test(t, func(t *testing.T) {
		d, err := StartDemo(modes.Plan{}, DefaultDemoNetwork(), model.Bots{})
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		wait(25 * time.Second)
		peers := d.Status().Peers
		behind, ahead := peers[0].Highlights, peers[1].Highlights
		if behind.Recent.Newest().Tick > ahead.Recent.Newest().Tick {
			behind, ahead = ahead, behind
		}
		for _, w := range ahead.Recent {
			if w.Tick > behind.Recent.Newest().Tick {
				behind = behind.Then(w)
			}
		}
		sameWorlds := slices.EqualFunc(behind.Recent, ahead.Recent, func(a, b *model.World) bool { return a.Hash() == b.Hash() })
		if !sameWorlds || behind.Stats != ahead.Stats || len(ahead.Recent) != model.RecentTicks {
			t.Errorf("one has %+v and the other %+v; the same recent worlds: %v", behind.Stats, ahead.Stats, sameWorlds)
		}
		if ahead.Stats[0].Shots+ahead.Stats[1].Shots == 0 || peers[0].Net.Rollbacks == 0 || ahead.Partial {
			t.Errorf("%+v in %d rollbacks; partial: %v", ahead.Stats, peers[0].Net.Rollbacks, ahead.Partial)
		}
	})
}

func TestAReplayJumpsFromMarkToMarkBothWays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recording, err := OpenReplay("../archive/btr/testdata/v1-classic.btr")
		if err != nil {
			t.Fatal(err)
		}
		p := recording.Play()
		defer p.Close()
		p.TogglePause()
		marks := p.Status().Marks
		if len(marks) < 3 || marks[1].Kind != model.Kill {
			t.Fatalf("the marks are %v", marks)
		}
		jump := func(do func(), want int32) {
			t.Helper()
			do()
			wait(0)
			wantTick(t, &p.Status().Frame, want)
		}
		for _, mark := range marks {
			jump(p.NextMark, mark.Cue())
		}
		jump(p.NextMark, recording.Last())
		for _, mark := range slices.Backward(marks) {
			jump(p.PreviousMark, mark.Cue())
		}
		jump(p.PreviousMark, recording.First())

		p.Seek(marks[2].Cue())
		p.TogglePause()
		wait(time.Second / 2)
		jump(p.PreviousMark, marks[1].Cue())
		if recent := p.Status().Highlights.Recent; len(recent) != model.RecentTicks {
			t.Errorf("after a jump there are %d worlds to make a clip of", len(recent))
		}
	})
}
