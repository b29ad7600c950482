package tuning

import (
	"cmp"
	"math"
	"time"
)

const (
	// longestPause is the longest pause that is made up for by running ticks back
	// to back. After a longer one, play goes on from where it stopped.
	longestPause = 6 * usualTick
	// longestFrame takes its place for a caller who comes once a frame, and may be
	// slow by habit: the game keeps its speed down to five frames a second.
	longestFrame = 300 * time.Millisecond
	// frameWobble is how far frames and ticks wander apart as a rule, by jitter and by time sync.
	frameWobble = 12 * time.Millisecond
	// frameSmoothing is how many frames their length is averaged over, so that one late frame is no habit.
	frameSmoothing = 8
)

// clock says when a tick is due. It ticks on whether or not the game can be played.
type clock struct {
	period     time.Duration
	count      int
	last, next time.Time
	// playedFrom and playedUntil are last and next as they were when a tick was last played.
	playedFrom, playedUntil time.Time

	// allowance is how many more ticks this run may take as soon as they are due.
	allowance   int
	frameAt     time.Time     // zero unless the caller comes once a frame
	frameLength time.Duration // on average
	extras      int           // ticks beyond the allowance, since a frame last took less than that

	// backlogUntil marks the end of the payloads that queued up during a pause.
	backlogUntil time.Time
}

func (c *clock) framed() bool { return !c.frameAt.IsZero() }

// wake opens a run that takes every tick that is due.
func (c *clock) wake() { c.frameAt, c.allowance = time.Time{}, math.MaxInt }

// frame opens a run that takes a frame's usual share of ticks.
func (c *clock) frame(now time.Time) {
	c.frameLength = cmp.Or(c.frameLength, c.period)
	if length := now.Sub(c.frameAt); length < longestFrame {
		c.frameLength += (length - c.frameLength) / frameSmoothing
	}
	if c.allowance > 0 {
		c.extras = 0
	}
	c.frameAt = now
	c.allowance = max(int(c.frameLength.Round(c.period)/c.period), 1)
}

// take moves past the next tick, if that is due. One beyond the allowance waits out a
// margin, so that a frame that falls near a tick does not get none one time and two the next.
func (c *clock) take(now time.Time) bool {
	if c.next.IsZero() {
		c.next = now
	}
	late, extra, margin := now.Sub(c.next), c.allowance <= 0, c.margin()
	if outrunsFrames := c.extras >= 2; outrunsFrames {
		margin /= 2 // that is no wobble, and would keep this side at the margin's far edge
	}
	if late < 0 || extra && late < margin {
		return false
	}
	if extra {
		c.extras++
	}
	c.allowance--
	c.count++
	c.last, c.next = c.next, c.next.Add(c.period)
	return true
}

// margin is no wider than it must be. Within it one player's ticks may be played later than the other's,
// unseen by time sync. But after a frame slips, time sync moves each clock by half a frame, and overshoots.
func (c *clock) margin() time.Duration { return min(max(c.frameLength*4/5, frameWobble), c.period) }

// played notes that the tick just taken was played, and makes it longer by stretch.
func (c *clock) played(stretch time.Duration) {
	c.next = c.next.Add(stretch)
	c.playedFrom, c.playedUntil = c.last, c.next
}

// paused reports whether this process has just been stopped for a while.
func (c *clock) paused(now time.Time) bool {
	limit := longestPause
	if c.framed() {
		limit = longestFrame
	}
	return !c.next.IsZero() && now.Sub(c.next) > limit
}

// skipPause gives up the ticks of any pause that has just ended, and returns its length.
func (c *clock) skipPause(now time.Time) time.Duration {
	if !c.paused(now) {
		return 0
	}
	pause := now.Sub(c.next)
	c.backlogUntil, c.next = now.Add(c.period), now
	return pause
}

// inBacklog reports whether a payload that comes now may have waited out a
// pause, so that the time of its arrival says nothing about the network.
func (c *clock) inBacklog(now time.Time) bool { return c.paused(now) || now.Before(c.backlogUntil) }

// sinceTick returns how far the simulation has run past its newest tick.
func (c *clock) sinceTick(now time.Time) time.Duration {
	if c.framed() {
		// A frame takes its tick up to a period and the margin late: half that, on average.
		return now.Sub(c.last) - (c.period+c.margin())/2
	}
	return min(now.Sub(c.last), c.period)
}
