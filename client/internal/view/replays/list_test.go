package replays

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const storedClassic = "../../archive/btr/testdata/v1-classic.btr"

func TestEachDeviceStarsAReplayAndJumpsToItsFirstKill(t *testing.T) {
	for name, c := range map[string]struct {
		star, jump func(*viewtest.Player, draw.Rect)
	}{
		"keyboard": {
			func(p *viewtest.Player, _ draw.Rect) { p.Tap(device.KeyF) },
			func(p *viewtest.Player, _ draw.Rect) { p.Tap(device.KeyRightBracket, device.KeyPageDown) },
		},
		"pad": {
			func(p *viewtest.Player, _ draw.Rect) { p.Press(device.PadNorth) },
			func(p *viewtest.Player, _ draw.Rect) { p.Press(device.PadRightShoulder, device.PadRightShoulder) },
		},
		"mouse": {(*viewtest.Player).Click, (*viewtest.Player).Click},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir := viewtest.ReplayFolder(t, storedClassic)
			p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = dir })
			p.Choose(viewtest.RowReplays)
			rows, _ := p.UI.Targets()
			c.star(p, rows[0].CutLeft(rows[0].H))
			if paths, _ := archive.List(dir); len(paths) != 1 || !archive.Starred(paths[0]) {
				t.Errorf("%s: the folder has %q", name, paths)
			}

			p.Choose(0)
			p.WantScreen("Replay, Round 1")
			s := p.Screens()[2].(*playbackScreen)
			kill := s.playback.Status().Marks[1]
			c.jump(p, s.timeline.markAt(kill).Add(3, 0).Around(1, 1))
			if synctest.Wait(); s.playback.Status().ConfirmedWorld.Tick != kill.Cue() {
				t.Errorf("%s: at tick %d, for a kill at %d", name, s.playback.Status().ConfirmedWorld.Tick, kill.Tick)
			}
		})
	}
}

func TestEachDeviceDeletesAReplayOnlyAfterSayingYes(t *testing.T) {
	clickAnswer := func(answer int) func(*viewtest.Player) {
		return func(p *viewtest.Player) {
			answers, _ := p.UI.Targets()
			p.Click(answers[answer])
		}
	}
	for name, c := range map[string]struct{ ask, no, yes func(*viewtest.Player) }{
		"keyboard": {
			func(p *viewtest.Player) { p.Tap(device.KeyDelete) },
			func(p *viewtest.Player) { p.Tap(device.KeyEnter) },
			func(p *viewtest.Player) { p.Tap(device.KeyDown, device.KeyEnter) },
		},
		"pad": {
			func(p *viewtest.Player) { p.Press(device.PadWest) },
			func(p *viewtest.Player) { p.Press(device.PadSouth) },
			func(p *viewtest.Player) { p.Press(device.PadDown, device.PadSouth) },
		},
		"mouse": {
			func(p *viewtest.Player) {
				rows, _ := p.UI.Targets()
				p.Click(rows[0].CutRight(rows[0].H))
			},
			clickAnswer(0), clickAnswer(1),
		},
	} {
		dir := viewtest.ReplayFolder(t, storedClassic)
		p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = dir })
		p.Choose(viewtest.RowReplays)
		for i, answer := range []func(*viewtest.Player){c.no, c.yes} {
			c.ask(p)
			p.WantScreen("Delete this replay?")
			answer(p)
			p.WantScreen("Replays")
			if paths, _ := archive.List(dir); len(paths) != 1-i {
				t.Errorf("%s: after answer %d the folder has %q", name, i, paths)
			}
		}
	}
}

func TestDeletingTheOnlyReplayOfTheLastPageTurnsBack(t *testing.T) {
	dir := manyReplays(t, replaysPerPage+1)
	p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = dir })
	p.Choose(viewtest.RowReplays)
	p.Tap(device.KeyEnd, device.KeyDelete, device.KeyDown, device.KeyEnter)
	s := p.Screens()[1].(*listScreen)
	if paths, _ := archive.List(dir); len(paths) != replaysPerPage || s.first != 0 || s.focus != replaysPerPage-1 {
		t.Errorf("%d are left, and entry %d of the page from %d is chosen", len(paths), s.focus, s.first)
	}
}

func TestTheListSaysWhatAMatchWasAndWhetherItFinished(t *testing.T) {
	for want, played := range map[string]time.Duration{"One-hit duel, unfinished": 12 * time.Second, "One-hit duel": time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			m, err := match.StartOffline(match.OfflineConfig{
				Wish: modes.Plan{Variant: duel.OneHit}.Wish(), Replays: archive.Place{Dir: dir},
				Players: [2]match.Player{{Pilot: match.Fighter(sim.Hard, 1)}, {Pilot: match.Random(2)}},
			})
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(played)
			m.Close()
			if paths, _ := archive.List(dir); len(paths) != 1 || describeReplay(paths[0]).kind != want {
				t.Errorf("%q is not listed as %q", paths, want)
			}
		})
	}
}

func TestTheListSaysWhenTheFolderIsFull(t *testing.T) {
	dir := viewtest.ReplayFolder(t, storedClassic)
	if err := os.Truncate(filepath.Join(dir, "final.btr"), archive.FolderLimit); err != nil {
		t.Fatal(err)
	}
	p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = dir })
	p.Choose(viewtest.RowReplays)
	p.Wait()
	if said := p.Screens()[1].(*listScreen).subtitle(p.App); !strings.Contains(said, "stopped at 2 GB") {
		t.Errorf("it says %q", said)
	}
}

// manyReplays returns a folder of matches that were played an hour apart.
func manyReplays(tb testing.TB, count int) string {
	dir := tb.TempDir()
	content, err := os.ReadFile("../../check/testdata/v2-duel.btrec")
	for i := 0; i < count && err == nil; i++ {
		started := time.Date(2026, time.January, 1, i, 0, 0, 0, time.UTC)
		err = os.WriteFile(filepath.Join(dir, fmt.Sprint(started.Format("2006-01-02_150405"), "_0.3.0_p1.btrec")), content, 0o600)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return dir
}

func BenchmarkTwentyThousandReplays(b *testing.B) {
	dir := manyReplays(b, 20_000)
	var s listScreen
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			s.paths, _ = archive.List(dir)
			s.turnTo(0)
		}
	})
	b.Run("turn a page", func(b *testing.B) {
		s.paths, _ = archive.List(dir)
		for b.Loop() {
			s.turnTo(s.pager().Step(s.first, 1))
		}
	})
	b.Run("measure", func(b *testing.B) {
		for b.Loop() {
			archive.Size(dir)
		}
	})
}
