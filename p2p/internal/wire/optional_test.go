package wire

import (
	"bytes"
	"testing"
)

// grown is a message that has grown three times, the second time by two fields.
type grown [4]uint8

func (m *grown) fields(c *Codec) {
	if c.Optional(m[0] != 0) {
		Uint(c, &m[0])
	}
	if c.Optional(m[1] != 0, m[2] != 0) {
		Uint(c, &m[1])
		Uint(c, &m[2])
	}
	if c.Optional(m[3] != 0) {
		Uint(c, &m[3])
	}
}

func TestAZeroOptionalFieldIsWrittenOnlyToKeepAnothersPlace(t *testing.T) {
	for sent, want := range map[grown][]byte{
		{0, 0, 0, 0}: {},
		{7, 0, 0, 0}: {7},
		{0, 7, 0, 0}: {0, 7, 0},
		{0, 0, 7, 0}: {0, 0, 7},
		{0, 0, 0, 7}: {0, 0, 0, 7},
		{0, 7, 0, 7}: {0, 7, 0, 7},
		{7, 0, 0, 7}: {7, 0, 0, 7},
	} {
		var w Codec
		justEnough := make([]byte, 0, len(want))
		allocs := testing.AllocsPerRun(10, func() {
			w = Writer(justEnough)
			sent.fields(&w)
		})
		if !bytes.Equal(w.Data(), want) || allocs != 0 {
			t.Errorf("%v was written as %v, with %v allocations", sent, w.Data(), allocs)
		}
		var got grown
		r := Reader(want)
		if got.fields(&r); !r.OK() || got != sent {
			t.Errorf("%v was read as %v", want, got)
		}
	}
}
