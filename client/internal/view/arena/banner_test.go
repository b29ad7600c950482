package arena

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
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

func TestTheClockCountsToTheClosing(t *testing.T) {
	state, err := modes.Game{}.Open(modes.Plan{}.Wish(), 1)
	if err != nil {
		t.Fatal(err)
	}
	for state.Duel.Phase != sim.RoundOver {
		modes.Game{}.Step(&state, [2]modes.Input{})
		world := model.Of(&state)
		words, _ := clockWords(world)
		if closed := world.Rings.Deadly > 0; world.Phase == sim.Fight && closed != (words == "closing!") || state.Duel.Clock == 60 && words != "closes in 14" {
			t.Fatalf("at %d ticks it says %q", state.Duel.Clock, words)
		}
	}
}
