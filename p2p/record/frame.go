package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// A file is the magic, the format's version and then frames. The check lets a
// damaged length be told from a cut.
//
//	| length (4) | check: low half of the length's CRC (2) | message | CRC of the message (4) |
const (
	// The magic fails a file that has been through a text conversion.
	magic = "\x89BTREC\r\n"
	// FormatVersion names the layout of the file.
	FormatVersion = 1

	preambleSize = len(magic) + 2
	headSize     = 6
	sumSize      = 4
	// maxZeroTail is the most zeros that a crash is taken to have left where data should be.
	maxZeroTail = 64 << 10
)

func appendPreamble(dst []byte) []byte {
	return binary.BigEndian.AppendUint16(append(dst, magic...), FormatVersion)
}

func appendFrame(dst []byte, m wire.Message) []byte {
	message := wire.Marshal(nil, m)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(message)))
	dst = binary.BigEndian.AppendUint16(append(dst, length...), uint16(crc32.ChecksumIEEE(length)))
	return binary.BigEndian.AppendUint32(append(dst, message...), crc32.ChecksumIEEE(message))
}

// frameReader splits a file into messages.
type frameReader struct {
	in      *bufio.Reader
	longest int // message
	// offset is where the next frame starts, and latest where the last one did.
	offset, latest int64
	buffer         []byte
}

func (f *frameReader) readPreamble() error {
	preamble, err := f.read(preambleSize)
	if err != nil && !errors.Is(err, ErrTruncated) {
		return err
	}
	known := min(len(preamble), len(magic))
	switch {
	case len(preamble) == 0:
		return fmt.Errorf("%w: the file is empty", ErrForeign)
	case string(preamble[:known]) != magic[:known]:
		return ErrForeign
	case err != nil:
		return err
	}
	if version := binary.BigEndian.Uint16(preamble[len(magic):]); version != FormatVersion {
		return fmt.Errorf("%w: it has version %d, and this reads %d", ErrNewerFormat, version, FormatVersion)
	}
	f.offset = int64(preambleSize)
	return nil
}

// next returns a message that is valid until the next call.
func (f *frameReader) next() ([]byte, error) {
	head, err := f.read(headSize)
	if err != nil {
		return nil, err
	}
	if binary.BigEndian.Uint16(head[4:]) != uint16(crc32.ChecksumIEEE(head[:4])) {
		return nil, f.failedCheck(head)
	}
	length := binary.BigEndian.Uint32(head)
	if length > uint32(f.longest) {
		return nil, f.damaged("a record is longer than this game's can be")
	}
	body, err := f.read(int(length) + sumSize)
	if err != nil {
		return nil, err
	}
	if binary.BigEndian.Uint32(body[length:]) != crc32.ChecksumIEEE(body[:length]) {
		return nil, f.failedCheck(body)
	}
	f.latest = f.offset
	f.offset += int64(headSize + len(body))
	return body[:length], nil
}

func (f *frameReader) read(size int) ([]byte, error) {
	f.buffer = slices.Grow(f.buffer[:0], size)[:size]
	n, err := io.ReadFull(f.in, f.buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrTruncated
	}
	return f.buffer[:n], err
}

// failedCheck tells damage from a file whose last blocks a power cut left as zeros.
func (f *frameReader) failedCheck(failed []byte) error {
	rest, err := io.ReadAll(io.LimitReader(f.in, maxZeroTail))
	endsInZeros := failed[len(failed)-1] == 0 && len(bytes.Trim(rest, "\x00")) == 0
	if err == nil && endsInZeros && len(rest) < maxZeroTail {
		return ErrTruncated
	}
	return f.damaged("a checksum fails")
}

func (f *frameReader) damaged(why string) error {
	return fmt.Errorf("%w near byte %d: %s", ErrDamaged, f.offset, why)
}
