package invite

import (
	"fmt"
	"io"
)

const (
	extraSymbols    = 4
	extraBits       = 5 * extraSymbols
	internetSymbols = codeSymbols + extraSymbols + 1
	internetOffset  = 1
)

// Extra is the last group of an internet code, such as the 8HW3C of
// K7M4Q-X9P2T-8HW3C: 20 more random bits, and a check of the whole. They put
// the records that the code leads to, which are public, beyond guessing. The
// zero value means that there is none.
type Extra struct {
	bits  uint32
	given bool
}

// NewExtra draws an extra group from random.
func NewExtra(random io.Reader) (Extra, error) {
	var raw [3]byte
	if _, err := io.ReadFull(random, raw[:]); err != nil {
		return Extra{}, fmt.Errorf("drawing a code: %w", err)
	}
	bits := uint32(raw[0])<<16 | uint32(raw[1])<<8 | uint32(raw[2])
	return Extra{bits: bits & (1<<extraBits - 1), given: true}, nil
}

// Given reports whether there is an extra group.
func (e Extra) Given() bool { return e.given }

// InternetCode returns the fifteen characters that c and extra make.
func (c Code) InternetCode(extra Extra) string {
	return c.String() + "-" + withCheck(c.symbols()+spell(uint64(extra.bits), extraSymbols), internetOffset)[codeSymbols:]
}

// parseAnyCode is ParseCode for an internet code too.
func parseAnyCode(text string) (Invite, error) {
	symbols := normalize(fold(text))
	_, length := measure(symbols)
	nearerToInternetCode := 2*length > codeSymbols+internetSymbols
	if !nearerToInternetCode {
		code, err := ParseCode(text)
		return Invite{Code: code}, err
	}
	if err := inAlphabet(symbols); err != nil {
		return Invite{}, err
	}
	if len(symbols) != internetSymbols {
		return Invite{}, typo("a code has %d characters, or %d for the internet; this has %d", codeSymbols, internetSymbols, len(symbols))
	}
	to := Invite{
		Code:  Code{bits: valueOf(symbols[:dataSymbols])},
		Extra: Extra{bits: uint32(valueOf(symbols[codeSymbols : codeSymbols+extraSymbols])), given: true},
	}
	if normalize(to.String()) != symbols {
		return Invite{}, typo("a character of %s-%s-%s is wrong; check it with your friend", symbols[:5], symbols[5:10], symbols[10:])
	}
	return to, nil
}
