package tuning

import "time"

// A gap in one direction freezes the player who hears nothing first, and the
// other only when their predictions run out. So the first comes out of it
// behind, by more than time sync could make up in seconds, and meanwhile the
// other takes all the rollback. The one who is behind therefore catches up.
const (
	// catchUpSpan is how long after a freeze a side may catch up.
	catchUpSpan = time.Second
	// catchUpSpeed is how many times faster its ticks then come. At 3 the other side may still re-simulate two fifths more.
	catchUpSpeed = 4
	// levelSmoothing is how many payloads the level is averaged over: about half a second's.
	levelSmoothing = 32
	// maxLevelPull keeps the level from following the lateness that mounts as a freeze sets in.
	maxLevelPull = 3 * usualTick
)

// catchUp levels the two clocks after a freeze.
type catchUp struct {
	// level is each side's lateness while neither is ahead.
	level   time.Duration
	samples int // how many it is the mean of
	// behind is how much this side has to make up.
	behind time.Duration
	// It never makes up more than the most that it was behind. With a level that is out of
	// date both sides may think so, and each would otherwise chase the other.
	mostBehind, madeUp time.Duration
}

// learn takes a sample of the level, in steady play.
func (c *catchUp) learn(level time.Duration) {
	// The first samples are a plain mean, for a freeze that comes at the very start.
	c.samples = min(c.samples+1, levelSmoothing)
	c.level += min(level-c.level, maxLevelPull) / time.Duration(c.samples)
}

// measure takes a payload's lateness, after a freeze. The latest counts, since the peer may have stood still since the last.
func (c *catchUp) measure(lateness time.Duration) {
	c.behind = c.level - lateness
	c.mostBehind = max(c.mostBehind, c.behind)
}

// cancel forgets what there was to make up, because play stands still again.
func (c *catchUp) cancel() { c.behind, c.mostBehind, c.madeUp = 0, 0, 0 }

// gain returns how much sooner than its period the next tick should come, after one that was played.
func (c *catchUp) gain(period time.Duration) time.Duration {
	if min(c.behind, c.mostBehind-c.madeUp) < period {
		return 0
	}
	gain := period - period/catchUpSpeed
	c.behind, c.madeUp = c.behind-gain, c.madeUp+gain
	return gain
}
