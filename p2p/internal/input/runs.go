package input

import (
	"math/bits"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Inputs travel as runs of equal ones, and each run as its difference from the last. The
// first differs from zero. A button or a stick that moves a little changes a byte or two.
//
//	| which bytes differ, and the length - 1 in the low 3 bits (v) | [ more length (v) ] | those bytes |
const (
	lengthBits = 3
	// longRun is the length from which more of it follows.
	longRun = 1 << lengthBits
	// MaxRun is the most bytes that one input adds to [Runs].
	MaxRun = (MaxSize+lengthBits)/7 + MaxSize
)

// Runs is at most limit inputs. It fills the rest of the message, so it must come last.
// Reading reuses the slice's memory, and refuses an input that is no I.
func Runs[I any](c *wire.Codec, inputs *[]I, limit int) {
	var r run
	if !c.Reading() {
		for rest := *inputs; len(rest) > 0; rest = rest[r.length:] {
			next := Pack(rest[0])
			r = run{input: next, differs: differing(r.input, next), length: runLength(rest)}
			r.fields(c)
		}
		return
	}
	*inputs = (*inputs)[:0]
	for len(c.Data()) > 0 && c.OK() {
		r.fields(c)
		input, fits := Unpack[I](r.input)
		if c.Require(fits && len(*inputs)+r.length <= limit); c.OK() {
			for range r.length {
				*inputs = append(*inputs, input)
			}
		}
	}
}

type run struct {
	input   Packed
	differs uint64 // from the last run's input: a bit for each byte
	length  int
}

// fields writes r, or reads the next run in place of it.
func (r *run) fields(c *wire.Codec) {
	head, more := r.differs<<lengthBits|uint64(min(r.length, longRun)-1), uint16(r.length-longRun)
	wire.Uint(c, &head)
	if r.differs, r.length = head>>lengthBits, int(head%longRun)+1; r.length == longRun {
		wire.Uint(c, &more)
		r.length += int(more)
	}
	c.Require(r.differs>>MaxSize == 0)
	for left := r.differs; left != 0 && c.OK(); left &= left - 1 {
		i := bits.TrailingZeros64(left)
		word, shift := &r.input[i/8], i%8*8
		b := uint8(*word >> shift)
		c.Byte(&b)
		*word = *word&^(0xFF<<shift) | uint64(b)<<shift
	}
}

// differing has a bit for each byte in which a and b differ.
func differing(a, b Packed) (mask uint64) {
	for word := range a {
		for i, rest := 8*word, a[word]^b[word]; rest != 0; i, rest = i+1, rest>>8 {
			mask |= min(rest&0xFF, 1) << i
		}
	}
	return mask
}

func runLength[I any](inputs []I) int {
	n, first := 1, Pack(inputs[0])
	for n < len(inputs) && Pack(inputs[n]) == first {
		n++
	}
	return n
}

// RunsOfBoth is [Runs] for a list of each player's, of at most limit inputs each.
// One follows the other, so that runs stay long. Writing leaves them untouched.
func RunsOfBoth[I any](c *wire.Codec, lists *[2][]I, limit int) {
	split, both := len(lists[0]), slices.Concat(lists[0], lists[1])
	c.Count(&split, limit)
	Runs(c, &both, split+limit)
	if c.Require(split <= len(both)); c.OK() && c.Reading() {
		*lists = [2][]I{both[:split], both[split:]}
	}
}

// Cost returns the most bytes that next adds to [Runs] after last.
func Cost(last, next Packed) int {
	mask := differing(last, next)
	return (bits.Len64(mask)+lengthBits+6)/7 + bits.OnesCount64(mask)
}

// Fitting returns how many of the first inputs [Runs] is sure to write in so many bytes.
func Fitting[I any](inputs []I, room int) int {
	if len(inputs)*MaxRun <= room {
		return len(inputs)
	}
	var last Packed
	for i, input := range inputs {
		next := Pack(input)
		if room, last = room-Cost(last, next), next; room < 0 {
			return i
		}
	}
	return len(inputs)
}
