package tuning

import "time"

const (
	// leastFreeze tells a freeze from the odd stalled tick of a jittery link.
	leastFreeze = 3 * usualTick
	// recentSpan is how long after a freeze the measurements still bear its mark.
	recentSpan = 3 * time.Second
	// One freeze says nothing about the next. But one that comes within relapseSpan of
	// the last shows an unstable link, as a phone's is on the move. It is trusted
	// again after unstableSpan with no freeze, which is long enough that the delay does not flap.
	relapseSpan  = time.Second
	unstableSpan = 3 * time.Minute
)

// freezeLog remembers when play last stood still for long enough to be seen.
type freezeLog struct {
	standing   time.Duration // how long play has stood still
	frozeAt    time.Time     // the last moment of the last freeze
	unstableAt time.Time     // the start of the last freeze of an unstable link
}

func (f *freezeLog) played() { f.standing = 0 }

// stand notes that play has stood still for a while longer.
func (f *freezeLog) stand(now time.Time, longer time.Duration) {
	f.standing += longer
	if f.standing >= leastFreeze {
		f.frozeAt = now
	}
}

// blameLink comes before a stand for want of the peer's inputs, which may be the link's doing.
func (f *freezeLog) blameLink(now time.Time, longer time.Duration) {
	becomesFreeze := f.standing < leastFreeze && f.standing+longer >= leastFreeze
	relapse := f.within(relapseSpan, now) || f.unstable(now)
	if becomesFreeze && relapse {
		f.unstableAt = now
	}
}

// within reports whether play was frozen less than span ago.
func (f *freezeLog) within(span time.Duration, now time.Time) bool {
	return !f.frozeAt.IsZero() && now.Sub(f.frozeAt) < span
}

// recent reports whether a freeze is too recent for the measurements to be trusted.
func (f *freezeLog) recent(now time.Time) bool { return f.within(recentSpan, now) }

// unstable reports whether the link is likely to freeze again.
func (f *freezeLog) unstable(now time.Time) bool {
	return !f.unstableAt.IsZero() && now.Sub(f.unstableAt) < unstableSpan
}
