package scene

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

const framePeriod = time.Second / 60

// A script shows a scene one frame after another, and keeps what it heard.
type script struct {
	Scene
	opening classic.State
	serial  int
	now     time.Time
	heard   map[sound.Clip]int
}

// newScript starts a fight in a hall 31 cells by 7, with a pillar at (0, 2).
func newScript(t *testing.T) *script {
	t.Helper()
	wall, half := strings.Repeat("#", 31)+"\n", strings.Repeat(".", 14)
	open := "#" + half + "." + half + "#\n"
	layout, err := maze.ReadLayout(strings.NewReader(
		wall + "#" + half + "#" + half + "#\n" + open + "#1" + half[1:] + "." + half[1:] + "2#\n" + open + open + wall))
	if err != nil {
		t.Fatal(err)
	}
	opening, err := classic.NewState(classic.DefaultRules(classic.Classic), layout.Grid)
	if err != nil {
		t.Fatal(err)
	}
	for opening.Phase != sim.Fight {
		classic.Step(&opening, [2]classic.Input{})
	}
	return &script{opening: opening, now: time.Unix(0, 0), heard: map[sound.Clip]int{}}
}

// states are those of consecutive ticks.
type states []*classic.State

// history simulates a number of ticks, in which the second player fires at the
// given ones, counted from the opening.
func (s *script) history(ticks int, fires ...int) states {
	history := states{new(s.opening)}
	for tick := range ticks {
		next, inputs := *history[tick], [2]classic.Input{}
		for _, at := range fires {
			if at == tick {
				inputs[1] = classic.Fire
			}
		}
		classic.Step(&next, inputs)
		history = append(history, &next)
	}
	return history
}

// standing is a history in which the first player has been at (x, y) all along.
func (s *script) standing(x, y int, edits ...func(*classic.State)) states {
	history := s.history(3)
	for _, state := range history {
		state.Players[0].Pos = fixed.Vec{X: fixed.FromInt(x), Y: fixed.FromInt(y)}
		for _, edit := range edits {
			edit(state)
		}
	}
	return history
}

// show draws one frame at 60 a second, at the newest tick of a history.
func (s *script) show(history states) { s.showAfter(framePeriod, history) }

func (s *script) showAfter(pause time.Duration, history states) {
	s.now = s.now.Add(pause)
	frame := frameOf(history)
	frame.Serial = s.serial
	for _, cue := range s.Update(frame, s.now) {
		s.heard[cue.Clip]++
	}
}

// frameOf returns a frame in which all but the oldest state are guesses.
func frameOf(history states) *match.Frame {
	var worlds model.History
	for _, state := range history {
		worlds = append(worlds, model.OfClassic(state))
	}
	return match.FrameOf(worlds, worlds[0])
}

// seen counts the effects of one kind that are being shown.
func (s *script) seen(kind model.EventKind) (count int) {
	for _, e := range s.effects.shown {
		if e.Kind == kind {
			count++
		}
	}
	return count
}

// ops returns what the scene draws in a window of 1280 by 720.
func (s *script) ops(c *draw.Canvas) []draw.Op {
	c.Begin(image.Pt(1280, 720), draw.White)
	s.Draw(c, c.Bounds())
	return c.List().Ops
}
