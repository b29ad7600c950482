package tuning

import "time"

// An input that has not changed tells the peer nothing: it has been predicted. So
// a change is sent at once, a few times over, and between changes payloads are
// rare. That uses up some of the peer's prediction limit, and so it is done
// only while both sides say that they can wait.
const (
	// changeRepeats is how many payloads in a row carry a change. All are lost once in 8,000 times at 5% loss.
	changeRepeats = 3
	// quietGap is the time between payloads with no change.
	quietGap = 3 * usualTick
	// A side can wait if it could lose three of those in a row without a stall, and is unlikely to.
	waitSlack   = 4 * quietGap
	waitMaxLoss = 0.12
	// waitAfter is how much of a match it takes to know that.
	waitAfter = 2 * time.Second
)

// sendRate decides which of the clock's ticks send a payload, and which payloads carry a hash.
type sendRate struct {
	quietTicks, hashEvery int

	peerCanWait bool
	repeats     int // how many more payloads must go at once
	lastSent    int // the tick of the last payload
	nextHash    int // the tick from which a hash is due
}

// payloadDue reports whether this tick sends a payload, and whether that ends a quiet spell.
func (r *sendRate) payloadDue(tick int, inputChanged, over, canWait bool) (due, afterQuiet bool) {
	if inputChanged {
		r.repeats = changeRepeats
	}
	bothCanWait := canWait && r.peerCanWait
	urgent := r.repeats > 0 || over
	quietLongEnough := tick-r.lastSent >= r.quietTicks
	if bothCanWait && !urgent && !quietLongEnough {
		return false, false
	}
	r.repeats, r.lastSent = max(r.repeats-1, 0), tick
	return true, bothCanWait && quietLongEnough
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
