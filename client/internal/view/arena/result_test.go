package arena_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// startOneRound shows a short match that a bot wins.
func startOneRound(p *viewtest.Player, mode modes.Mode) *match.Offline {
	m := viewtest.OneRound(p.T, mode)
	local.Show(p.App, m)
	p.Look()
	return m
}

// playOut lets a match end, and draws the first frame after that.
func playOut(p *viewtest.Player, m *match.Offline) {
	for !m.Status().Over() {
		time.Sleep(100 * time.Millisecond)
	}
	p.Look()
}

func TestTheLastKillIsShownAgainSlowlyAndThenTheResult(t *testing.T) {
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t)
			m := startOneRound(p, mode)
			playOut(p, m)
			var shown []*model.World
			for began := time.Now(); strings.HasPrefix(p.Window.Title, "Slow motion"); p.Look() {
				if shown = append(shown, p.Wants.Showing.Worlds.Newest()); time.Since(began) > 4*time.Second {
					t.Fatalf("%v: the replay is not short", mode)
				}
				time.Sleep(100 * time.Millisecond)
			}
			p.WantScreen("Result: Ann 0-1 Bo")
			if len(shown) < 30 {
				t.Fatalf("%v: the replay lasted %d tenths of a second", mode, len(shown))
			}
			first, last := shown[0], shown[len(shown)-1]
			if first.SomeoneFell() || !last.SomeoneFell() || int(last.Tick-first.Tick) > len(shown)*sim.TicksPerSecond/10/2 {
				t.Errorf("%v: ticks %d to %d are not the kill, at under half speed", mode, first.Tick, last.Tick)
			}
		})
	}
}

func TestEachDeviceSkipsTheSlowMotionAndDoesNoMore(t *testing.T) {
	for name, c := range map[string]struct {
		skip func(*viewtest.Player)
		want string
	}{
		"Esc":     {func(p *viewtest.Player) { p.Tap(device.KeyEscape) }, "Result"},
		"Enter":   {func(p *viewtest.Player) { p.Tap(device.KeyEnter) }, "Result"},
		"A":       {func(p *viewtest.Player) { p.Press(device.PadSouth) }, "Result"},
		"a click": {func(p *viewtest.Player) { p.Click(p.UI.Bounds()) }, "Result"},
		"R":       {func(p *viewtest.Player) { p.Tap(device.KeyR) }, "Round 1: Ann 0-0 Bo"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := viewtest.New(t)
				playOut(p, startOneRound(p, modes.Duel))
				time.Sleep(view.GuardTime)
				p.WantScreen("Slow motion")
				c.skip(p)
				synctest.Wait()
				p.WantScreen(c.want)
			})
		})
	}
}

func TestAMatchThatEndsWithNoKillGoesStraightToItsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		idle := match.Player{Pilot: model.Bots{}, Person: true}
		m, err := match.StartOffline(match.OfflineConfig{Wish: modes.Plan{TickLimit: 300}.Wish(), Players: [2]match.Player{idle, idle}})
		if err != nil {
			t.Fatal(err)
		}
		local.Show(p.App, m)
		playOut(p, m)
		p.WantScreen("Result")
	})
}

func TestTheResultKeepsItsMazeAsItWasDealt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "mazes")
		p := viewtest.New(t, func(o *view.Options) { o.MazeDir = dir })
		m := startOneRound(p, modes.Duel)
		dealt := m.Status().ConfirmedWorld.Maze
		playOut(p, m)
		p.Tap(device.KeyEscape)
		time.Sleep(view.GuardTime)
		p.Choose(2)
		path, _ := strings.CutPrefix(p.Said(), "Maze kept as ")
		if kept, err := maze.ReadLayoutFile(path); kept != dealt || err != nil {
			t.Errorf("kept\n%v\nwant\n%v\n%v", kept, dealt, err)
		}
		p.Choose(0)
		said := p.Said()
		if files, _ := os.ReadDir(dir); len(files) != 1 || said != "You have this maze already: "+path {
			t.Errorf("a second press left %v, and said %q", files, said)
		}
	})
}
