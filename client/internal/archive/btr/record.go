package btr

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/backtrack-game/backtrack/sim/classic"
)

// The framing, which doc.go draws.
const (
	magic        = "\x89BTR\r\n\x1a\n" // as in PNG, a transfer in text mode breaks it
	preambleSize = len(magic) + 2 + 2 + crcSize
	headSize     = 1 + 2 + 2
	crcSize      = 4
	maxRecord    = headSize + 1<<16 - 1 + crcSize
	tickSize     = 2 + 4 // two inputs and a short hash
)

// Kind is the type of a record, and of the events read from it.
type Kind uint8

// The kinds, by their numbers in the file.
const (
	kindHeader Kind = iota + 1
	KindTick
	KindKeyframe
	KindDesync
	KindResync
	KindEnd

	// firstOptional and the kinds above it may be skipped.
	firstOptional Kind = 0x80
	// kindUnvouched follows a header or a resync whose state was taken on the other player's word alone.
	kindUnvouched = firstOptional
)

var le = binary.LittleEndian

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

func checksumHolds(data []byte) bool {
	end := len(data) - crcSize
	return checksum(data[:end]) == le.Uint32(data[end:])
}

// Faults in the framing. The Reader adds where they are.
var (
	errCut      = errors.New("cut")
	errChecksum = errors.New("a checksum is wrong")
)

// scanner splits a file into checked records.
type scanner struct {
	in     *bufio.Reader
	offset int64 // of the record last returned or refused
	size   int   // of that record
}

func newScanner(r io.Reader) scanner { return scanner{in: bufio.NewReaderSize(r, maxRecord)} }

func (s *scanner) readPreamble() error {
	data, err := s.in.Peek(preambleSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(data) == 0:
		return errEmpty
	case !strings.HasPrefix(magic, string(data[:min(len(data), len(magic))])):
		return errForeign
	case err != nil:
		return errCut
	case !checksumHolds(data):
		return errChecksum
	}
	s.size = preambleSize
	const advice = "%w (version %d, and this program has %d); update Backtrack to open it"
	switch format, rules := le.Uint16(data[len(magic):]), le.Uint16(data[len(magic)+2:]); {
	case format > formatVersion:
		return fmt.Errorf(advice, errNewerFormat, format, formatVersion)
	case rules > classic.RulesVersion:
		return fmt.Errorf(advice, errNewerRules, rules, classic.RulesVersion)
	case format == 0 || rules == 0:
		return errForeign
	}
	return nil
}

// next returns the next record. Its payload is valid until the next call.
func (s *scanner) next() (Kind, []byte, error) {
	if _, err := s.in.Discard(s.size); err != nil {
		return 0, nil, err
	}
	s.offset, s.size = s.offset+int64(s.size), 0
	head, err := s.peek(headSize)
	if err != nil {
		return 0, nil, err
	}
	if uint16(checksum(head[:3])) != le.Uint16(head[3:]) {
		return 0, nil, s.cutOrDamaged()
	}
	record, err := s.peek(headSize + int(le.Uint16(head[1:])) + crcSize)
	if err != nil {
		return 0, nil, err
	}
	if !checksumHolds(record) {
		return 0, nil, errChecksum
	}
	s.size = len(record)
	return Kind(record[0]), record[headSize : len(record)-crcSize], nil
}

// precedes reports whether the next record says that it is of a kind. It ends the life of the last one's payload.
func (s *scanner) precedes(kind Kind) bool {
	data, err := s.in.Peek(s.size + 1)
	return err == nil && Kind(data[s.size]) == kind
}

func (s *scanner) peek(size int) ([]byte, error) {
	data, err := s.in.Peek(size)
	if errors.Is(err, io.EOF) {
		return nil, errCut
	}
	return data, err
}

// cutOrDamaged tells damage from the tail of zeros that a power cut can leave
// where a file had grown but its data had not reached the disk.
func (s *scanner) cutOrDamaged() error {
	rest, err := s.in.Peek(maxRecord)
	if errors.Is(err, io.EOF) && strings.Trim(string(rest), "\x00") == "" {
		return errCut
	}
	return errChecksum
}
