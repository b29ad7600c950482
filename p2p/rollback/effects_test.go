package rollback_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestAnEffectIsReportedOnceThroughAnyRollback(t *testing.T) {
	var log rollback.EffectLog[string]
	// simulate goes back to a tick, and has these happen at these ticks.
	simulate := func(from rollback.Tick, ticks []rollback.Tick, values ...string) {
		log.Rewind(from)
		for i, value := range values {
			log.Add(ticks[i], value)
		}
	}
	want := func(shown, certain rollback.Tick, want string) {
		t.Helper()
		var got []string
		for _, e := range log.Take(shown, certain) {
			got = append(got, fmt.Sprintf("%s %d@%d %s", e.Value, e.ID, e.Tick, [...]string{"happened", "undone", "certain"}[e.Status]))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	simulate(1, []rollback.Tick{10, 10, 30}, "shot", "shot", "hit")
	want(20, 0, "shot 1@10 happened, shot 2@10 happened")
	simulate(5, []rollback.Tick{10, 10, 30}, "shot", "shot", "hit")
	want(30, 0, "hit 3@30 happened")
	simulate(5, []rollback.Tick{8, 10, 39}, "shot", "shot", "hit") // one shot moves, and the hit too far
	want(40, 0, "hit 3@30 undone, hit 4@39 happened")
	simulate(35, []rollback.Tick{36}, "miss") // which is undone before anyone has seen it
	simulate(35, []rollback.Tick{39}, "hit")
	want(40, 9, "shot 2@8 certain")
	want(40, 40, "shot 1@10 certain, hit 4@39 certain")
	want(40, 40, "")
}

func TestEffectsThatNobodyTakesAreBounded(t *testing.T) {
	var log rollback.EffectLog[int]
	for tick := range rollback.Tick(100_000) {
		log.Add(tick, 0)
	}
	if news := log.Take(100_000, 0); len(news) > 65_536 || news[len(news)-1].Tick != 99_999 {
		t.Errorf("%d were kept", len(news))
	}
}

// noisy counts its ticks, and emits what it is told to.
type noisy struct {
	plain[int]
	withEffects func(*int) any
}

func (g noisy) StepWithEffects(s *int, _ [2]uint8, emit func(any)) { emit(g.withEffects(s)) }

func TestTheSyncTestHoldsEffectsToTheirContract(t *testing.T) {
	counting, calls := plain[int]{step: func(s *int) { *s++ }}, 0
	if err := syncTest(noisy{counting, func(s *int) any { *s++; return []int{*s} }}); err != nil {
		t.Error(err)
	}
	for want, withEffects := range map[string]func(*int) any{
		"another state than Step": func(*int) any { return 0 },
		"would be reported twice": func(s *int) any { *s++; calls++; return calls },
	} {
		if err := syncTest(noisy{counting, withEffects}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
