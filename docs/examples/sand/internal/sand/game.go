package sand

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"
)

// Colours are those that a player may choose.
var Colours = []string{"red", "green", "yellow", "blue", "magenta", "cyan"}

// Wish is what a player asks for. Only the host's length counts.
func Wish(colour int, seconds uint8) []byte { return []byte{byte(colour), seconds} }

// Game is all that the library needs to know.
type Game struct{}

// ID implements rollback.Game.
func (Game) ID() (string, uint16) { return "sand", 1 }

// Negotiate implements p2p.Negotiator. The guest gets their colour, unless it is the host's.
func (Game) Negotiate(host, guest []byte) ([]byte, error) {
	if len(host) != 2 {
		return nil, errors.New("a wish is a colour and a length")
	}
	colour := host[0] + 1
	if len(guest) == 2 && guest[0] != host[0] {
		colour = guest[0]
	}
	return []byte{host[0], colour, host[1]}, nil
}

// Start implements rollback.Game.
func (Game) Start(setup []byte) (State, error) {
	if len(setup) != 3 {
		return State{}, errors.New("a set-up is two colours and a length")
	}
	counters := Counters{Colours: [2]uint8(setup), TicksLeft: uint16(setup[2]) * Rate}
	return State{Counters: counters, Cells: make([]Cell, Width*Height)}, nil
}

// Step implements rollback.Game.
func (Game) Step(s *State, inputs [2]Input) { s.step(inputs) }

// Over implements rollback.Game.
func (Game) Over(s *State) bool { return s.TicksLeft == 0 }

// Hash implements rollback.Game. It covers all that Encode writes.
func (Game) Hash(s *State) uint64 { return xxh3.HashSeed(s.Cells, xxh3.Hash(s.appendSmall(nil))) }

// Encode implements rollback.Game.
func (Game) Encode(dst []byte, s *State) []byte { return s.appendSmall(append(dst, s.Cells...)) }

func (s *State) appendSmall(dst []byte) []byte {
	// Append fails only for a type with no fixed size.
	dst, _ = binary.Append(dst, binary.LittleEndian, s.Counters)
	dst, _ = binary.Append(dst, binary.LittleEndian, s.Grains)
	return dst
}

var (
	grainSize = binary.Size(Grain{})
	leastSize = Width*Height + binary.Size(Counters{})
)

// Decode implements rollback.Game. It refuses all that Step or Score would trip over.
func (g Game) Decode(s *State, data []byte) error {
	if len(data) < leastSize || len(data) > g.MaxEncodedState() {
		return errors.New("a pit has another size")
	}
	s.Cells, s.Grains = slices.Clone(data[:Width*Height]), make([]Grain, (len(data)-leastSize)/grainSize)
	_, errCounters := binary.Decode(data[Width*Height:], binary.LittleEndian, &s.Counters)
	_, errGrains := binary.Decode(data[leastSize:], binary.LittleEndian, s.Grains)
	if slices.Max(s.Cells) > 2 || slices.ContainsFunc(s.Grains, func(g Grain) bool { return g.Owner > 2 }) {
		return errors.New("some sand belongs to neither player")
	}
	return errors.Join(errCounters, errGrains)
}

// CopyState implements rollback.Copier.
func (Game) CopyState(dst, src *State) {
	dst.Counters = src.Counters
	dst.Grains = append(dst.Grains[:0], src.Grains...)
	dst.Cells = append(dst.Cells[:0], src.Cells...)
}

// MaxEncodedState implements rollback.Sizer.
func (Game) MaxEncodedState() int { return leastSize + maxGrains*grainSize }

// TicksPerSecond implements rollback.Pacer.
func (Game) TicksPerSecond() int { return Rate }

// PredictInput implements rollback.Predictor: a burst is not repeated.
func (Game) PredictInput(last Input) Input { return last &^ Burst }
