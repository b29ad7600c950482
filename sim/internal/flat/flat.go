// Package flat encodes, names and bounds the values that a match is made of:
// sized integers, flags, and arrays and structs of them.
//
// Released matches are stored and hashed in this encoding, so it must never change.
package flat

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Encode returns the fields of a value in order, little-endian.
func Encode[T any](value T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, &value)
	if err != nil {
		panic(fmt.Sprintf("sim: %T is not flat: %v", value, err))
	}
	return data
}

// View is [Encode] for a type with no padding. The result is valid only until
// the value changes.
//
// On a little-endian CPU it is the value's own memory: hashing copies nothing,
// and no field can be forgotten.
func View[T any](value *T) []byte {
	if cpu.IsBigEndian {
		return Encode(*value)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// Decode undoes [Encode]. It accepts only the bytes that Encode would write, so
// a value has one encoding and one hash.
func Decode[T any](data []byte) (T, error) {
	var value T
	if size := binary.Size(&value); len(data) != size {
		return value, fmt.Errorf("it has %d bytes, not %d", len(data), size)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &value); err != nil {
		return value, err
	}
	if !bytes.Equal(Encode(value), data) {
		return value, errors.New("a flag is neither 0 nor 1")
	}
	return value, nil
}

// Within returns an error that names a value, unless it is from least to most.
func Within[T cmp.Ordered](name string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %v; it must be from %v to %v", name, value, least, most)
	}
	return nil
}
