// Package toy is the game that the netcode's tests play. Every input changes
// its state for good, so no wrong tick can go unnoticed.
package toy

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// State is the whole of a match.
type State struct {
	Tick, Limit int32
	Mix         uint64
	// Transient is wiped by every step, so a fault in it heals by itself.
	Transient uint8
}

// Input is any byte.
type Input uint8

// Game is the rules. The zero value is correct.
type Game struct {
	Version uint16
	// Bug, if set, runs after each step.
	Bug func(*State)
}

// Lasting returns the set-up of a match of so many ticks. With none, a match never ends.
func Lasting(ticks int32) []byte { return binary.BigEndian.AppendUint32(nil, uint32(ticks)) }

// ID implements rollback.Game.
func (g Game) ID() (string, uint16) { return "toy", g.Version }

// Start implements rollback.Game.
func (Game) Start(setup []byte) (State, error) {
	switch len(setup) {
	case 0:
		return State{}, nil
	case 4:
		return State{Limit: int32(binary.BigEndian.Uint32(setup))}, nil
	}
	return State{}, errors.New("a toy's set-up is four bytes")
}

// Step implements rollback.Game.
func (g Game) Step(s *State, inputs [2]Input) {
	s.Tick++
	s.Mix = s.Mix*0x9E3779B97F4A7C15 + uint64(inputs[0])<<8 + uint64(inputs[1]) + 1
	s.Transient = 0
	if g.Bug != nil {
		g.Bug(s)
	}
}

// Over implements rollback.Game.
func (Game) Over(s *State) bool { return s.Limit > 0 && s.Tick >= s.Limit }

const stateSize = 4 + 4 + 8 + 1

// Hash implements rollback.Game.
func (g Game) Hash(s *State) uint64 {
	var b [stateSize]byte
	return xxh3.Hash(g.Encode(b[:0], s))
}

// Encode implements rollback.Game.
func (Game) Encode(dst []byte, s *State) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(s.Tick))
	dst = binary.BigEndian.AppendUint32(dst, uint32(s.Limit))
	return append(binary.BigEndian.AppendUint64(dst, s.Mix), s.Transient)
}

// Decode implements rollback.Game.
func (Game) Decode(s *State, data []byte) error {
	if len(data) != stateSize {
		return errors.New("a toy's state has another size")
	}
	_, err := binary.Decode(data, binary.BigEndian, s)
	return err
}

// Random returns a player who picks a new input with probability 0.1 each tick.
func Random(seed uint64) func(*State) Input {
	random, held := rand.New(rand.NewPCG(seed, 1)), Input(0)
	return func(*State) Input {
		if random.IntN(10) == 0 {
			held = Input(random.IntN(64))
		}
		return held
	}
}
