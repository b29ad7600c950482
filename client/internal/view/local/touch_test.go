package local

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// Where thumbs land, in a window of the least size.
var (
	leftHalf, rightHalf = draw.Pt(300, 400), draw.Pt(800, 400)
	upperButton         = draw.Pt(1190, 400) // dash, or hold aim
	backtrackButton     = draw.Pt(1045, 335)
)

// A thumb is one finger of a player's.
type thumb struct {
	*viewtest.Player
	finger int
}

func (t thumb) does(phase device.TouchPhase, at draw.Point) {
	t.Handle(device.TouchEvent{Finger: t.finger, Phase: phase, At: t.UI.Pixel(at)})
}

func (t thumb) drags(from draw.Point, dx, dy float64) {
	t.does(device.TouchDown, from)
	t.does(device.TouchMoved, from.Add(dx, dy))
}

func (t thumb) lifts() { t.does(device.TouchUp, draw.Point{}) }

// inFight returns both thumbs, and a function that lets some ticks pass and returns the frame.
func inFight(t *testing.T, mode modes.Mode) (left, right thumb, later func() *match.Frame) {
	p := viewtest.New(t)
	if err := PlayTwo(p.App, modes.Plan{Mode: mode, Practice: true, Seed: new(uint64(1))}.Wish()); err != nil {
		t.Fatal(err)
	}
	time.Sleep(4 * time.Second)
	p.Look()
	return thumb{p, 1}, thumb{p, 2}, func() *match.Frame {
		time.Sleep(150 * time.Millisecond)
		return p.Screens()[1].(*matchScreen).match.Status()
	}
}

func TestAThumbThatLiftsFiresWhereItAimedWhileTheOtherWalks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		left, right, later := inFight(t, modes.Duel)
		left.drags(leftHalf, 60, 0)
		right.drags(rightHalf, 0, -60)
		right.does(device.TouchMoved, rightHalf) // which calls the shot off
		right.lifts()
		right.drags(rightHalf, 0, -60)
		right.does(device.TouchCancelled, rightHalf)
		right.drags(rightHalf, 0, -60)
		if shots := later().Highlights.Stats[0].Shots; shots != 0 {
			t.Fatalf("%d shots have been fired already", shots)
		}
		right.lifts()
		frame := later()
		if shots, aim := frame.Highlights.Stats[0].Shots, frame.ConfirmedWorld.Bodies[0].Aim; shots != 1 || math.Abs(aim-math.Pi/2) > 0.01 {
			t.Errorf("%d shots have been fired, and the aim is %.2f", shots, aim)
		}
		time.Sleep(time.Second / 2)
		if aim := later().ConfirmedWorld.Bodies[0].Aim; aim != 0 {
			t.Errorf("the aim has not gone back to the way of walking, and is %.2f", aim)
		}
	})
}

func TestEachPadOnTheScreenWorksItsButtons(t *testing.T) {
	for _, c := range []struct {
		mode modes.Mode
		at   draw.Point
		want model.Buttons
	}{
		{modes.Duel, upperButton, model.Dash}, {modes.Duel, backtrackButton, model.Backtrack}, {modes.Duel, rightHalf, 0},
		{modes.Classic, upperButton, model.Fire | model.Lock}, {modes.Classic, backtrackButton, model.Fire},
	} {
		synctest.Test(t, func(t *testing.T) {
			left, right, _ := inFight(t, c.mode)
			left.drags(leftHalf, -300, 300)
			right.does(device.TouchDown, c.at)
			if got, want := left.Controls.Peek([2]bool{true, true})[0].Buttons, c.want|model.Left|model.Down; got != want {
				t.Errorf("in %v, a thumb at %v holds %08b, want %08b", c.mode, c.at, got, want)
			}
		})
	}
}

func TestEveryStepOfTheLessonCanBeDoneWithThumbs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, _ := newPupil(t)
		lesson, left, right := p.Screens()[1].(*lessonScreen), thumb{p, 1}, thumb{p, 2}
		done := func() {
			t.Helper()
			step := lesson.step
			if watch(p, func() bool { return lesson.done || lesson.step > step }); !lesson.done {
				t.Fatalf("%q was not done", lessonSteps[step].title)
			}
			left.lifts()
			watch(p, func() bool { return lesson.step > step })
		}
		left.drags(leftHalf, 60, 0)
		done()
		right.drags(rightHalf, 60, 0)
		right.lifts()
		done()
		left.drags(leftHalf, 60, 0)
		done()
		left.drags(leftHalf, -60, 0) // back across the room, so that there is time to see a shot coming
		time.Sleep(time.Second)
		left.does(device.TouchMoved, leftHalf.Add(60, 0))
		p.Touch(upperButton.Around(0, 0))
		done()
		awaitShot(p, lesson)
		p.Touch(upperButton.Around(0, 0))
		done()
		awaitHit(p, lesson)
		p.Touch(backtrackButton.Around(0, 0))
		done()
		p.WantScreen("Round 1")
	})
}

func TestTheTapsOfAFightWorkNoMenuThatInterruptsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, right, _ := inFight(t, modes.Duel)
		right.Handle(device.VisibilityEvent{}) // which pauses it
		right.Look()
		right.Handle(device.VisibilityEvent{Visible: true})
		controls, _ := right.UI.Targets()
		leave := controls[len(controls)-1]
		for range 4 {
			time.Sleep(view.GuardTime / 2)
			right.Touch(leave)
			right.WantScreen("Round")
		}
		time.Sleep(view.GuardTime)
		right.Touch(leave)
		right.WantScreen("Menu")
	})
}
