// Package pack shrinks an encoded state for the wire or a file, by itself or as
// its difference from a reference. No bytes may make it inflate beyond a stated limit.
//
// A packed state is its size, and then a DEFLATE stream of edits that together
// give that many bytes. Each adds some new bytes, and then copies some from the
// reference, at an offset from its own position. A size of v is a varint.
//
//	| size (v) | deflated: | new (v) | new bytes | copied (v) | offset (v, signed) | ...
//
// DEFLATE alone looks back only 32 KiB, and Zstandard's dictionaries take a
// dozen times the state's memory and lose the likeness beyond 4 MiB.
package pack

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

var errDamaged = errors.New("the packed state is damaged, or made from another reference")

// Pack returns state compressed. With a reference, it takes little more than what differs.
func Pack(state, reference []byte) []byte {
	packed := bytes.NewBuffer(binary.AppendUvarint(nil, uint64(len(state))))
	// Neither the level nor a write to memory can fail.
	deflate, _ := flate.NewWriter(packed, flate.BestSpeed)
	write := func(data []byte) { _, _ = deflate.Write(data) }
	var numbers [2 * binary.MaxVarintLen64]byte
	for e := range edits(state, reference) {
		write(binary.AppendUvarint(numbers[:0], uint64(len(e.fresh))))
		write(e.fresh)
		write(binary.AppendVarint(binary.AppendUvarint(numbers[:0], uint64(e.copied)), int64(e.offset)))
	}
	_ = deflate.Close()
	return packed.Bytes()
}

// Bound returns the most bytes that Pack makes of a state of size bytes.
func Bound(size int) int { return size + size/16 + 64 }

// Unpack undoes Pack, given the same reference. It refuses a state of more than limit bytes.
func Unpack(packed, reference []byte, limit int) ([]byte, error) {
	size, n := binary.Uvarint(packed)
	if n <= 0 {
		return nil, errDamaged
	}
	if size > uint64(limit) {
		return nil, fmt.Errorf("the state would unpack to %d bytes, and its limit is %d", size, limit)
	}
	state := make([]byte, size)
	inflated := bufio.NewReader(flate.NewReader(bytes.NewReader(packed[n:])))
	for at := 0; at < len(state); {
		next, ok := apply(inflated, state, at, reference)
		if !ok {
			return nil, errDamaged
		}
		at = next
	}
	return state, nil
}

// apply reads one edit into state from at on, and returns where it ended.
func apply(r *bufio.Reader, state []byte, at int, reference []byte) (end int, ok bool) {
	fresh, err := binary.ReadUvarint(r)
	if err != nil || fresh > uint64(len(state)-at) {
		return 0, false
	}
	end = at + int(fresh)
	_, errFresh := io.ReadFull(r, state[at:end])
	copied, errCopied := binary.ReadUvarint(r)
	offset, errOffset := binary.ReadVarint(r)
	if errors.Join(errFresh, errCopied, errOffset) != nil || copied > uint64(len(state)-end) {
		return 0, false
	}
	if copied == 0 {
		return end, fresh > 0
	}
	from := int64(end) + offset
	if from < 0 || from > int64(len(reference))-int64(copied) {
		return 0, false
	}
	return end + copy(state[end:end+int(copied)], reference[from:]), true
}
