package invite

import (
	"encoding/base32"
	"hash/crc32"
	"slices"
	"strings"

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

// unpack finds what pack wrote anywhere in text.
func unpack(text, mark string, content packable) bool {
	_, rest, found := strings.Cut(normalize(text), mark)
	for ; found; _, rest, found = strings.Cut(rest, mark) {
		raw := decodePrefix(rest)
		c := wire.Reader(raw)
		content.Fields(&c)
		want := crc32.ChecksumIEEE(raw[:len(raw)-len(c.Data())])
		var sum uint32
		if wire.Fixed(&c, &sum, 4); c.OK() && sum == want {
			return true
		}
	}
	return false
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
