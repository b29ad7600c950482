package input

import (
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// MaxRun is the most bytes that one input adds to [Runs]: a count, and 256 bits at 7 a byte.
const MaxRun = 1 + 37

// varintSize returns how many bytes p takes on the wire.
func (p Packed) varintSize() int {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i] != 0 {
			return (64*i + bits.Len64(p[i]) + 6) / 7
		}
	}
	return 1
}

// RunSize returns the most bytes that p adds to [Runs].
func (p Packed) RunSize() int { return 1 + p.varintSize() }

// Field is an input as a varint of up to 256 bits. Reading refuses one that is no I.
func Field[I any](c *wire.Codec, input *I) {
	switch at := unsafe.Pointer(input); reflect.TypeFor[I]().Kind() {
	case reflect.Uint8:
		wire.Uint(c, (*uint8)(at))
	case reflect.Uint16:
		wire.Uint(c, (*uint16)(at))
	case reflect.Uint32:
		wire.Uint(c, (*uint32)(at))
	default:
		wideField(c, input)
	}
}

func wideField[I any](c *wire.Codec, input *I) {
	if c.Reading() {
		var fits bool
		*input, fits = Unpack[I](readVarint(c))
		c.Require(fits)
		return
	}
	p := Pack(*input)
	for left := p.varintSize(); left > 0; left-- {
		b := uint8(p[0] & 0x7F)
		if left > 1 {
			b |= 0x80
			p = Packed{p[0]>>7 | p[1]<<57, p[1]>>7 | p[2]<<57, p[2]>>7 | p[3]<<57, p[3] >> 7}
		}
		c.Byte(&b)
	}
}

func readVarint(c *wire.Codec) (p Packed) {
	for shift := 0; shift < 8*MaxSize; shift += 7 {
		var b uint8
		c.Byte(&b)
		word, low, seven := shift/64, shift%64, uint64(b&0x7F)
		p[word] |= seven << low
		if carried := seven >> (64 - low); word+1 < len(p) {
			p[word+1] |= carried
		} else {
			c.Require(carried == 0)
		}
		if b < 0x80 {
			return p
		}
	}
	c.Require(false)
	return Packed{}
}

// Runs is at most limit inputs, as pairs of varints: how many times, and what. It fills
// the rest of the message, so it must come last. Reading reuses the slice's memory.
func Runs[I any](c *wire.Codec, inputs *[]I, limit int) {
	if !c.Reading() {
		for rest := *inputs; len(rest) > 0; {
			n := runLength(rest)
			wire.Uint(c, &n)
			Field(c, &rest[0])
			rest = rest[n:]
		}
		return
	}
	*inputs = (*inputs)[:0]
	for len(c.Data()) > 0 && c.OK() {
		var n int
		var input I
		c.Count(&n, limit-len(*inputs))
		Field(c, &input)
		c.Require(n > 0)
		for range n {
			*inputs = append(*inputs, input)
		}
	}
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

// Fitting returns how many of the first inputs [Runs] can write in so many bytes.
func Fitting[I any](inputs []I, room int) int {
	if len(inputs)*MaxRun <= room {
		return len(inputs)
	}
	fitting := 0
	for fitting < len(inputs) {
		n := runLength(inputs[fitting:])
		if room -= (Packed{uint64(n)}).varintSize() + Pack(inputs[fitting]).varintSize(); room < 0 {
			break
		}
		fitting += n
	}
	return fitting
}
