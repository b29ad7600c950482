// Package invite makes and reads what players pass to each other: join codes,
// internet codes, watch codes, long invites, links and reply codes.
// It does no I/O, so a typo is caught before anything is sent.
package invite

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// alphabet is Crockford's base 32, which leaves out I, L, O and U.
const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

const (
	dataSymbols = 9
	codeSymbols = dataSymbols + 1
	// groupSymbols is how many characters of a code stand between its dashes.
	groupSymbols = 5
	codeBits     = 5 * dataSymbols
	// checkOffset is added to the check, so that a row of zeros is not a code.
	checkOffset = 13
	// watchMark opens a watch code, so that nobody mistakes it for a seat.
	watchMark   = 'W'
	exampleCode = "K7M4Q-X9P2T"
)

// typo is the error for text that is not a whole, correct code, invite or reply.
func typo(format string, args ...any) error { return fmt.Errorf("typo: "+format, args...) }

// Code is the secret that admits someone to a room: 45 random bits, shown as
// nine characters and a check.
type Code struct {
	bits  uint64
	watch bool
}

// NewCode draws a join code from random.
func NewCode(random io.Reader) (Code, error) {
	var raw [8]byte
	if _, err := io.ReadFull(random, raw[:]); err != nil {
		return Code{}, fmt.Errorf("drawing a code: %w", err)
	}
	return codeFrom(raw[:], false), nil
}

func codeFrom(raw []byte, watch bool) Code {
	var bits uint64
	for _, b := range raw[:8] {
		bits = bits<<8 | uint64(b)
	}
	return Code{bits: bits & (1<<codeBits - 1), watch: watch}
}

// ParseCode reads a join or watch code as people type it: in either case, with
// any spaces or dashes, and with O for 0 and I or L for 1. To find one among
// other words, use [Parse].
func ParseCode(text string) (Code, error) {
	symbols := normalize(fold(text))
	var code Code
	if marked, length := measure(symbols); marked && length == codeSymbols {
		code.watch, symbols = true, symbols[1:]
	}
	if err := inAlphabet(symbols); err != nil {
		return Code{}, err
	}
	if len(symbols) != codeSymbols {
		return Code{}, typo("a code has %d characters, like %s; this has %d", codeSymbols, exampleCode, len(symbols))
	}
	code.bits = valueOf(symbols[:dataSymbols])
	if code.symbols() != symbols {
		return Code{}, typo("a character of %s-%s is wrong; check it with your friend", symbols[:5], symbols[5:])
	}
	return code, nil
}

// measure counts the characters of a code, or of its first groups. A W is the
// watch mark, and is not counted, if whole groups follow it.
func measure(symbols string) (marked bool, length int) {
	length = utf8.RuneCountInString(symbols)
	if length%groupSymbols == 1 && symbols[0] == watchMark {
		return true, length - 1
	}
	return false, length
}

// WatchOnly reports whether c is a watch code.
func (c Code) WatchOnly() bool { return c.watch }

// String returns the code as people see it.
func (c Code) String() string {
	s := c.symbols()
	s = s[:5] + "-" + s[5:]
	if c.watch {
		return string(watchMark) + "-" + s
	}
	return s
}

// symbols returns the data and its check.
func (c Code) symbols() string { return withCheck(spell(c.bits, dataSymbols), checkOffset) }

// withCheck appends the check of data, which it evaluates as a polynomial over
// GF(32). That catches every single wrong character and every swap of two.
func withCheck(data string, offset int) string {
	const reduce = 0b100101 // x^5 + x^2 + 1
	check := 0
	for _, r := range data {
		if check = (check ^ strings.IndexRune(alphabet, r)) << 1; check >= 32 {
			check ^= reduce
		}
	}
	return data + string(alphabet[check^offset])
}

// spell writes bits as so many symbols, and valueOf reads them back.
func spell(bits uint64, symbols int) string {
	out := make([]byte, symbols)
	for i := range out {
		out[i] = alphabet[bits>>(5*(symbols-1-i))&31]
	}
	return string(out)
}

func valueOf(symbols string) (bits uint64) {
	for _, r := range symbols {
		bits = bits<<5 | uint64(strings.IndexRune(alphabet, r))
	}
	return bits
}

func inAlphabet(symbols string) error {
	for _, r := range symbols {
		if !strings.ContainsRune(alphabet, r) {
			return typo("a code never contains %q", r)
		}
	}
	return nil
}

// normalize keeps the letters and digits of text, in the alphabet's spelling.
func normalize(text string) string { return strings.Map(symbol, text) }

// symbol returns r in the alphabet's spelling, or -1 if it is no letter or digit.
func symbol(r rune) rune {
	switch r = unicode.ToUpper(r); {
	case r == 'O':
		return '0'
	case r == 'I' || r == 'L':
		return '1'
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return r
	}
	return -1
}
