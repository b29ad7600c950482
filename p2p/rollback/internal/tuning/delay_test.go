package tuning

import (
	"slices"
	"testing"
	"time"
)

func TestTheDelayForARoundTrip(t *testing.T) {
	for _, c := range []struct {
		rtt      time.Duration
		lockstep bool
		want     int
	}{
		{rtt: 30 * ms, want: 0},
		{rtt: 130 * ms, want: 2},
		{rtt: time.Second, want: 5},
		{rtt: 130 * ms, lockstep: true, want: 6},
	} {
		d := inputDelay{rate: rate, lockstep: c.lockstep}
		if d.begin(roundTrip{mean: c.rtt}); d.ticks != c.want {
			t.Errorf("%+v: the delay is %d", c, d.ticks)
		}
	}
}

func TestTheDelayFollowsAfterFourSecondsThatNoFreezeHasMarked(t *testing.T) {
	d, slow := inputDelay{rate: rate}, roundTrip{mean: 130 * ms}
	for range 10 * rate {
		d.next(slow, true, false)
	}
	ticks := 1
	for d.next(slow, false, false) == 0 && ticks < 1000 {
		ticks++
	}
	if ticks != 4*int(rate) {
		t.Errorf("it moved after %d ticks", ticks)
	}
}

func TestTheDelayMovesOnEverySecondTick(t *testing.T) {
	d := inputDelay{rate: rate, wanted: 3, fixed: true}
	var got []int
	for range 7 {
		got = append(got, d.next(roundTrip{}, false, false))
	}
	if want := []int{1, 1, 2, 2, 3, 3, 3}; !slices.Equal(got, want) {
		t.Errorf("it went %v, want %v", got, want)
	}
}
