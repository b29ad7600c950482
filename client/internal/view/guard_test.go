package view_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// startOneRound shows a short match that a bot wins.
func startOneRound(p *viewtest.Player) {
	local.Show(p.App, viewtest.OneRound(p.T, modes.Duel))
	p.Look()
}

// keepUp does something ten times a second for a while, and draws as often.
func keepUp(p *viewtest.Player, d time.Duration, do func()) {
	for began := time.Now(); time.Since(began) < d; p.Look() {
		do()
		time.Sleep(100 * time.Millisecond)
	}
}

// endUnseen lets a match end so long before the next frame that there is no slow motion.
func endUnseen() { time.Sleep(time.Minute) }

func TestAMovementKeyThatIsStillDownAndFireASecondLaterChooseNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		startOneRound(p)
		echo := func() { p.Handle(device.KeyEvent{Key: device.KeyS, Down: true, Repeat: true}) }
		p.Handle(device.KeyEvent{Key: device.KeyS, Down: true})
		endUnseen()
		keepUp(p, time.Second, echo)
		p.Tap(device.KeySpace)
		synctest.Wait()
		p.WantScreen("Result")

		// However long it is held, it moves nothing until it has been pressed afresh.
		for range 50 {
			if keepUp(p, time.Millisecond, echo); p.UI.Focused() != 0 {
				t.Fatalf("the focus has moved to %d", p.UI.Focused())
			}
		}
		p.Handle(device.KeyEvent{Key: device.KeyS})
		p.Tap(device.KeyS, device.KeySpace)
		p.WantScreen("Menu")
	})
}

func TestNoControlOfTheFightWorksTheResultUntilHandsHaveRested(t *testing.T) {
	leave := draw.Box(800, 300, 100, 10)
	for name, fight := range map[string]func(*viewtest.Player){
		"player 1's keys": func(p *viewtest.Player) { p.Tap(device.KeyS, device.KeySpace) },
		"player 2's keys": func(p *viewtest.Player) { p.Tap(device.KeyDown, device.KeyEnter) },
		"a pad's fire":    func(p *viewtest.Player) { p.Press(device.PadDown, device.PadSouth) },
		"a pad's dash":    func(p *viewtest.Player) { p.Press(device.PadEast) },
		"the mouse":       func(p *viewtest.Player) { p.Click(leave) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := viewtest.New(t)
				startOneRound(p)
				// No frame comes between, so the first of these is what finds the match over.
				endUnseen()
				keepUp(p, 2*time.Second, func() { fight(p) })
				p.WantScreen("Result")
				time.Sleep(view.GuardTime)
				fight(p)
				p.WantScreen("Menu")
			})
		})
	}
}

func TestSomeoneWhoNeverRestsIsLetInAtLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		startOneRound(p)
		endUnseen()
		keepUp(p, view.LongestGuard, func() { p.Press(device.PadEast) })
		p.Press(device.PadEast)
		p.WantScreen("Menu")
	})
}

func TestAMenuThatWasAskedForWorksAtOnceButNotByAKeyThatWasHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		startOneRound(p)
		p.Handle(device.KeyEvent{Key: device.KeyS, Down: true})
		p.Tap(device.KeyEscape)
		p.Handle(device.KeyEvent{Key: device.KeyS, Down: true, Repeat: true})
		p.Handle(device.KeyEvent{Key: device.KeyDown, Down: true})
		p.Handle(device.KeyEvent{Key: device.KeyDown, Down: true, Repeat: true})
		if p.UI.Focused() != 2 {
			t.Errorf("the focus has moved by %d, want a fresh press and its echo", p.UI.Focused())
		}
	})
}

func TestAShotThatCrossesAHintIsNotAClickOnIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		startOneRound(p)
		p.Click(p.UI.Bounds()) // the hints are now the mouse's
		p.Look()
		_, links := p.UI.Targets()
		if p.Click(links[0]); !p.Wants.Steering {
			t.Error("a shot paused the match")
		}
		time.Sleep(time.Second / 2)
		p.Look()
		if p.Click(links[0]); p.Wants.Steering {
			t.Error("a mouse that rests on the hint cannot pause")
		}
	})
}

func TestTheMenuWorksAtOnceForSomeoneWhoAskedToLeave(t *testing.T) {
	for _, row := range []int{viewtest.RowLesson, viewtest.RowDemo} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t)
			p.Choose(row)
			p.Tap(device.KeyEscape)
			p.Choose(viewtest.RowSettings - row)
			p.WantScreen("Settings")
		})
	}
}
