package invite

import "github.com/backtrack-game/backtrack/p2p/internal/stretch"

// Watch returns the watch code that belongs to c, which cannot be turned back into it.
// It hashes c, and that is slow on purpose.
func (c Code) Watch() Code {
	if c.watch {
		return c
	}
	_, _, bits := stretch.Code(c.String())
	return WatchCode(bits)
}

// WatchCode spells bits as a watch code.
func WatchCode(bits [8]byte) Code { return codeFrom(bits[:], true) }

// RelayKey is the stretched password of a relay that gates hosting. The zero
// value stands for no password.
type RelayKey [32]byte

// NewRelayKey stretches password, as slowly as a code.
func NewRelayKey(password string) RelayKey {
	if password == "" {
		return RelayKey{}
	}
	return stretch.Password(password)
}

// BeforeStretch has f called each time a code is about to be hashed, which takes 19 MiB.
// That happens two or three times in a row, too fast for the collector, so a program
// that wants a low peak of memory passes [runtime.GC].
func BeforeStretch(f func()) { stretch.Before.Store(&f) }
