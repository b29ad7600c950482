package view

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
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// startOneRound starts a short match that a bot wins by a knock-out, over a player who stands still.
func (p *player) startOneRound(mode modes.Mode) *offlineScreen {
	p.t.Helper()
	wish := modes.Plan{Mode: mode, OneHit: true, Seed: new(uint64(3))}.Wish()
	if mode == modes.Duel {
		wish.Duel.Rules.RoundsToWin = 1
	} else {
		wish.Classic.Rules.RoundsToWin, wish.Classic.Rules.HP = 1, wish.Classic.Rules.Damage
	}
	players := [2]match.Player{{Name: "Ann", Pilot: model.Bots{}, Person: true}, {Name: "Bo", Pilot: match.Fighter(sim.Hard, 1)}}
	if err := p.showOffline(wish, players); err != nil {
		p.t.Fatal(err)
	}
	p.look()
	return p.screens[len(p.screens)-1].(*offlineScreen)
}

// playOut lets a match end, and draws the first frame after that.
func (p *player) playOut(s *offlineScreen) {
	for !s.match.Status().Over() {
		time.Sleep(100 * time.Millisecond)
	}
	p.look()
}

// said returns the newest notice, once the work behind it is done.
func (p *player) said() string {
	synctest.Wait()
	return p.notices.showing[len(p.notices.showing)-1].text
}

func TestTheLastKillIsShownAgainSlowlyAndThenTheResult(t *testing.T) {
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayer(t)
			s := p.startOneRound(mode)
			p.playOut(s)
			var shown []*model.World
			for began := time.Now(); strings.HasPrefix(p.window.title, "Slow motion"); p.look() {
				if shown = append(shown, p.wants.showing.Worlds.Newest()); time.Since(began) > 4*time.Second {
					t.Fatalf("%v: the replay is not short", mode)
				}
				time.Sleep(100 * time.Millisecond)
			}
			p.wantScreen("Result: Ann 0-1 Bo")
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
		skip func(*player)
		want string
	}{
		"Esc":     {func(p *player) { p.tap(device.KeyEscape) }, "Result"},
		"Enter":   {func(p *player) { p.tap(device.KeyEnter) }, "Result"},
		"A":       {func(p *player) { p.press(device.PadSouth) }, "Result"},
		"a click": {func(p *player) { p.click(p.ui.Bounds()) }, "Result"},
		"R":       {func(p *player) { p.tap(device.KeyR) }, "Round 1: Ann 0-0 Bo"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newPlayer(t)
				p.playOut(p.startOneRound(modes.Duel))
				time.Sleep(guardTime)
				p.wantScreen("Slow motion")
				c.skip(p)
				synctest.Wait()
				p.wantScreen(c.want)
			})
		})
	}
}

func TestAMatchThatEndsWithNoKillGoesStraightToItsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		if err := p.PlayTwo(modes.Plan{TickLimit: 300}.Wish()); err != nil {
			t.Fatal(err)
		}
		p.playOut(p.screens[1].(*offlineScreen))
		p.wantScreen("Result")
	})
}

func TestTheResultKeepsItsMazeAsItWasDealt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "mazes")
		p := newPlayer(t, func(o *Options) { o.MazeDir = dir })
		s := p.startOneRound(modes.Duel)
		dealt := s.match.Status().ConfirmedWorld.Maze
		p.playOut(s)
		p.tap(device.KeyEscape)
		time.Sleep(guardTime)
		p.choose(2)
		path, _ := strings.CutPrefix(p.said(), "Maze kept as ")
		if kept, err := maze.ReadLayoutFile(path); kept != dealt || err != nil {
			t.Errorf("kept\n%v\nwant\n%v\n%v", kept, dealt, err)
		}
		p.choose(0)
		said := p.said()
		if files, _ := os.ReadDir(dir); len(files) != 1 || said != "You have this maze already: "+path {
			t.Errorf("a second press left %v, and said %q", files, said)
		}
	})
}
