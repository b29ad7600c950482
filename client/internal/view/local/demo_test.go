package local

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func TestEveryDeviceChoosesTheDemosLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Choose(viewtest.RowDemo)
		wantLine := func(by, want string) {
			time.Sleep(time.Second / 10)
			if got := lineName(p.Screens()[1].(*demoScreen).demo.Status().Network); got != want {
				t.Errorf("after %s the line is %s, want %s", by, got, want)
			}
			p.Look()
		}
		p.Press(device.PadStart, device.PadLeft, device.PadDown, device.PadSouth)
		wantLine("the pad", "gaps")
		p.Tap(device.Key8)
		wantLine("the key", steadyLine)

		_, links := p.UI.Targets()
		line := links[len(links)-2] // the last is the way back
		p.Handle(device.PointerEvent{At: p.UI.Pixel(line.Center())})
		time.Sleep(ui.Dwell)
		p.Look()
		p.Click(line)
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
