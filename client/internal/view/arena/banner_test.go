package arena

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

func TestAResultIsCalledOnlyOnceItIsConfirmed(t *testing.T) {
	fight := &classic.State{Round: 1, Phase: sim.Fight, Timer: 5, Rules: classic.DefaultRules(classic.Classic)}
	won := new(*fight)
	won.Phase, won.RoundWinner, won.Score = sim.RoundOver, sim.Player2Won, [2]uint32{0, 1}
	frame := match.FrameOf(model.History{model.OfClassic(won)}, model.OfClassic(fight))
	frame.Names = [2]string{"Ann", "Bo"}
	if text, line := bannerFor(frame).text, scoreline(frame); text != "" || line != "Round 1: Ann 0-0 Bo" {
		t.Errorf("a predicted win shows %q and %q", text, line)
	}

	frame.ConfirmedWorld = frame.Worlds.Newest()
	for local, want := range map[[2]bool]string{
		{false, true}: "YOUR ROUND", {true, false}: "ROUND LOST", {true, true}: "Bo scores", {}: "Bo scores",
	} {
		if frame.Local = local; bannerFor(frame).text != want {
			t.Errorf("with local seats %v: %q, want %q", local, bannerFor(frame).text, want)
		}
	}
}
