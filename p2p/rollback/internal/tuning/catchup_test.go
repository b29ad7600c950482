package tuning

import (
	"testing"
	"time"
)

func behindBy(d time.Duration) *catchUp {
	c := &catchUp{}
	c.learn(40 * ms)
	c.measure(40*ms - d)
	return c
}

func TestCatchingUpMakesUpAllButTheLastTickAndNeverMore(t *testing.T) {
	const behind = 250 * ms
	c, gained := behindBy(behind), time.Duration(0)
	for range 100 {
		gained += c.gain(usualTick)
		c.measure(40*ms - behind) // as if the peer were catching up too
	}
	if gained > behind || gained <= behind-usualTick {
		t.Errorf("%v was made up, of %v", gained, behind)
	}
}

func TestCatchingUpPlaysFourTimesAsFast(t *testing.T) {
	if got := behindBy(250 * ms).gain(20 * ms); got != 15*ms {
		t.Errorf("a tick of 20 ms gains %v", got)
	}
}
