package secure

// windowSize is how far behind the newest a datagram may arrive. That is many
// seconds of play, but during a transfer only a fifth of a second of jitter.
const windowSize = 1024

// replayWindow remembers which counters have been opened.
type replayWindow struct {
	next uint64                  // one more than the highest counter seen
	seen [windowSize / 64]uint64 // a ring of bits, by counter
}

// expand returns the counter that ends in low. The range looks far ahead and
// only a window back, so it survives 64,000 lost datagrams in a row.
func (w *replayWindow) expand(low uint16) uint64 {
	oldest := w.next - min(w.next, windowSize)
	return oldest + uint64(low-uint16(oldest))
}

func (w *replayWindow) bit(counter uint64) (word *uint64, mask uint64) {
	return &w.seen[counter%windowSize/64], 1 << (counter % 64)
}

// fresh reports whether counter, which came from expand, is yet to be opened.
func (w *replayWindow) fresh(counter uint64) bool {
	word, mask := w.bit(counter)
	return counter >= w.next || *word&mask == 0
}

func (w *replayWindow) record(counter uint64) {
	// The counters that were skipped take over the bits of ones that are now too old.
	for skipped := w.next; skipped < min(counter, w.next+windowSize); skipped++ {
		word, mask := w.bit(skipped)
		*word &^= mask
	}
	w.next = max(w.next, counter+1)
	word, mask := w.bit(counter)
	*word |= mask
}
