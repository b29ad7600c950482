// Package wire encodes and decodes messages. Each message lists its fields
// once, in one method that serves both directions, so the two cannot drift
// apart. No input may make it panic or allocate without bound.
package wire

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

// Codec either writes fields or reads them. After the first field that cannot
// be read it reads nothing more, and OK reports false.
type Codec struct {
	data    []byte
	reading bool
	failed  bool
}

// Writer returns a codec that appends to dst.
func Writer(dst []byte) Codec { return Codec{data: dst} }

// Reader returns a codec that consumes data.
func Reader(data []byte) Codec { return Codec{data: data, reading: true} }

// OK reports whether every field so far was whole and in range.
func (c *Codec) OK() bool { return !c.failed }

// Reading reports whether the codec came from Reader.
func (c *Codec) Reading() bool { return c.reading }

// Data returns what has been written, or what is left to read.
func (c *Codec) Data() []byte { return c.data }

// Require fails the codec unless ok.
func (c *Codec) Require(ok bool) {
	if !ok {
		c.failed = true
	}
}

func (c *Codec) take(n int) []byte {
	c.Require(n <= len(c.data))
	if c.failed {
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

// Byte is one byte.
func (c *Codec) Byte(b *byte) {
	if !c.reading {
		c.data = append(c.data, *b)
	} else if taken := c.take(1); taken != nil {
		*b = taken[0]
	}
}

// Array is exactly len(b) bytes.
func (c *Codec) Array(b []byte) {
	if c.reading {
		copy(b, c.take(len(b)))
	} else {
		c.data = append(c.data, b...)
	}
}

// Bytes is a length and at most limit bytes. Reading makes a copy.
func (c *Codec) Bytes(b *[]byte, limit int) {
	n := len(*b)
	c.Count(&n, limit)
	if c.reading {
		*b = slices.Clone(c.take(n))
	} else {
		c.Array(*b)
	}
}

// String is like Bytes. It does not make the text safe to show.
func (c *Codec) String(s *string, limit int) {
	b := []byte(*s)
	c.Bytes(&b, limit)
	*s = string(b)
}

// Text is a String for people to read. It is cut to fit and made plain, both as it is written and as it is read.
func (c *Codec) Text(text *string, limit int) {
	*text = plain.Fit(*text, limit)
	c.String(text, limit)
	*text = plain.Fit(*text, limit)
}

// Count is a number from 0 to limit.
func (c *Codec) Count(n *int, limit int) {
	Uint(c, n)
	if c.reading && *n > limit {
		c.failed, *n = true, 0
	}
}

// Bool is one byte, 0 or 1.
func (c *Codec) Bool(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if c.Count(&n, 1); c.reading {
		*b = n == 1
	}
}

// Addrs is a count and at most limit addresses, each a length, 4 or 16 bytes
// and a port.
func (c *Codec) Addrs(list *[]netip.AddrPort, limit int) {
	n := len(*list)
	c.Count(&n, limit)
	if c.reading {
		*list = make([]netip.AddrPort, n)
	}
	for i, addr := range *list {
		raw, port := addr.Addr().AsSlice(), addr.Port()
		c.Bytes(&raw, 16)
		Fixed(c, &port, 2)
		ip, ok := netip.AddrFromSlice(raw)
		c.Require(ok)
		if c.reading {
			(*list)[i] = netip.AddrPortFrom(ip.Unmap(), port)
		}
	}
}

type unsigned interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Fixed is a big-endian number of size bytes.
func Fixed[T unsigned](c *Codec, v *T, size int) {
	var raw [8]byte
	if c.reading {
		copy(raw[8-size:], c.take(size))
		*v = T(binary.BigEndian.Uint64(raw[:]))
		return
	}
	binary.BigEndian.PutUint64(raw[:], uint64(*v))
	c.data = append(c.data, raw[8-size:]...)
}

// Uint is a varint that is not negative and fits T.
func Uint[T unsigned | ~int | ~int32 | ~int64](c *Codec, v *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*v))
		return
	}
	raw, n := binary.Uvarint(c.data)
	c.Require(n > 0 && T(raw) >= 0 && uint64(T(raw)) == raw)
	*v = 0
	if c.OK() {
		c.take(n)
		*v = T(raw)
	}
}

// Int is a zigzag varint of at most 16 bits.
func Int(c *Codec, v *int16) {
	zigzag := uint16(*v<<1) ^ uint16(*v>>15)
	Uint(c, &zigzag)
	*v = int16(zigzag>>1) ^ -int16(zigzag&1)
}
