package view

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
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// replayFolder holds one recorded match.
func replayFolder(t *testing.T) string {
	dir := t.TempDir()
	content, err := os.ReadFile("../archive/btr/testdata/v1-classic.btr")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "final.btr"), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEachDeviceStarsAReplayAndJumpsToItsFirstKill(t *testing.T) {
	for name, c := range map[string]struct{ star, jump func(*player, draw.Rect) }{
		"keyboard": {
			func(p *player, _ draw.Rect) { p.tap(device.KeyF) },
			func(p *player, _ draw.Rect) { p.tap(device.KeyRightBracket, device.KeyPageDown) },
		},
		"pad": {
			func(p *player, _ draw.Rect) { p.press(device.PadNorth) },
			func(p *player, _ draw.Rect) { p.press(device.PadRightShoulder, device.PadRightShoulder) },
		},
		"mouse": {(*player).click, (*player).click},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir := replayFolder(t)
			p := newPlayer(t, func(o *Options) { o.Replays.Dir = dir })
			p.choose(rowReplays)
			rows, _ := p.ui.Targets()
			c.star(p, rows[0].CutLeft(rows[0].H))
			if paths, _ := archive.List(dir); len(paths) != 1 || !archive.Starred(paths[0]) {
				t.Errorf("%s: the folder has %q", name, paths)
			}

			p.choose(0)
			p.wantScreen("Replay, Round 1")
			s := p.screens[2].(*playbackScreen)
			kill := s.playback.Status().Marks[1]
			c.jump(p, s.timeline.markAt(kill).Add(3, 0).Around(1, 1))
			if synctest.Wait(); s.playback.Status().ConfirmedWorld.Tick != kill.Cue() {
				t.Errorf("%s: at tick %d, for a kill at %d", name, s.playback.Status().ConfirmedWorld.Tick, kill.Tick)
			}
		})
	}
}

func TestEachDeviceDeletesAReplayOnlyAfterSayingYes(t *testing.T) {
	clickAnswer := func(answer int) func(*player) {
		return func(p *player) {
			answers, _ := p.ui.Targets()
			p.click(answers[answer])
		}
	}
	for name, c := range map[string]struct{ ask, no, yes func(*player) }{
		"keyboard": {
			func(p *player) { p.tap(device.KeyDelete) },
			func(p *player) { p.tap(device.KeyEnter) },
			func(p *player) { p.tap(device.KeyDown, device.KeyEnter) },
		},
		"pad": {
			func(p *player) { p.press(device.PadWest) },
			func(p *player) { p.press(device.PadSouth) },
			func(p *player) { p.press(device.PadDown, device.PadSouth) },
		},
		"mouse": {
			func(p *player) {
				rows, _ := p.ui.Targets()
				p.click(rows[0].CutRight(rows[0].H))
			},
			clickAnswer(0), clickAnswer(1),
		},
	} {
		dir := replayFolder(t)
		p := newPlayer(t, func(o *Options) { o.Replays.Dir = dir })
		p.choose(rowReplays)
		for i, answer := range []func(*player){c.no, c.yes} {
			c.ask(p)
			p.wantScreen("Delete this replay?")
			answer(p)
			p.wantScreen("Replays")
			if paths, _ := archive.List(dir); len(paths) != 1-i {
				t.Errorf("%s: after answer %d the folder has %q", name, i, paths)
			}
		}
	}
}

func TestDeletingTheOnlyReplayOfTheLastPageTurnsBack(t *testing.T) {
	dir := manyReplays(t, replaysPerPage+1)
	p := newPlayer(t, func(o *Options) { o.Replays.Dir = dir })
	p.choose(rowReplays)
	p.tap(device.KeyEnd, device.KeyDelete, device.KeyDown, device.KeyEnter)
	s := p.screens[1].(*replaysScreen)
	if paths, _ := archive.List(dir); len(paths) != replaysPerPage || s.first != 0 || s.focus != replaysPerPage-1 {
		t.Errorf("%d are left, and entry %d of the page from %d is chosen", len(paths), s.focus, s.first)
	}
}

func TestTheListSaysWhatAMatchWasAndWhetherItFinished(t *testing.T) {
	for want, played := range map[string]time.Duration{"One-hit duel, unfinished": 12 * time.Second, "One-hit duel": time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			m, err := match.StartOffline(match.OfflineConfig{
				Wish: modes.Plan{OneHit: true}.Wish(), Replays: archive.Place{Dir: dir},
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
	dir := replayFolder(t)
	if err := os.Truncate(filepath.Join(dir, "final.btr"), archive.FolderLimit); err != nil {
		t.Fatal(err)
	}
	p := newPlayer(t, func(o *Options) { o.Replays.Dir = dir })
	p.choose(rowReplays)
	p.closing.Wait()
	if said := p.screens[1].(*replaysScreen).subtitle(dir); !strings.Contains(said, "stopped at 2 GB") {
		t.Errorf("it says %q", said)
	}
}

// manyReplays returns a folder of matches that were played an hour apart.
func manyReplays(tb testing.TB, count int) string {
	dir := tb.TempDir()
	content, err := os.ReadFile("../check/testdata/v2-duel.btrec")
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
	var s replaysScreen
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			s.paths, _ = archive.List(dir)
			s.turnTo(0)
		}
	})
	b.Run("turn a page", func(b *testing.B) {
		s.paths, _ = archive.List(dir)
		for b.Loop() {
			s.turnTo(s.pager().step(s.first, 1))
		}
	})
	b.Run("measure", func(b *testing.B) {
		for b.Loop() {
			archive.Size(dir)
		}
	})
}
