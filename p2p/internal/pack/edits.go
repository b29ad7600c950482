package pack

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

const (
	// word is how many bytes are compared and hashed at once.
	word = 8
	// shortestCopy is more than the numbers of an edit take, so a copy never costs.
	shortestCopy = 2 * word
	// landmarkEvery is how far apart the reference is indexed, and so the most
	// bytes that are sent again before a part that has moved is found.
	landmarkEvery = 64
)

// edit adds fresh bytes, and then copies some from offset further on in the reference.
type edit struct {
	fresh          []byte
	copied, offset int
}

// edits returns the edits that make state. After a change it first looks where
// the last copy left off, and then for a landmark, since a slice that has grown
// moves all that follows it.
func edits(state, reference []byte) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		landmarks := indexLandmarks(reference)
		done, offset := 0, 0
		for at := 0; at+shortestCopy <= len(state) && len(reference) > 0; {
			from := at + offset
			n := commonPrefix(state[at:], reference[min(from, len(reference)):])
			if n < shortestCopy {
				from = int(*landmarks.slot(state[at:]))
				n = commonPrefix(state[at:], reference[from:])
			}
			if n < shortestCopy {
				at++
				continue
			}
			offset = from - at
			if !yield(edit{fresh: state[done:at], copied: n, offset: offset}) {
				return
			}
			at += n
			done = at
		}
		if done < len(state) {
			yield(edit{fresh: state[done:]})
		}
	}
}

// landmarks is a hash table from a word to some place in the reference that may have it.
type landmarks []int32

func indexLandmarks(reference []byte) landmarks {
	table := make(landmarks, 2<<bits.Len(uint(len(reference)/landmarkEvery)))
	for at := 0; at+word <= len(reference); at += landmarkEvery {
		*table.slot(reference[at:]) = int32(at)
	}
	return table
}

func (l landmarks) slot(data []byte) *int32 {
	const goldenRatio = 0x9E3779B97F4A7C15
	index, _ := bits.Mul64(binary.LittleEndian.Uint64(data)*goldenRatio, uint64(len(l)))
	return &l[index]
}

func commonPrefix(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for ; n+word <= limit; n += word {
		if differ := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
