package pace

import (
	"testing"
	"time"
)

func TestATurnWakesForTheFirstTimerThatIsNotYetDue(t *testing.T) {
	now := time.Unix(100, 0)
	for name, c := range map[string]struct {
		ask   func(*Turn) bool
		due   bool
		sleep time.Duration
	}{
		"a wait that is over":     {func(t *Turn) bool { return t.Waited(now.Add(-time.Second), time.Second) }, true, time.Minute},
		"a wait that is not":      {func(t *Turn) bool { return t.Waited(now.Add(-time.Second), 3*time.Second) }, false, 2 * time.Second},
		"a wait beyond the limit": {func(t *Turn) bool { return t.Waited(now, time.Hour) }, false, time.Minute},
		"a first try":             {func(t *Turn) bool { return t.Retry(&Retry{}) }, true, FirstRetry},
		"a period just begun":     {func(t *Turn) bool { return t.Every(&Every{last: now}, time.Second) }, false, time.Second},
	} {
		turn := NewTurn(now, time.Minute)
		if due := c.ask(&turn); due != c.due || turn.Wake.Sub(now) != c.sleep {
			t.Errorf("%s: due %v, and sleeps %v", name, due, turn.Wake.Sub(now))
		}
	}
}
