package sim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/cpu"
)

// StateSize is the length of an encoded [State], in bytes.
const StateSize = int(unsafe.Sizeof(State{}))

// Hash digests the whole state.
func (s *State) Hash() uint64 { return xxh3.Hash(s.encoded()) }

// encoded returns every field in order, little-endian. The result is valid only
// until s changes.
//
// State has no padding, so on a little-endian CPU that is the state's own
// memory: hashing copies nothing, and no field can be forgotten.
func (s *State) encoded() []byte {
	if cpu.IsBigEndian {
		return encodeFlat(*s)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(s)), StateSize)
}

// encodeFlat returns the fields of a flat value in order, little-endian.
func encodeFlat(value any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		panic(fmt.Sprintf("sim: %T is not flat: %v", value, err))
	}
	return data
}

// decodeFlat undoes encodeFlat. It accepts only the bytes that encodeFlat would
// write, so a value has one encoding and one hash.
func decodeFlat[T any](data []byte) (T, error) {
	var value T
	if size := binary.Size(&value); len(data) != size {
		return value, fmt.Errorf("it has %d bytes, not %d", len(data), size)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &value); err != nil {
		return value, err
	}
	if !bytes.Equal(encodeFlat(&value), data) {
		return value, errors.New("a flag is neither 0 nor 1")
	}
	return value, nil
}
