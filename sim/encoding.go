package sim

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// StateSize is the length of an encoded [State], in bytes.
const StateSize = int(unsafe.Sizeof(State{}))

// Hash digests the whole state.
func (s *State) Hash() uint64 { return xxh3.Hash(flat.View(s)) }
