package protocol

import (
	"github.com/backtrack-game/backtrack/p2p/internal/bulk"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A state of more than MaxState bytes is left out of its message, and a Manifest
// stands for it. The receiver answers with a Claim, and only then is anything sent.

// Manifest describes a large state.
type Manifest struct {
	Parcel bulk.ID
	Digest uint64
	// The sender can send the state as its difference from that of
	// ReferenceTick, if the receiver's has ReferenceDigest too.
	ReferenceTick   rollback.Tick
	ReferenceDigest uint64
}

func (m *Manifest) fields(c *wire.Codec) {
	wire.Uint(c, &m.Parcel)
	wire.Fixed(c, &m.Digest, 8)
	wire.Uint(c, &m.ReferenceTick)
	wire.Fixed(c, &m.ReferenceDigest, 8)
}

// LargeRepaired is a Repaired whose state is empty.
type LargeRepaired struct {
	Manifest Manifest
	Repaired Repaired
}

// Kind implements [wire.Message].
func (*LargeRepaired) Kind() wire.Kind { return KindLargeRepaired }

// Fields implements [wire.Message].
func (m *LargeRepaired) Fields(c *wire.Codec) {
	m.Manifest.fields(c)
	m.Repaired.Fields(c)
}

// LargeHandover is a Handover whose state is empty.
type LargeHandover[I rollback.Input] struct {
	Manifest Manifest
	Handover Handover[I]
}

// Kind implements [wire.Message].
func (*LargeHandover[I]) Kind() wire.Kind { return KindLargeHandover }

// Fields implements [wire.Message].
func (m *LargeHandover[I]) Fields(c *wire.Codec) {
	m.Manifest.fields(c)
	m.Handover.Fields(c)
}

// Need is how much of a large state its receiver lacks.
type Need uint8

// The needs. Their numbers are on the wire.
const (
	NeedNothing Need = iota
	NeedDifference
	NeedAll
)

// Claim answers a Manifest.
type Claim struct {
	Parcel bulk.ID
	Need   Need
}

// Kind implements [wire.Message].
func (*Claim) Kind() wire.Kind { return KindClaim }

// Fields implements [wire.Message].
func (m *Claim) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Parcel)
	wire.Uint(c, &m.Need)
	c.Require(m.Need <= NeedAll)
}
