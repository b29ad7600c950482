package toy

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"
)

// Estate is the state of [Large]: a toy's, with slices.
type Estate struct {
	State
	// Land is random bytes, which no compression shrinks. Each step changes one.
	Land []byte
	// Trail has the last few inputs that were not zero. It comes before Land in
	// the encoding, so Land moves as it grows and shrinks.
	Trail []Input
}

const (
	maxTrail = 40
	// estateRoom is what an encoded Estate takes beyond its Land, at most.
	estateRoom = stateSize + 1 + maxTrail
)

// Large is a toy that uses all that a game may: a state of any size with
// slices in it, a rate of its own and a prediction. Its set-up is a [Game]'s.
type Large struct {
	// Size is the length of the land, and Rate the ticks in a second.
	Size, Rate int
	// Bug, if set, runs after each step.
	Bug func(*Estate)
}

// Struck is the bit of an input that Large predicts to last one tick.
const Struck Input = 1 << 5

// ID implements rollback.Game.
func (Large) ID() (string, uint16) { return "large toy", 0 }

// Start implements rollback.Game.
func (g Large) Start(setup []byte) (Estate, error) {
	state, err := Game{}.Start(setup)
	land := make([]byte, g.Size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(land) // that source cannot fail
	return Estate{State: state, Land: land}, err
}

// Step implements rollback.Game.
func (g Large) Step(s *Estate, inputs [2]Input) {
	Game{}.Step(&s.State, inputs)
	s.Land[s.Mix>>32%uint64(len(s.Land))] += 1 + byte(inputs[0])
	if len(s.Trail) == maxTrail {
		s.Trail = s.Trail[:0]
	}
	if inputs[1] != 0 {
		s.Trail = append(s.Trail, inputs[1])
	}
	if g.Bug != nil {
		g.Bug(s)
	}
}

// Over implements rollback.Game.
func (Large) Over(s *Estate) bool { return Game{}.Over(&s.State) }

// Hash implements rollback.Game.
func (Large) Hash(s *Estate) uint64 {
	var head [estateRoom]byte
	return xxh3.HashSeed(s.Land, xxh3.Hash(s.appendHead(head[:0])))
}

func (s *Estate) appendHead(dst []byte) []byte {
	dst = append(Game{}.Encode(dst, &s.State), byte(len(s.Trail)))
	for _, input := range s.Trail {
		dst = append(dst, byte(input))
	}
	return dst
}

// Encode implements rollback.Game.
func (Large) Encode(dst []byte, s *Estate) []byte { return append(s.appendHead(dst), s.Land...) }

// Decode implements rollback.Game. Land keeps the memory of data, as a real game's might.
func (Large) Decode(s *Estate, data []byte) error {
	if len(data) <= stateSize {
		return errors.New("an estate is too short")
	}
	trail, rest := int(data[stateSize]), data[stateSize+1:]
	if trail > maxTrail || trail >= len(rest) {
		return errors.New("an estate's trail is too long")
	}
	s.Trail, s.Land = make([]Input, trail), slices.Clip(rest[trail:])
	_, err := binary.Decode(rest, binary.BigEndian, s.Trail)
	return errors.Join(err, Game{}.Decode(&s.State, data[:stateSize]))
}

// CopyState implements rollback.Copier.
func (Large) CopyState(dst, src *Estate) {
	dst.State = src.State
	dst.Land = append(dst.Land[:0], src.Land...)
	dst.Trail = append(slices.Grow(dst.Trail[:0], maxTrail), src.Trail...)
}

// MaxEncodedState implements rollback.Sizer.
func (g Large) MaxEncodedState() int { return g.Size + estateRoom }

// TicksPerSecond implements rollback.Pacer.
func (g Large) TicksPerSecond() int { return g.Rate }

// PredictInput implements rollback.Predictor.
func (Large) PredictInput(last Input) Input { return last &^ Struck }

// RandomOnEstate is [Random] for a Large game.
func RandomOnEstate(seed uint64) func(*Estate) Input {
	player := Random(seed)
	return func(s *Estate) Input { return player(&s.State) }
}
