package pacing

import (
	"testing"
	"time"
)

func TestAClockThatMovesInStepsIsFilledIn(t *testing.T) {
	const every, uptime = 137 * time.Microsecond, 1000 * time.Hour
	var clock fineClock
	start := time.Unix(1e9, 0)
	for elapsed := 700 * time.Microsecond; elapsed < time.Second; elapsed += every {
		got := clock.read(start.Add(elapsed.Truncate(time.Millisecond)), uptime+elapsed)
		if off := got.Sub(start.Add(elapsed)).Abs(); elapsed > 50*time.Millisecond && off > 20*time.Microsecond {
			t.Fatalf("after %v it is out by %v", elapsed, off)
		}
	}
	if after := start.Add(time.Minute); clock.read(after, uptime+time.Hour) != after {
		t.Error("it followed a counter that had jumped")
	}
}
