// Package input carries one player's input for one tick, whatever its type. It must
// never drop a bit of one, and tells inputs apart by their bits, as Step could.
package input

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/p2p/internal/codec"
)

// MaxSize is the most bytes in an input, as a 64-bit machine lays it out.
const MaxSize = 32

// Packed is an input of any game: its flat encoding, read as one little-endian number.
// An input that is an unsigned number is that number. Packed is itself an input.
type Packed [MaxSize / 8]uint64

// Check reports why I cannot be an input. Nothing else here may be used on such a type.
func Check[I any]() error {
	t := reflect.TypeFor[I]()
	flat, err := codec.FlatOf(t, "input")
	switch {
	case err != nil:
		return fmt.Errorf("%w; an input holds only numbers, bools, arrays and structs", err)
	case flat.Size() > MaxSize:
		return fmt.Errorf("the input %s takes %d bytes, and the most is %d; an int takes 8", t, flat.Size(), MaxSize)
	}
	return nil
}

var codecs = codec.Cache{Name: "input"}

func flatOf[I any]() *codec.Flat {
	c, _ := codecs.Of(reflect.TypeFor[I]()) // Check has passed
	return c.Flat()
}

// Pack returns input as a number.
func Pack[I any](input I) (packed Packed) {
	// The usual types need no codec.
	switch at := unsafe.Pointer(&input); reflect.TypeFor[I]().Kind() {
	case reflect.Uint8:
		return Packed{uint64(*(*uint8)(at))}
	case reflect.Uint16:
		return Packed{uint64(*(*uint16)(at))}
	case reflect.Uint32:
		return Packed{uint64(*(*uint32)(at))}
	}
	if packed, already := any(&input).(*Packed); already {
		return *packed
	}
	var encoded [MaxSize]byte
	flatOf[I]().Append(encoded[:0], unsafe.Pointer(&input), 1)
	for i := range packed {
		packed[i] = binary.LittleEndian.Uint64(encoded[8*i:])
	}
	return packed
}

// Unpack reports false if no input of this type packs to that number.
func Unpack[I any](packed Packed) (input I, ok bool) {
	switch at := unsafe.Pointer(&input); reflect.TypeFor[I]().Kind() {
	case reflect.Uint8:
		*(*uint8)(at) = uint8(packed[0])
	case reflect.Uint16:
		*(*uint16)(at) = uint16(packed[0])
	case reflect.Uint32:
		*(*uint32)(at) = uint32(packed[0])
	default:
		input = unpackWide[I](packed)
	}
	return input, Pack(input) == packed
}

// unpackWide is apart from Unpack, whose input would otherwise always be on the heap.
func unpackWide[I any](packed Packed) (input I) {
	if same, already := any(&input).(*Packed); already {
		*same = packed
		return input
	}
	flat, encoded := flatOf[I](), packed.bytes()
	flat.Read(unsafe.Pointer(&input), 1, encoded[:flat.Size()]) // whatever it refuses then packs to another number
	return input
}

// String gives the number, in decimal if that is short.
func (p Packed) String() string {
	if p == (Packed{p[0]}) {
		return strconv.FormatUint(p[0], 10)
	}
	return fmt.Sprintf("0x%x%016x%016x%016x", p[3], p[2], p[1], p[0])
}

func (p Packed) bytes() (encoded [MaxSize]byte) {
	for i, word := range p {
		binary.LittleEndian.PutUint64(encoded[8*i:], word)
	}
	return encoded
}

// PackPair is Pack for both players' inputs.
func PackPair[I any](pair [2]I) [2]Packed { return [2]Packed{Pack(pair[0]), Pack(pair[1])} }

// UnpackPair is Unpack for both players' inputs.
func UnpackPair[I any](pair [2]Packed) ([2]I, bool) {
	first, firstOK := Unpack[I](pair[0])
	second, secondOK := Unpack[I](pair[1])
	return [2]I{first, second}, firstOK && secondOK
}

// Same is a == b, except for floats: 0 and -0 differ, and a NaN equals itself.
func Same[I any](a, b I) bool { return Pack(a) == Pack(b) }

// Hash digests both players' inputs. Two of up to 32 bits are their own digest.
func Hash[I any](pair [2]I) uint64 {
	a, b := Pack(pair[0]), Pack(pair[1])
	if (a[0]|b[0])>>32|a[1]|a[2]|a[3]|b[1]|b[2]|b[3] == 0 {
		return a[0] | b[0]<<32
	}
	first, second := a.bytes(), b.bytes()
	return xxh3.HashSeed(second[:], xxh3.Hash(first[:]))
}
