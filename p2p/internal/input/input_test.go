package input

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

type pad struct {
	X    float32
	Y    int8
	Fire bool
	turn int64
}

func written[I any](inputs ...I) []byte {
	c := wire.Writer(nil)
	Runs(&c, &inputs, 0)
	return c.Data()
}

func read[I any](data []byte, limit int) (inputs []I, ok bool) {
	c := wire.Reader(data)
	Runs(&c, &inputs, limit)
	return inputs, c.OK()
}

func TestARunIsItsLengthAndTheBytesThatChanged(t *testing.T) {
	sent := append([]uint32{0, 0x0A0B0C0D, 0x0A0B0C0D, 0x0A0B0C00}, slices.Repeat([]uint32{0x0A0F0C00}, 10)...)
	want := []byte{0, 0b1111_001, 0xD, 0xC, 0xB, 0xA, 0b0001_000, 0, 0b0100_111, 2, 0xF}
	if got, ok := read[uint32](written(sent...), len(sent)); !ok || !slices.Equal(got, sent) || !bytes.Equal(written(sent...), want) {
		t.Errorf("%x came as %x", written(sent...), got)
	}
}

func TestAFieldIsAnOrdinaryVarintOfUpTo256Bits(t *testing.T) {
	for shift := range 64 {
		n, c := uint64(0x9E3779B97F4A7C15)>>shift, wire.Writer(nil)
		if Field(&c, &n); !bytes.Equal(c.Data(), binary.AppendUvarint(nil, n)) {
			t.Errorf("%d is %x", n, c.Data())
		}
	}
	for name, data := range map[string][]byte{
		"257 bits": append(bytes.Repeat([]byte{0x80}, 36), 0x10), "no end": append(bytes.Repeat([]byte{0x80}, 40), 0), "cut": {0x80},
	} {
		c := wire.Reader(data)
		if Field(&c, new(Packed)); c.OK() {
			t.Errorf("%s was read", name)
		}
	}
}

func TestEveryBitOfAnInputCrosses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sent [2]pad
		for i := range sent {
			x := math.Float32frombits(rapid.Uint32().Draw(t, "x"))
			sent[i] = pad{x, rapid.Int8().Draw(t, "y"), rapid.Bool().Draw(t, "fire"), rapid.Int64().Draw(t, "turn")}
		}
		got, ok := read[[2]pad](written(sent), 1)
		if !ok || len(written(sent)) > MaxRun {
			t.Fatalf("%+v is %x", sent, written(sent))
		}
		for i, p := range got[0] {
			if want := sent[i]; math.Float32bits(p.X) != math.Float32bits(want.X) || p.Y != want.Y || p.Fire != want.Fire || p.turn != want.turn {
				t.Fatalf("%+v came as %+v", sent, got)
			}
		}
	})
}

func TestFloatsAreToldApartByTheirBits(t *testing.T) {
	nan, negativeZero := float32(math.NaN()), float32(math.Copysign(0, -1))
	if !Same(pad{X: nan}, pad{X: nan}) || Same(pad{}, pad{X: negativeZero}) || Hash([2]pad{{turn: 1}}) == Hash([2]pad{{turn: 2}}) {
		t.Error("they are compared as numbers, or not at all")
	}
}

func TestWhatIsNoInputIsRefusedAndNotCut(t *testing.T) {
	refused := func(_ any, ok bool) bool { return !ok }
	for name, isRefused := range map[string]bool{
		"too large for a byte": refused(read[uint8](written(uint16(256)), 1)),
		"a third truth":        refused(read[pad](written(Packed{2 << 40}), 1)),
		"a bit of padding":     refused(read[pad](written(Packed{1 << 48}), 1)),
		"beyond its size":      refused(read[pad](written(Packed{2: 1}), 1)),
		"a 33rd byte":          refused(read[Packed](append(binary.AppendUvarint(nil, 1<<(MaxSize+lengthBits)), 1), 1)),
		"cut":                  refused(read[Packed]([]byte{0b11_000, 1}, 1)),
		"runs over the limit":  refused(read[uint8]([]byte{4, 4}, 9)),
		"a run without end":    refused(read[uint8](binary.AppendUvarint([]byte{7}, math.MaxInt64), 9)),
	} {
		if !isRefused {
			t.Errorf("%s was read", name)
		}
	}
}

func TestATypeThatCannotBeAnInputIsNamed(t *testing.T) {
	type aim struct{ Target *int }
	for want, err := range map[string]error{
		"input[].Target is a pointer": Check[[2]aim](),
		"input.Say is a string":       Check[struct{ Say string }](),
		"input is an interface":       Check[any](),
		"[33]uint8 takes 33 bytes":    Check[[33]byte](),
		"[5]int takes 40 bytes":       Check[[5]int](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := Check[[2]pad](); err != nil {
		t.Error(err)
	}
}

func TestFittingFillsItsRoomButForAByteAnInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		inputs, room := rapid.SliceOfN(rapid.SampledFrom([]Packed{{}, {200}, {3: math.MaxUint64}, {1, 2, 3, 4}}), 0, 200).Draw(t, "inputs"), rapid.IntRange(0, 900).Draw(t, "room")
		n := Fitting(inputs, room)
		if len(written(inputs[:n]...)) > room || n < len(inputs) && len(written(inputs[:n]...))+n+MaxRun <= room {
			t.Fatalf("%d take %d bytes", n, len(written(inputs[:n]...)))
		}
	})
}

func FuzzRuns(f *testing.F) {
	f.Add(written([2]pad{{X: 1, Fire: true}, {turn: -1}}, [2]pad{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		inputs, ok := read[[2]pad](data, 200)
		if again, _ := read[[2]pad](written(inputs...), 200); ok && !slices.EqualFunc(inputs, again, Same) {
			t.Errorf("%+v does not survive being written again", inputs)
		}
	})
}
