package scene

import (
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

func (s *script) wantShots(t *testing.T, heard, withdrawn, seen int) {
	t.Helper()
	got := [...]int{s.heard[sound.Shot], s.heard[sound.Silence], s.seen(model.Fired)}
	if want := [...]int{heard, withdrawn, seen}; got != want {
		t.Errorf("shots heard, withdrawn and seen: %v, want %v", got, want)
	}
}

func TestAShotResimulatedFiveTimesIsHeardAndSeenOnce(t *testing.T) {
	s := newScript(t)
	s.show(s.history(1))
	for ticks := 3; ticks < 9; ticks++ {
		s.show(s.history(ticks, 2))
	}
	s.wantShots(t, 1, 0, 1)
}

func TestAShotThatAppearsOnlyThroughARollbackIsHeardAndSeenOnce(t *testing.T) {
	s := newScript(t)
	s.show(s.history(1))
	s.show(s.history(12))
	s.show(s.history(13, 4))
	s.show(s.history(14, 4))
	s.wantShots(t, 1, 0, 1)
}

func TestAShotThatARollbackMovesIsStillOneShot(t *testing.T) {
	s := newScript(t)
	s.show(s.history(1))
	s.show(s.history(8, 2))
	s.show(s.history(9, 5))
	s.wantShots(t, 1, 0, 1)
}

func TestTwoShotsAreTwoShots(t *testing.T) {
	s := newScript(t)
	for ticks := range 50 {
		s.show(s.history(ticks, 2, 45))
	}
	s.wantShots(t, 2, 0, 2)
}

func TestAShotThatARollbackUndoesLeavesNoTrace(t *testing.T) {
	s := newScript(t)
	var canvas draw.Canvas
	s.show(s.history(1))
	calm := slices.Clone(s.ops(&canvas))
	s.show(s.history(4, 2))
	if len(s.ops(&canvas)) <= len(calm) {
		t.Fatal("the shot was never drawn")
	}
	s.show(s.history(5))
	s.wantShots(t, 1, 1, 0)
	if !slices.Equal(s.ops(&canvas), calm) {
		t.Error("the bullet or its flash is still drawn")
	}
}

func TestANewMatchOrASeekReplaysNothing(t *testing.T) {
	s := newScript(t)
	s.show(s.history(1))
	s.serial++
	s.show(s.history(5, 2))
	s.show(s.history(6, 2))
	if len(s.heard) != 0 {
		t.Errorf("heard %v", s.heard)
	}
}

func TestEffectsAreForgottenOnceTheyCannotReturn(t *testing.T) {
	s := newScript(t)
	history := s.history(400, 2)
	for newest := range history {
		s.show(history[max(0, newest-63) : newest+1])
	}
	s.wantShots(t, 1, 0, 0)
}
