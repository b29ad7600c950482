package trail

import (
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func of(ticks ...rollback.Tick) (t Trail) {
	for _, tick := range ticks {
		t = t.Add(rollback.Snapshot{Tick: tick})
	}
	return t
}

func TestATrailLosesItsOldStatesOnlyWhenToldHowFarBackToReach(t *testing.T) {
	for name, c := range map[string]struct {
		got  Trail
		want []rollback.Tick
	}{
		"full":              {of(1, 2, 3, 4, 5, 6, 7), []rollback.Tick{1, 2, 3, 4, 5, 7}},
		"an earlier one":    {of(10, 20, 30, 15), []rollback.Tick{10, 15}},
		"between two":       {of(10, 20, 30).Reaching(29), []rollback.Tick{20, 30}},
		"before the oldest": {of(10, 20).Reaching(-5), []rollback.Tick{10, 20}},
		"after the newest":  {of(10, 20).Reaching(99), []rollback.Tick{20}},
	} {
		if !slices.EqualFunc(c.got, c.want, func(s rollback.Snapshot, tick rollback.Tick) bool { return s.Tick == tick }) {
			t.Errorf("%s: %v, want %v", name, c.got, c.want)
		}
	}
}
