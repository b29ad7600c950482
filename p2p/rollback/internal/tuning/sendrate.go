package tuning

import "time"

// An input that has not changed tells the peer nothing: it has been predicted. So
// a change is sent at once, a few times over, and between changes payloads are
// rare. Nor is an input repeated after those few, until its acknowledgement is overdue. All
// that uses up some of the peer's prediction limit, and so it is done only while
// the link is at ease: while both sides say that they can wait.
const (
	// changeRepeats is how many payloads in a row carry an input. All are lost once in 8,000 times at 5% loss.
	changeRepeats = 3
	// quietGap is the time between payloads with no change.
	quietGap = 3 * usualTick
	// A side can wait if it could lose three of those in a row without a stall, and is unlikely to.
	waitSlack   = 4 * quietGap
	waitMaxLoss = 0.12
	// longestAckWait leaves time within that slack to send an input changeRepeats times more.
	longestAckWait = waitSlack - changeRepeats*usualTick
	// waitAfter is how much of a match it takes to know that.
	waitAfter = 2 * time.Second
)

// sendRate decides which of the clock's ticks send a payload, and which payloads carry a hash.
type sendRate struct {
	quietTicks, hashEvery int

	peerCanWait bool
	repeats     int                // how many more payloads must go at once
	lastSent    int                // the tick of the last payload
	nextHash    int                // the tick from which a hash is due
	reached     [changeRepeats]int // how far the inputs of the last payloads went, the oldest first
}

// payloadDue reports whether this tick sends a payload, and whether that ends a quiet spell.
func (r *sendRate) payloadDue(tick int, inputChanged, over, atEase bool) (due, afterQuiet bool) {
	if inputChanged {
		r.repeats = changeRepeats
	}
	urgent := r.repeats > 0 || over
	quietLongEnough := tick-r.lastSent >= r.quietTicks
	if atEase && !urgent && !quietLongEnough {
		return false, false
	}
	r.repeats, r.lastSent = max(r.repeats-1, 0), tick
	return true, atEase && quietLongEnough
}

// repeatFrom returns the first input that has not yet been in changeRepeats payloads. This one's go up to next.
func (r *sendRate) repeatFrom(next int) int {
	from := r.reached[0]
	copy(r.reached[:], r.reached[1:])
	r.reached[changeRepeats-1] = next
	return from
}

// hashDue reports whether this tick's payload carries a hash.
func (r *sendRate) hashDue(tick int, afterQuiet, over bool) bool {
	// In a quiet spell a hash goes a tick early, rather than two late.
	nearlyDue := afterQuiet && tick+1 >= r.nextHash
	if !over && !nearlyDue && tick < r.nextHash {
		return false
	}
	r.nextHash = tick + r.hashEvery
	return true
}
