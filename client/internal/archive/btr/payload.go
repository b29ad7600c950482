package btr

import (
	"encoding/binary"
	"errors"

	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim/classic"
)

// payload reads the fields of one record. After a fault it gives zeros, so a
// parser can read on and look at err once.
type payload struct {
	rest []byte
	err  error
}

func (p *payload) require(ok bool, fault string) {
	if !ok && p.err == nil {
		p.err = errors.New(fault)
	}
}

func (p *payload) take(size int) []byte {
	if size > len(p.rest) {
		p.require(false, "a record is too short")
		p.rest = nil
		return make([]byte, size)
	}
	field := p.rest[:size]
	p.rest = p.rest[size:]
	return field
}

func (p *payload) byte() byte     { return p.take(1)[0] }
func (p *payload) tick() int32    { return int32(le.Uint32(p.take(4))) }
func (p *payload) uint64() uint64 { return le.Uint64(p.take(8)) }

// text reads a string, and makes it safe to print.
func (p *payload) text() string { return plain.Mark(string(p.take(int(p.byte())))) }

// validState reads a state that is safe to step.
func (p *payload) validState(s *classic.State) {
	if data := p.take(classic.StateSize); p.err == nil {
		p.err = classic.Game{}.Decode(s, data)
	}
}

// rawState reads a state as it was recorded, however wrong.
func (p *payload) rawState(s *classic.State) {
	if data := p.take(classic.StateSize); p.err == nil {
		_, p.err = binary.Decode(data, le, s)
	}
}

// finish returns the first fault, counting bytes left over as one.
func (p *payload) finish() error {
	p.require(len(p.rest) == 0, "a record is too long")
	return p.err
}
