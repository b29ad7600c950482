package tuning

import (
	"testing"
	"time"
)

func (f *freezeLog) stall(from, ticks time.Duration) {
	for tick := range ticks {
		f.blameLink(at(from+tick*usualTick), usualTick)
		f.stand(at(from+tick*usualTick), usualTick)
	}
	f.played()
}

func TestItTakesThreeStalledTicksToFreeze(t *testing.T) {
	for ticks, want := range map[time.Duration]bool{2: false, 3: true} {
		var f freezeLog
		f.stall(0, ticks)
		if f.recent(at(time.Second)) != want || f.recent(at(4*time.Second)) {
			t.Errorf("%d stalled ticks: %+v", ticks, f)
		}
	}
}

func TestTwoFreezesWithinASecondMakeALinkUnstableForThreeMinutes(t *testing.T) {
	for gap, want := range map[time.Duration]bool{500 * ms: true, 2 * time.Second: false} {
		var f freezeLog
		f.stall(0, 5)
		f.stall(gap, 5)
		if f.unstable(at(179*time.Second)) != want || f.unstable(at(183*time.Second)) {
			t.Errorf("freezes %v apart: %+v", gap, f)
		}
	}
}
