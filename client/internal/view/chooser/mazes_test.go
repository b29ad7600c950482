package chooser

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// ownMazes fills a folder with a bad file and six mazes, which take the picker onto a third page.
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
	for name, pickLast := range map[string]func(p *viewtest.Player){
		"keyboard": func(p *viewtest.Player) { p.Choose(5) },
		"pad": func(p *viewtest.Player) {
			p.Press(device.PadRightShoulder, device.PadRightShoulder, device.PadRight, device.PadRight, device.PadSouth)
		},
		"mouse": func(p *viewtest.Player) {
			const nextPage = 2 // after the way back, and the page before
			_, links := p.UI.Targets()
			p.Click(links[nextPage])
			p.Click(links[nextPage])
			tiles, _ := p.UI.Targets()
			p.Click(tiles[len(tiles)-1])
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir, last := ownMazes(t)
			p := viewtest.New(t, func(o *view.Options) { o.MazeDir = dir })
			p.Choose(viewtest.RowBot)
			p.Tap(device.KeyUp, device.KeyEnter)
			p.WantScreen("Choose a maze")
			if skipped := p.Screens()[2].(*mazePicker).skipped; len(skipped) != 1 {
				t.Errorf("%s: skipped %q", name, skipped)
			}
			pickLast(p)
			p.WantScreen("Play a bot")

			p.Tap(device.KeyEnter) // it opens again on that maze, and going back keeps it
			if picker := p.Screens()[2].(*mazePicker); picker.choices[picker.chosen].MazeName != "own5" {
				t.Errorf("%s: the picker opens on choice %d", name, picker.chosen)
			}
			p.Tap(device.KeyLeft, device.KeyEscape, device.KeyDown, device.KeyEnter)
			if played := p.Wants.Showing.ConfirmedWorld.Dealt; played != last {
				t.Errorf("%s: the match is on\n%v", name, played)
			}
		})
	}
}
