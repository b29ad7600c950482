package match

import (
	"testing"

	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestASpectatorWhoRunsATickLateMissesNothing(t *testing.T) {
	var game modes.Game
	state, err := game.Open(modes.Plan{}.Wish(), 1)
	if err != nil {
		t.Fatal(err)
	}
	var states []modes.State
	for range 10 {
		states = append(states, state)
		game.Step(&state, [2]modes.Input{})
	}
	var f publisher
	for _, step := range []struct {
		newest rollback.Tick
		isNew  bool
		worlds int
	}{{0, true, 1}, {1, true, 2}, {1, false, 2}, {3, true, 4}, {9, true, 1}, {5, true, 1}} {
		isNew := f.showWatched(step.newest, func(tick rollback.Tick) *modes.State {
			if tick != step.newest && tick != step.newest-1 {
				return nil
			}
			return &states[tick]
		})
		wantTick(t, &f.status.Frame, int32(step.newest))
		if worlds, recent := len(f.status.Worlds), len(f.status.Highlights.Recent); isNew != step.isNew || worlds != step.worlds || recent != step.worlds {
			t.Errorf("%+v: new is %v, with %d worlds and %d for a clip", step, isNew, worlds, recent)
		}
	}
}
