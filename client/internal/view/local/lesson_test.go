package local

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// newPupil returns a player at their first launch, and the file that remembers it.
func newPupil(t *testing.T) (p *viewtest.Player, mark string) {
	p, mark = viewtest.New(t), filepath.Join(t.TempDir(), "new", "mark")
	if err := Welcome(p.App, mark); err != nil {
		t.Fatal(err)
	}
	p.WantScreen("Lesson: Move")
	return p, mark
}

// watch draws frames until something holds.
func watch(p *viewtest.Player, until func() bool) {
	start := time.Now()
	for p.Look(); !until() && time.Since(start) < time.Hour; p.Look() {
		time.Sleep(time.Second / 60)
		synctest.Wait()
	}
}

func TestTheLessonIsSkippedByOneKeyAndOfferedOnce(t *testing.T) {
	p, mark := newPupil(t)
	p.Tap(device.KeyEscape)
	for _, again := range []string{mark, filepath.Join(mark, "cannot be made"), ""} {
		if err := Welcome(p.App, again); err != nil {
			t.Error(err)
		}
	}
	p.WantScreen("Menu")
}

func TestTheLessonWaitsForSomeoneWhoDoesNothingAndLetsThemSkipAStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, _ := newPupil(t)
		for _, step := range lessonSteps {
			p.Tap(device.KeyTab) // too soon to be offered
			for range 30 {
				time.Sleep(time.Second)
				p.WantScreen("Lesson: " + step.title)
			}
			p.Tap(device.KeyTab)
		}
		p.WantScreen("Round 1: Player 1 0-0 Rookie bot")
	})
}

// awaitHit returns when the pupil has a hit to take back.
func awaitHit(p *viewtest.Player, lesson *lessonScreen) {
	watch(p, func() bool { return lesson.match.Status().ConfirmedWorld.Bodies[pupil].CanUndo })
}

func TestEveryStepOfTheLessonCanBeDoneWithTheKeyboard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, _ := newPupil(t)
		lesson := p.Screens()[1].(*lessonScreen)
		hold := func(key device.Key) {
			t.Helper()
			step := lesson.step
			p.Handle(device.KeyEvent{Key: key, Down: true})
			if watch(p, func() bool { return lesson.done || lesson.step > step }); !lesson.done {
				t.Fatalf("%q was not done", lessonSteps[step].title)
			}
			p.Handle(device.KeyEvent{Key: key})
			watch(p, func() bool { return lesson.step > step })
		}
		hold(device.KeyD)
		hold(device.KeySpace)
		hold(device.KeyD)
		// Back across the room, so that there is time to see a shot coming.
		p.Handle(device.KeyEvent{Key: device.KeyA, Down: true})
		time.Sleep(time.Second)
		p.Handle(device.KeyEvent{Key: device.KeyA})
		p.Tap(device.KeyD)
		hold(device.KeyE)
		awaitShot(p, lesson)
		hold(device.KeyE)
		p.Tap(device.KeyQ) // with no hit to undo, so the pupil must be given another
		awaitHit(p, lesson)
		hold(device.KeyQ)
		p.WantScreen("Round 1: Player 1 0-0 Rookie bot")
	})
}

// awaitShot returns when the target's bullet is near enough to catch.
func awaitShot(p *viewtest.Player, lesson *lessonScreen) {
	watch(p, func() bool {
		world := lesson.match.Status().ConfirmedWorld
		return slices.ContainsFunc(world.Shots[:], func(shot model.Shot) bool {
			return shot.Status == model.Flying && shot.Owner == target && shot.Pos.X-world.Bodies[pupil].Pos.X < 3*fixed.One
		})
	})
}
