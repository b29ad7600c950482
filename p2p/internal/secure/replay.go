package secure

// windowSize is how far behind the newest a datagram may arrive: a second of
// play, by when its inputs have long since come in later ones.
const windowSize = 64

// replayWindow remembers which counters have been opened.
type replayWindow struct {
	next uint64 // one more than the highest counter seen
	seen uint64 // bit i is counter next-1-i
}

// expand returns the counter that ends in low. The range looks far ahead and
// only a window back, so it survives 65,000 lost datagrams in a row.
func (w *replayWindow) expand(low uint16) uint64 {
	oldest := w.next - min(w.next, windowSize)
	return oldest + uint64(low-uint16(oldest))
}

// fresh reports whether counter, which came from expand, is yet to be opened.
func (w *replayWindow) fresh(counter uint64) bool {
	return counter >= w.next || w.seen>>(w.next-1-counter)&1 == 0
}

func (w *replayWindow) record(counter uint64) {
	if counter >= w.next {
		w.seen <<= counter + 1 - w.next
		w.next = counter + 1
	}
	w.seen |= 1 << (w.next - 1 - counter)
}
