package view

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// ownMazes fills a folder with a bad file and six mazes, which take the picker onto a second page.
func ownMazes(t *testing.T) (dir string, last maze.Grid) {
	dir = t.TempDir()
	files := map[string]string{"bad.txt": "hello"}
	for i := range 6 {
		var err error
		if last, err = maze.Generate(uint64(i), 11+i, 13); err != nil {
			t.Fatal(err)
		}
		files[fmt.Sprintf("own%d.txt", i)] = last.String()
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir, last
}

func TestEachDevicePicksAMazeOfThePlayersOwnAndPlaysOnIt(t *testing.T) {
	for name, pickLast := range map[string]func(p *player){
		"keyboard": func(p *player) { p.tap(device.KeyDown, device.KeyDown, device.KeyDown, device.KeyEnter) },
		"pad":      func(p *player) { p.press(device.PadRightShoulder, device.PadRight, device.PadRight, device.PadSouth) },
		"mouse": func(p *player) {
			const nextPage = 2 // after the way back, and the page before
			_, links := p.ui.Targets()
			p.click(links[nextPage])
			tiles, _ := p.ui.Targets()
			p.click(tiles[len(tiles)-1])
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir, last := ownMazes(t)
			p := newPlayer(t, func(o *Options) { o.MazeDir = dir })
			p.choose(rowBot)
			p.tap(device.KeyUp, device.KeyEnter)
			p.wantScreen("Choose a maze")
			if skipped := p.screens[2].(*mazePicker).skipped; len(skipped) != 1 {
				t.Errorf("%s: skipped %q", name, skipped)
			}
			pickLast(p)
			p.wantScreen("Play a bot")

			p.tap(device.KeyEnter) // it opens again on that maze, and going back keeps it
			if picker := p.screens[2].(*mazePicker); picker.choices[picker.chosen].MazeName != "own5" {
				t.Errorf("%s: the picker opens on choice %d", name, picker.chosen)
			}
			p.tap(device.KeyLeft, device.KeyEscape, device.KeyDown, device.KeyEnter)
			if played := p.screens[2].(*offlineScreen).match.Status().ConfirmedWorld.Dealt; played != last {
				t.Errorf("%s: the match is on\n%v", name, played)
			}
		})
	}
}
