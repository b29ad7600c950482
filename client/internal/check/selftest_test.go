package check

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// The hashes hold on every platform. Retuning the rules or the fighter changes them.
func TestTheSelfTestsHashDependsOnModeSeedAndTicksAlone(t *testing.T) {
	for _, c := range []struct {
		mode       modes.Mode
		seed, hash uint64
	}{{modes.Ricochet, 1, 0x2e28c445ad95a1ec}, {modes.Classic, 2, 0x635cf0396e14a612}, {modes.Duel, 1, 0x595f06c0269ec885}} {
		var done float64
		var text strings.Builder
		r, err := SelfTest(c.mode, 1200, c.seed, func(share float64) { done = share })
		if err != nil || r.Verdict != checker.Same || r.Hash != c.hash || r.Rollbacks == 0 || done != 1 {
			t.Errorf("%v: hash %#x, %+v, %v, %v done", c.mode, r.Hash, r, err, done)
		}
		if r.WriteText(&text) != nil || !strings.HasPrefix(text.String(), "1200 ticks of "+c.mode.String()) {
			t.Errorf("%v: it says %s", c.mode, &text)
		}
	}
}

// leaky counts its steps outside the state, and lets the count show at tick 400.
type leaky struct {
	modes.Game
	steps *int16
}

func (g leaky) Step(s *modes.State, inputs [2]modes.Input) {
	g.Game.Step(s, inputs)
	if s.Classic.Tick == 400 {
		*g.steps++
		s.Classic.Players[1].HP = *g.steps
	}
}

func TestTheSelfTestNamesAHiddenGlobalByTickAndField(t *testing.T) {
	trial := newTrial(modes.Classic, 600, 2)
	trial.game = leaky{steps: new(int16)}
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
	if _, err := SelfTest(modes.Duel, 0, 1, nil); err == nil {
		t.Error("no error")
	}
}
