package view

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// keepUp does something ten times a second for a while, and draws as often.
func (p *player) keepUp(d time.Duration, do func()) {
	for began := time.Now(); time.Since(began) < d; p.look() {
		do()
		time.Sleep(100 * time.Millisecond)
	}
}

// endUnseen lets a match end so long before the next frame that there is no slow motion.
func endUnseen() { time.Sleep(time.Minute) }

func TestAMovementKeyThatIsStillDownAndFireASecondLaterChooseNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		s := p.startOneRound(modes.Duel)
		echo := func() { p.handle(device.KeyEvent{Key: device.KeyS, Down: true, Repeat: true}) }
		p.handle(device.KeyEvent{Key: device.KeyS, Down: true})
		endUnseen()
		p.keepUp(time.Second, echo)
		p.tap(device.KeySpace)
		synctest.Wait()
		p.wantScreen("Result")

		// However long it is held, it moves nothing until it has been pressed afresh.
		for range 50 {
			if p.keepUp(time.Millisecond, echo); s.result.focus != 0 {
				t.Fatalf("the focus has moved to %d", s.result.focus)
			}
		}
		p.handle(device.KeyEvent{Key: device.KeyS})
		p.tap(device.KeyS, device.KeySpace)
		p.wantScreen("Menu")
	})
}

func TestNoControlOfTheFightWorksTheResultUntilHandsHaveRested(t *testing.T) {
	leave := draw.Box(800, 300, 100, 10)
	for name, fight := range map[string]func(*player){
		"player 1's keys": func(p *player) { p.tap(device.KeyS, device.KeySpace) },
		"player 2's keys": func(p *player) { p.tap(device.KeyDown, device.KeyEnter) },
		"a pad's fire":    func(p *player) { p.press(device.PadDown, device.PadSouth) },
		"a pad's dash":    func(p *player) { p.press(device.PadEast) },
		"the mouse":       func(p *player) { p.click(leave) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newPlayer(t)
				p.startOneRound(modes.Duel)
				// No frame comes between, so the first of these is what finds the match over.
				endUnseen()
				p.keepUp(2*time.Second, func() { fight(p) })
				p.wantScreen("Result")
				time.Sleep(guardTime)
				fight(p)
				p.wantScreen("Menu")
			})
		})
	}
}

func TestSomeoneWhoNeverRestsIsLetInAtLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.startOneRound(modes.Duel)
		endUnseen()
		p.keepUp(longestGuard, func() { p.press(device.PadEast) })
		p.press(device.PadEast)
		p.wantScreen("Menu")
	})
}

func TestAMenuThatWasAskedForWorksAtOnceButNotByAKeyThatWasHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		s := p.startOneRound(modes.Duel)
		p.handle(device.KeyEvent{Key: device.KeyS, Down: true})
		p.tap(device.KeyEscape)
		p.handle(device.KeyEvent{Key: device.KeyS, Down: true, Repeat: true})
		p.handle(device.KeyEvent{Key: device.KeyDown, Down: true})
		p.handle(device.KeyEvent{Key: device.KeyDown, Down: true, Repeat: true})
		if s.pause.focus != 2 {
			t.Errorf("the focus has moved by %d, want a fresh press and its echo", s.pause.focus)
		}
	})
}

func TestAShotThatCrossesAHintIsNotAClickOnIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		s := p.startOneRound(modes.Duel)
		p.click(p.ui.Bounds()) // the hints are now the mouse's
		p.look()
		_, links := p.ui.Targets()
		if p.click(links[0]); s.pause.open {
			t.Error("a shot paused the match")
		}
		time.Sleep(time.Second / 2)
		p.look()
		if p.click(links[0]); !s.pause.open {
			t.Error("a mouse that rests on the hint cannot pause")
		}
	})
}

func TestTheMenuWorksAtOnceForSomeoneWhoAskedToLeave(t *testing.T) {
	for _, row := range []int{rowLesson, rowDemo} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayer(t)
			p.choose(row)
			p.tap(device.KeyEscape)
			p.choose(rowSettings - row)
			p.wantScreen("Settings")
		})
	}
}
