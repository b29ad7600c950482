package tuning

import (
	"testing"
	"time"
)

func TestTwoClocksMeetWhateverTheirOffsetAndDrift(t *testing.T) {
	const journey = 50 * ms
	for _, drift := range []time.Duration{0, usualTick / 100, -usualTick / 100} {
		a, b, lead := newTimeSync(rate), newTimeSync(rate), 100*ms
		for range 10 * rate {
			a.observe(journey + lead)
			b.observe(journey - lead)
			a.hear(b.mine)
			b.hear(a.mine)
			slower, faster := a.stretch(), b.stretch()
			if slower != -faster || slower.Abs() > ms {
				t.Fatalf("the ticks are stretched by %v and %v", slower, faster)
			}
			lead += drift - slower + faster
		}
		if lead.Abs() > ms {
			t.Errorf("with a drift of %v a tick, one still leads by %v", drift, lead)
		}
	}
}
