package model

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim"
)

func TestAConcessionThatCountsForNothingIsNotToldAsALoss(t *testing.T) {
	for score, want := range map[[2]uint32]string{{0, 0}: "Bo called off the match", {0, 1}: "Bo conceded the match"} {
		w := World{Score: score}
		w.showConcession(sim.Player1Won)
		if got := w.HowItEnded([2]string{"Ann", "Bo"}); got != want {
			t.Errorf("at %v it says %q, want %q", score, got, want)
		}
	}
}
