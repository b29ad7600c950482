package scene

import (
	"math"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

func near(a, b float64) bool { return math.Abs(a-b) < 0.0005 }

func TestACorrectionFrom10To7GlidesWhileTheSimulationIsAt7(t *testing.T) {
	s := newScript(t)
	s.show(s.standing(10, 0))
	corrected := s.standing(7, 0)
	for frame, want := range []float64{9.456, 9.011, 8.646, 8.348, 8.104} {
		s.show(corrected)
		if got := s.player(0).x; !near(got, want) {
			t.Errorf("frame %d is drawn at %.3f, want %.3f", frame+1, got, want)
		}
		if got := corrected[len(corrected)-1].Players[0].Pos.X; got != fixed.FromInt(7) {
			t.Fatalf("the simulation moved to %v", got)
		}
	}
}

func TestSmoothingTakesTheSameTimeAtAnyFrameRate(t *testing.T) {
	for _, rate := range []int{30, 60, 144, 240} {
		s := newScript(t)
		s.show(s.standing(10, 0))
		for range rate / 6 {
			s.showAfter(time.Second/time.Duration(rate), s.standing(7, 0))
		}
		if got, want := s.player(0).x, 7+3*math.Exp(-2); !near(got, want) {
			t.Errorf("at %d Hz, a sixth of a second later: %.3f, want %.3f", rate, got, want)
		}
	}
}

func TestSmoothingSnaps(t *testing.T) {
	for name, correct := range map[string]func(*script) states{
		"at a large error": func(s *script) states { return s.standing(5, 1) },
		"through a wall":   func(s *script) states { return s.standing(-1, 2) },
		"on death": func(s *script) states {
			return s.standing(2, 2, func(state *classic.State) { state.Players[0].HP = 0 })
		},
		"in a new round": func(s *script) states {
			return s.standing(2, 2, func(state *classic.State) { state.Round++ })
		},
		"in a new maze": func(s *script) states {
			return s.standing(2, 2, func(state *classic.State) { state.Grid.Rows[5] |= 2 })
		},
		"in a new match":    func(s *script) states { s.serial++; return s.standing(2, 2) },
		"when switched off": func(s *script) states { s.NoSmoothing = true; return s.standing(2, 2) },
		"after its longest time": func(s *script) states {
			for range 30 {
				s.show(s.standing(2, 2))
			}
			return s.standing(2, 2)
		},
	} {
		s := newScript(t)
		s.show(s.standing(1, 2))
		corrected := correct(s)
		s.show(corrected)
		if got, want := s.player(0), vecOf(corrected[len(corrected)-1].Players[0].Pos); got != want {
			t.Errorf("%s: drawn at %v, want exactly %v", name, got, want)
		}
	}
}

func TestInterpolationMovesBetweenTicksAndLeavesNoError(t *testing.T) {
	s := newScript(t)
	history := s.history(10, 0)
	const slot = classic.BulletsPerPlayer
	from, to := vecOf(history[9].Bullets[slot].Pos), vecOf(history[10].Bullets[slot].Pos)
	frame := frameOf(history)
	frame.Due, frame.Period = s.now, 16*time.Millisecond
	// The last two are late, and must not run ahead of the simulation.
	for quarter, fraction := range []float64{0, 0.25, 0.5, 0.75, 1, 1, 1} {
		s.Update(frame, s.now.Add(time.Duration(quarter)*frame.Period/4))
		if got, want := s.shot(slot).x, from.toward(to, fraction).x; !near(got, want) {
			t.Errorf("%d quarters into the tick: %.3f, want %.3f", quarter, got, want)
		}
	}
	if s.errors.shots[slot].offset != (vec{}) {
		t.Errorf("plain movement was taken for a correction: %v", s.errors.shots[slot])
	}
}
