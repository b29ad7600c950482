package input

import (
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// varintSize returns how many bytes p takes on the wire.
func (p Packed) varintSize() int {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i] != 0 {
			return (64*i + bits.Len64(p[i]) + 6) / 7
		}
	}
	return 1
}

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
