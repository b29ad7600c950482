package codec

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"testing"
	"unsafe"
)

type mixed struct {
	A bool
	B int
	C [2]struct {
		D int16
		e uint8
	}
	_ uint16
	F complex64
	G uint64
}

// The platforms that convert must give what those that copy do, so both ways are tried here.
func TestAFlatValueHasTheSameBytesEitherWay(t *testing.T) {
	const want = "0100000000000000" + "feffffffffffffff" + "fdff0400" + "05000600" + "00000000" + "0000803f00000040" + "00000000" + "0807060504030201"
	var value mixed
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))
	copy(memory, bytes.Repeat([]byte{0xEE}, len(memory))) // padding holds anything
	value.A, value.B, value.F, value.G = true, -2, complex(1, 2), 0x0102030405060708
	value.C[0].D, value.C[0].e, value.C[1].D, value.C[1].e = -3, 4, 5, 6

	flat, err := FlatOf(reflect.TypeFor[mixed](), "value")
	if err != nil {
		t.Fatal(err)
	}
	for _, flat.native = range []bool{flat.native, false} {
		var again mixed
		encoded := flat.Append(nil, unsafe.Pointer(&value), 1)
		if hex.EncodeToString(encoded) != want || !flat.Read(unsafe.Pointer(&again), 1, encoded) || again != value {
			t.Errorf("native is %v: %x reads as %+v", flat.native, encoded, again)
		}
	}
}
