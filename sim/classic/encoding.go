package classic

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// StateSize is the length of an encoded [State], in bytes.
const StateSize = int(unsafe.Sizeof(State{}))

// Hash digests the whole state.
func (s *State) Hash() uint64 { return xxh3.Hash(flat.View(s)) }

// Fields lists the whole state. Every state has the same names in the same
// order. It reflects and allocates, so keep it out of the path of a tick.
func (s *State) Fields() []sim.Field {
	var fields []sim.Field
	flat.Fields(*s, func(name, value string) { fields = append(fields, sim.Field{Name: name, Value: value}) })
	return fields
}
