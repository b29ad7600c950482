package tuning

import (
	"testing"
	"time"
)

func TestOnlyALongOutageEndsWithACountAndOnlyWithOne(t *testing.T) {
	for outage, want := range map[time.Duration]time.Duration{1900 * ms: 0, 2 * time.Second: CountInLength} {
		var c countIn
		c.hear(at(0), false)
		if c.hear(at(outage), true); c.left(at(outage)) != want {
			t.Errorf("after %v the count is %v", outage, c.left(at(outage)))
		}
		afterIt := at(outage + want + time.Second)
		if c.hear(afterIt, true); c.left(afterIt) != 0 {
			t.Errorf("after %v the count's own silence began another", outage)
		}
	}
}
