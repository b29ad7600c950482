package view

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// newPupil returns a player at their first launch, and the file that remembers it.
func newPupil(t *testing.T) (p *player, mark string) {
	p, mark = newPlayer(t), filepath.Join(t.TempDir(), "new", "mark")
	if err := p.Welcome(mark); err != nil {
		t.Fatal(err)
	}
	p.wantScreen("Lesson: Move")
	return p, mark
}

// watch draws frames until something holds, and returns how long that took.
func (p *player) watch(until func() bool) time.Duration {
	start := time.Now()
	for p.look(); !until() && time.Since(start) < time.Hour; p.look() {
		time.Sleep(time.Second / 60)
		synctest.Wait()
	}
	return time.Since(start)
}

func TestTheLessonIsSkippedByOneKeyAndOfferedOnce(t *testing.T) {
	p, mark := newPupil(t)
	p.tap(device.KeyEscape)
	for _, again := range []string{mark, filepath.Join(mark, "cannot be made"), ""} {
		if err := p.Welcome(again); err != nil {
			t.Error(err)
		}
	}
	p.wantScreen("Menu")
}

func TestTheLessonEndsWithinAMinuteForSomeoneWhoDoesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws thousands of frames")
	}
	synctest.Test(t, func(t *testing.T) {
		p, _ := newPupil(t)
		if took := p.watch(func() bool { return p.window.title == "Menu - Backtrack" }); took >= time.Minute {
			t.Errorf("it took %v", took)
		}
	})
}

func TestEveryStepOfTheLessonCanBeDoneWithTheKeyboard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, _ := newPupil(t)
		lesson := p.screens[1].(*lessonScreen)
		hold := func(key device.Key) {
			t.Helper()
			step := lesson.step
			p.handle(device.KeyEvent{Key: key, Down: true})
			if p.watch(func() bool { return lesson.done || lesson.step > step }); !lesson.done {
				t.Fatalf("%q was not done", lessonSteps[step].title)
			}
			p.handle(device.KeyEvent{Key: key})
			p.watch(func() bool { return lesson.step > step })
		}
		hold(device.KeyD)
		hold(device.KeySpace)
		hold(device.KeyD)
		// Back across the room, so that there is time to see a shot coming.
		p.handle(device.KeyEvent{Key: device.KeyA, Down: true})
		time.Sleep(time.Second)
		p.handle(device.KeyEvent{Key: device.KeyA})
		p.tap(device.KeyD)
		hold(device.KeyE)
		p.watch(func() bool {
			world := lesson.match.Status().ConfirmedWorld
			return slices.ContainsFunc(world.Shots[:], func(shot model.Shot) bool {
				return shot.Status == model.Flying && shot.Owner == target && shot.Pos.X-world.Bodies[pupil].Pos.X < 3*fixed.One
			})
		})
		hold(device.KeyE)
		hold(device.KeyQ)
		p.wantScreen("Menu")
	})
}
