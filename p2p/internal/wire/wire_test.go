package wire

import (
	"math"
	"net/netip"
	"testing"
)

func TestEverySignedNumberCrossesAndSmallOnesTakeAByte(t *testing.T) {
	for n := math.MinInt16; n <= math.MaxInt16; n++ {
		w, sent, got := Writer(nil), int16(n), int16(0)
		Int(&w, &sent)
		r := Reader(w.Data())
		if Int(&r, &got); !r.OK() || got != int16(n) || (len(w.Data()) == 1) != (n >= -64 && n < 64) {
			t.Fatalf("%d came as %d in %d bytes", n, got, len(w.Data()))
		}
	}
}

func TestWhatIsCutOrOutOfRangeIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		read func(*Codec)
	}{
		"a cut number":         {[]byte{0x80}, func(c *Codec) { Uint(c, new(uint64)) }},
		"too large for a byte": {[]byte{0x80, 2}, func(c *Codec) { Uint(c, new(uint8)) }},
		"negative as an int32": {[]byte{0xFF, 0xFF, 0xFF, 0xFF, 0x0F}, func(c *Codec) { Uint(c, new(int32)) }},
		"a third truth":        {[]byte{2}, func(c *Codec) { c.Bool(new(bool)) }},
		"bytes over the limit": {[]byte{3, 1, 2, 3}, func(c *Codec) { c.Bytes(new([]byte), 2) }},
		"bytes that are cut":   {[]byte{3, 1}, func(c *Codec) { c.Bytes(new([]byte), 9) }},
		"a five-byte address":  {[]byte{1, 5, 1, 2, 3, 4, 5, 0, 9}, func(c *Codec) { c.Addrs(new([]netip.AddrPort), 1) }},
	} {
		r := Reader(c.data)
		if c.read(&r); r.OK() {
			t.Errorf("%s was read", name)
		}
	}
}
