package check

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
)

// The hashes hold on every platform. Retuning the rules or the fighter changes them.
func TestTheSelfTestsHashDependsOnSeedAndTicksAlone(t *testing.T) {
	for seed, want := range map[uint64]uint64{1: 0x2e28c445ad95a1ec, 2: 0x635cf0396e14a612} {
		var done float64
		r, err := SelfTest(1200, seed, func(share float64) { done = share })
		if err != nil || r.Verdict != Same || r.Hash != want || r.Rollbacks == 0 || done != 1 {
			t.Errorf("seed %d: hash %#x, %+v, %v, %v done", seed, r.Hash, r, err, done)
		}
	}
}

// leaky counts its steps outside the state, and lets the count show at tick 400.
type leaky struct {
	sim.Game
	steps *int16
}

func (g leaky) Step(s *sim.State, inputs [2]sim.Input) {
	sim.Step(s, inputs)
	if s.Tick == 400 {
		*g.steps++
		s.Players[1].HP = *g.steps
	}
}

func TestTheSelfTestNamesAHiddenGlobalByTickAndField(t *testing.T) {
	trial := classicTrial(sim.Classic, 600, 2)
	trial.Game = leaky{steps: new(int16)}
	r, err := trial.run(nil)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := r.WriteText(&text); err != nil || !strings.HasPrefix(text.String(), "tick 400: players[1].hp  a=1  b=2") {
		t.Errorf("%s%v", &text, err)
	}
	if object, err := json.Marshal(r); err != nil || !strings.Contains(string(object), `"verdict":"diverged"`) || !strings.Contains(string(object), `"first_tick":400`) {
		t.Errorf("%s, %v", object, err)
	}
}

func TestASelfTestOfNoTicksIsRefused(t *testing.T) {
	if _, err := SelfTest(0, 1, nil); err == nil {
		t.Error("no error")
	}
}

func TestTheSelfTestPlaysTheModeThatIsNamed(t *testing.T) {
	for _, mode := range []string{"duel", "classic"} {
		r, err := SelfTestMode(mode, 600, 1, nil)
		var text strings.Builder
		if err != nil || r.Verdict != Same || r.WriteText(&text) != nil || !strings.HasPrefix(text.String(), "600 ticks of "+mode) {
			t.Errorf("%+v, %v: %s", r, err, &text)
		}
	}
	if _, err := SelfTestMode("chess", 600, 1, nil); err == nil || !strings.Contains(err.Error(), "choose duel, classic or ricochet") {
		t.Errorf("got %v", err)
	}
}
