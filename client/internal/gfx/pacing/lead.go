package pacing

import (
	"slices"
	"time"
)

const (
	// leastMargin is for what cannot be timed: the GPU's work, and the driver's.
	leastMargin = time.Millisecond
	// marginStep is added for each frame that was painted in time and still missed
	// its flip, as when a compositor wants its frames early.
	marginStep = time.Millisecond
	// marginMemory is how long a step takes to wear off. A margin that is
	// needed thus costs one missed flip in that time.
	marginMemory = time.Minute
)

// lead knows how long before a flip its frame must be begun.
type lead struct {
	costs  [512]time.Duration // of recent frames, from due to drawn
	frames int
	usual  time.Duration // what all but two of those stayed within
	extra  time.Duration // of margin
}

// note takes the cost of one frame, of which there is one in each period.
func (l *lead) note(cost, period time.Duration) {
	l.costs[l.frames%len(l.costs)] = cost
	l.frames++
	// To follow the rare slow frame would add its delay to all the others.
	var highest [3]time.Duration
	for _, cost := range l.costs {
		if cost > highest[0] {
			highest[0] = cost
			slices.Sort(highest[:])
		}
	}
	l.usual = highest[0]
	l.extra = max(0, l.extra-marginStep*period/marginMemory)
}

func (l *lead) widen() { l.extra += marginStep }

func (l *lead) margin() time.Duration { return leastMargin + l.extra }

func (l *lead) total() time.Duration { return l.usual + l.margin() }
