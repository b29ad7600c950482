package tuning

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

const (
	ms   = time.Millisecond
	rate = traits.UsualRate
)

// at returns the moment that is d after some start.
func at(d time.Duration) time.Time { return time.Unix(1000, 0).Add(d) }

func takeAll(c *clock, now time.Time) (ticks int) {
	for c.take(now) {
		ticks++
	}
	return ticks
}

func TestAShortPauseIsMadeUpAndALongOneSkipped(t *testing.T) {
	for pause, want := range map[time.Duration]int{5 * usualTick: 6, 7 * usualTick: 1} {
		c, now := clock{period: usualTick, next: at(0)}, at(pause)
		c.wake()
		skipped := c.skipPause(now) == pause
		if got := takeAll(&c, now); got != want || skipped != (want == 1) || c.inBacklog(now) != skipped {
			t.Errorf("after %v: %d ticks, want %d; skipped %v", pause, got, want, skipped)
		}
	}
}

func TestFramesThatWobbleAroundATickStillGetOneEach(t *testing.T) {
	c := clock{period: usualTick, next: at(0)}
	for frame := range time.Duration(100) {
		now := at(frame*usualTick + ms - frame%2*2*ms)
		c.frame(now)
		// The first early frame finds no tick due. From then on one is always in hand.
		if got := takeAll(&c, now); got != 1 && frame != 1 {
			t.Fatalf("frame %d took %d ticks", frame, got)
		}
	}
}
