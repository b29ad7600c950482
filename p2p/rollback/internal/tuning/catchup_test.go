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
		gained += c.gain(usualTick, false, 0)
		c.measure(40*ms - behind) // as if the peer were catching up too
	}
	if gained > behind || gained <= behind-usualTick {
		t.Errorf("%v was made up, of %v", gained, behind)
	}
}

func TestTheSpeedOfCatchingUp(t *testing.T) {
	for name, c := range map[string]struct {
		framed        bool
		silence, want time.Duration
	}{
		"four times":                     {want: 15 * ms},
		"twice, under frames":            {framed: true, want: 10 * ms},
		"none while the link is failing": {silence: 40 * ms},
	} {
		if got := behindBy(250*ms).gain(20*ms, c.framed, c.silence); got != c.want {
			t.Errorf("%s: a tick of 20 ms gains %v, want %v", name, got, c.want)
		}
	}
}
