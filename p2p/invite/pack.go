package invite

import (
	"encoding/base32"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// A long invite or a reply is a mark, then its fields and their CRC-32 in base
// 32, in groups joined by dashes. It has nothing that a chat program reads as
// a link or as formatting, and its end is known from its content.
const (
	inviteMark = "BT1"
	replyMark  = "BR1"
	groupSize  = 6
)

var encoding = base32.NewEncoding(alphabet).WithPadding(base32.NoPadding)

type packable interface{ Fields(*wire.Codec) }

func pack(mark string, content packable) string {
	c := wire.Writer(nil)
	content.Fields(&c)
	sum := crc32.ChecksumIEEE(c.Data())
	wire.Fixed(&c, &sum, 4)
	groups := []string{mark}
	for group := range slices.Chunk(encoding.AppendEncode(nil, c.Data()), groupSize) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// unpack finds everything that pack wrote in text, and returns the text without it.
func unpack[T any, P interface {
	*T
	packable
}](text, mark string) (found []T, rest string) {
	symbols, offsets := locateSymbols(text)
	copied := 0
	for at := 0; at < len(symbols); at++ {
		body, marked := strings.CutPrefix(symbols[at:], mark)
		if !marked {
			continue
		}
		var content T
		if length, ok := readPacked(body, P(&content)); ok {
			found = append(found, content)
			rest += text[copied:offsets[at]] + ";" // the words on either side are not neighbours
			at += len(mark) + length - 1
			copied = offsets[at] + 1
		}
	}
	return found, rest + text[copied:]
}

// locateSymbols is normalize, and also gives the place in text of each byte.
func locateSymbols(text string) (symbols string, offsets []int) {
	var out []byte
	for offset, r := range text {
		if r = symbol(r); r >= 0 {
			out = utf8.AppendRune(out, r)
		}
		for len(offsets) < len(out) {
			offsets = append(offsets, offset)
		}
	}
	return string(out), offsets
}

// readPacked fills content from the start of symbols, and returns how many it used.
func readPacked(symbols string, content packable) (length int, ok bool) {
	raw := decodePrefix(symbols)
	c := wire.Reader(raw)
	content.Fields(&c)
	want := crc32.ChecksumIEEE(raw[:len(raw)-len(c.Data())])
	var sum uint32
	wire.Fixed(&c, &sum, 4)
	return encoding.EncodedLen(len(raw) - len(c.Data())), c.OK() && sum == want
}

// packedStart is a mark and what follows it, with dashes, spaces or neither. It
// does not match a word such as "brilliant", or a code that starts like a mark.
var packedStart = regexp.MustCompile(`(?i)\bB[TR][1IL]-+\w|\bB[TR]1(?:\s+\w{6}\b|\w{13})`)

// opensPacked reports whether something that pack wrote starts in text, whole or not.
func opensPacked(text, mark string) bool {
	return slices.ContainsFunc(packedStart.FindAllString(text, -1), func(start string) bool {
		return strings.HasPrefix(normalize(start), mark)
	})
}

// decodePrefix decodes symbols as far as they are in the alphabet. Whatever
// followed the invite becomes extra bytes, which nothing reads.
func decodePrefix(symbols string) []byte {
	if end := strings.IndexFunc(symbols, func(r rune) bool { return !strings.ContainsRune(alphabet, r) }); end >= 0 {
		symbols = symbols[:end]
	}
	whole := len(symbols) * 5 / 8
	raw, err := encoding.DecodeString(symbols + strings.Repeat("0", -len(symbols)&7))
	if err != nil {
		return nil
	}
	return raw[:whole]
}
