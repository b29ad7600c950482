package rollback

import "time"

// A gap in one direction freezes the player who hears nothing first, and the
// other only when their predictions run out. So the first comes out of it
// behind, by more than time sync could make up in seconds, and meanwhile the
// other takes all the rollback. The one who is behind therefore hurries.
const (
	// leastFreeze tells a freeze from the odd stalled tick of a jittery link.
	leastFreeze = 3 * TickPeriod
	// thawSpan is how long after a freeze a side may hurry.
	thawSpan = time.Second
	// hurry is how many times faster its ticks then come. At 3 the other side may still re-simulate two fifths more.
	hurry = 4
	// framedHurry takes its place under Update, so that no frame must play more than three ticks.
	framedHurry = 2
	// levelSmoothing is how many payloads the level is averaged over: about half a second's.
	levelSmoothing = 32
	// maxLevelPull keeps the level from following the lateness that mounts as a freeze sets in.
	maxLevelPull = 3 * TickPeriod
	// shakenSpan is how long after a freeze the measurements still bear its mark.
	shakenSpan = 3 * time.Second
	// One freeze says nothing about the next. But one that comes within thawSpan of
	// the last shows a link that fades, as a phone's does on the move. It is trusted
	// again after fadingSpan with no freeze, which is long enough that the delay does not flap.
	fadingSpan = 3 * time.Minute
)

// thaw levels the two clocks after a freeze.
type thaw struct {
	standing time.Duration // how long play has stood still
	frozeAt  time.Time     // the last moment of the last freeze
	fadedAt  time.Time     // the start of the last freeze of a fading link
	// level is each side's lateness while neither is ahead.
	level   time.Duration
	samples int // how many it is the mean of
	// behind is how much this side has to make up.
	behind time.Duration
	// It never makes up more than the most that it was behind. With a level that is out of
	// date both sides may think so, and each would otherwise chase the other's hurry.
	mostBehind, madeUp time.Duration
}

// stand notes that play has stood still for a while longer.
func (t *thaw) stand(now time.Time, longer time.Duration) {
	t.standing += longer
	t.behind, t.mostBehind, t.madeUp = 0, 0, 0
	if t.standing >= leastFreeze {
		t.frozeAt = now
	}
}

// stall is stand for want of the peer's inputs, which may be the link's doing.
func (t *thaw) stall(now time.Time, period time.Duration) {
	becomesFreeze := t.standing < leastFreeze && t.standing+period >= leastFreeze
	relapse := t.within(thawSpan, now) || t.fading(now)
	if becomesFreeze && relapse {
		t.fadedAt = now
	}
	t.stand(now, period)
}

// fading reports whether the link is likely to freeze again.
func (t *thaw) fading(now time.Time) bool {
	return !t.fadedAt.IsZero() && now.Sub(t.fadedAt) < fadingSpan
}

func (t *thaw) within(span time.Duration, now time.Time) bool {
	return !t.frozeAt.IsZero() && now.Sub(t.frozeAt) < span
}

// shaken reports whether a freeze is too recent for the measurements to be trusted.
func (t *thaw) shaken(now time.Time) bool { return t.within(shakenSpan, now) }

// observe takes one payload's lateness. The latest counts, since the peer may have stood still since the last.
func (t *thaw) observe(now time.Time, lateness, level time.Duration) {
	if t.within(thawSpan, now) {
		t.behind = t.level - lateness
		t.mostBehind = max(t.mostBehind, t.behind)
		return
	}
	// The first samples are a plain mean, for a freeze that comes at the very start.
	t.samples = min(t.samples+1, levelSmoothing)
	t.level += min(level-t.level, maxLevelPull) / time.Duration(t.samples)
}

// gain returns how much sooner than its period the next tick should come, after one that
// was played. silence is the time since the last payload.
func (t *thaw) gain(b *beats, silence time.Duration) time.Duration {
	period := b.period
	t.standing = 0
	// Time that is made up while the link still falters would only be lost again.
	if faltering := silence > period+period/4; faltering {
		t.behind = 0
	}
	if min(t.behind, t.mostBehind-t.madeUp) < period {
		return 0
	}
	gain := period - period/hurry
	if b.framed() {
		gain = period - period/framedHurry
	}
	t.behind, t.madeUp = t.behind-gain, t.madeUp+gain
	return gain
}
