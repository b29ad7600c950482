package view

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func TestEveryDeviceChoosesTheDemosLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.choose(rowDemo)
		wantLine := func(by, want string) {
			time.Sleep(time.Second / 10)
			if got := lineName(p.screens[1].(*demoScreen).demo.Status().Network); got != want {
				t.Errorf("after %s the line is %s, want %s", by, got, want)
			}
			p.look()
		}
		p.press(device.PadStart, device.PadLeft, device.PadDown, device.PadSouth)
		wantLine("the pad", "gaps")
		p.tap(device.Key8)
		wantLine("the key", steadyLine)

		_, links := p.ui.Targets()
		line := links[len(links)-2] // the last is the way back
		p.handle(device.PointerEvent{At: p.ui.Pixel(line.Center())})
		time.Sleep(ui.Dwell)
		p.look()
		p.click(line)
		wantLine("a click", "scans")
	})
}

func TestEveryStandardLineHasItsLesson(t *testing.T) {
	for _, line := range netsim.Lines(1) {
		if lineLesson(match.DemoNetwork{Line: &line}) == lessonRecorded {
			t.Errorf("%s is called a recording", line.Name)
		}
	}
}
