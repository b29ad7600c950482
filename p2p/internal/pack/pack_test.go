package pack

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // that source cannot fail
	return data
}

func TestAStateTakesLittleMoreThanWhatDiffers(t *testing.T) {
	const size = 8<<20 - 10
	reference := noise(size)
	flipped := slices.Clone(reference)
	flipped[size/2]++
	for name, c := range map[string]struct {
		state, reference []byte
		most             int
	}{
		"one byte":            {flipped, reference, 50},
		"grown in two places": {slices.Concat([]byte{1, 2, 3}, reference[:size/3], []byte{4}, reference[size/3:]), reference, 200},
		"shrunk":              {slices.Concat(reference[:1000], reference[5000:]), reference, 150},
		"zeros, by itself":    {make([]byte, size), nil, size / 500},
		"noise, by itself":    {reference, nil, size + size/1000},
	} {
		packed := Pack(c.state, c.reference)
		state, err := Unpack(packed, c.reference, len(c.state))
		if err != nil || !bytes.Equal(state, c.state) || len(packed) > c.most {
			t.Errorf("%s: %d bytes, %v", name, len(packed), err)
		}
	}
}

func TestAnyEditsOfAReferenceComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reference := noise(rapid.IntRange(0, 3000).Draw(t, "size"))
		var state []byte
		for range rapid.IntRange(0, 20).Draw(t, "edits") {
			from := rapid.IntRange(0, len(reference)).Draw(t, "from")
			state = append(state, reference[from:rapid.IntRange(from, len(reference)).Draw(t, "to")]...)
			state = append(state, rapid.SliceOf(rapid.Byte()).Draw(t, "fresh")...)
		}
		packed := Pack(state, reference)
		if got, err := Unpack(packed, reference, len(state)); err != nil || !bytes.Equal(got, state) || len(packed) > Bound(len(state)) {
			t.Errorf("%d bytes became %d: %v", len(state), len(packed), err)
		}
	})
}

func TestAStateBeyondTheLimitIsRefusedBeforeItInflates(t *testing.T) {
	if _, err := Unpack(Pack(make([]byte, 1001), nil), nil, 1000); err == nil || !strings.Contains(err.Error(), "1001 bytes") {
		t.Error(err)
	}
}

func FuzzUnpack(f *testing.F) {
	reference := noise(200)
	f.Add(Pack(reference[20:], reference))
	f.Add(Pack(slices.Concat(reference[64:], []byte("new"), reference), reference))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if state, _ := Unpack(packed, reference, 400); cap(state) > 400 {
			t.Errorf("it inflated to %d bytes", cap(state))
		}
	})
}
