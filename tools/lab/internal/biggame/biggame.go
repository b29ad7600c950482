// Package biggame is the second game that the benchmark and the soak play: a
// Classic match, with all that the library lets a game have. Its state has
// slices and any size, and it has a rate, a prediction and a say for the guest.
package biggame

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
)

// Input is the maze's in its low byte. The bits above are a stick, and two buttons.
type Input uint16

// The buttons. Both are predicted to last one tick, and each tick of Tap is counted.
const (
	Grip Input = 1 << (14 + iota)
	Tap
)

// GuestsMark is what the guest of Players wishes for.
const GuestsMark = 42

// State is the whole of a match.
type State struct {
	Maze classic.State
	Taps [2]uint16
	// Mark is the guest's say in the set-up.
	Mark uint8
	// Trail grows and shrinks, and so moves Land in the encoding.
	Trail []byte
	// Land is random bytes, which no compression shrinks. Each step changes one.
	Land []byte
}

const (
	maxTrail = 50
	// headSize is the encoding up to the trail, whose length is its last byte.
	headSize = classic.StateSize + 2*2 + 1 + 1
)

// Game is the rules.
type Game struct {
	// Size is the length of the land, and Rate the ticks in a second.
	Size, Rate int
	// Quirk, if set, runs after each step, as in a build that differs.
	Quirk func(*State)
}

// ID implements rollback.Game.
func (Game) ID() (string, uint16) { return "biggame", 1 }

// Negotiate implements p2p.Negotiator. The guest's mark goes before the host's wish.
func (Game) Negotiate(host, guest []byte) ([]byte, error) {
	mark := []byte{0}
	copy(mark, guest)
	return append(mark, host...), nil
}

var errNoMark = errors.New("there is no mark")

// Deal implements referee.Dealer.
func (Game) Deal(wish []byte, seed uint64) ([]byte, error) {
	if len(wish) == 0 {
		return nil, errNoMark
	}
	setup, err := classic.Game{}.Deal(wish[1:], seed)
	return append([]byte{wish[0]}, setup...), err
}

// Start implements rollback.Game.
func (g Game) Start(setup []byte) (State, error) {
	if len(setup) == 0 {
		return State{}, errNoMark
	}
	maze, err := classic.Game{}.Start(setup[1:])
	land := make([]byte, g.Size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(land) // that source cannot fail
	return State{Maze: maze, Mark: setup[0], Land: land}, err
}

// Step implements rollback.Game.
func (g Game) Step(s *State, inputs [2]Input) {
	classic.Step(&s.Maze, [2]classic.Input{classic.Input(inputs[0]), classic.Input(inputs[1])})
	for player, input := range inputs {
		s.Taps[player] += uint16(input / Tap)
	}
	s.Trail = append(s.Trail[:len(s.Trail)%maxTrail], byte(inputs[0]))
	s.Land[int64(s.Maze.Tick)*7919%int64(len(s.Land))] += 1 + byte(inputs[0]>>8) + byte(inputs[1]>>8)
	if g.Quirk != nil {
		g.Quirk(s)
	}
}

// Over implements rollback.Game.
func (Game) Over(s *State) bool { return classic.Game{}.Over(&s.Maze) }

// Hash implements rollback.Game.
func (Game) Hash(s *State) uint64 {
	var head [headSize + maxTrail]byte
	return xxh3.HashSeed(s.Land, xxh3.Hash(s.appendHead(head[:0])))
}

func (s *State) appendHead(dst []byte) []byte {
	dst = classic.Game{}.Encode(dst, &s.Maze)
	dst = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(dst, s.Taps[0]), s.Taps[1])
	return append(append(dst, s.Mark, byte(len(s.Trail))), s.Trail...)
}

// Encode implements rollback.Game.
func (Game) Encode(dst []byte, s *State) []byte { return append(s.appendHead(dst), s.Land...) }

// Decode implements rollback.Game.
func (g Game) Decode(s *State, data []byte) error {
	land := len(data) - g.Size
	if land < headSize || land != headSize+int(data[headSize-1]) {
		return errors.New("the land has another size")
	}
	rest := data[classic.StateSize:]
	s.Taps, s.Mark = [2]uint16{binary.BigEndian.Uint16(rest), binary.BigEndian.Uint16(rest[2:])}, rest[4]
	s.Trail, s.Land = slices.Clone(data[headSize:land]), slices.Clone(data[land:])
	return classic.Game{}.Decode(&s.Maze, data[:classic.StateSize])
}

// CopyState implements rollback.Copier.
func (Game) CopyState(dst, src *State) {
	dst.Maze, dst.Taps, dst.Mark = src.Maze, src.Taps, src.Mark
	dst.Trail = append(slices.Grow(dst.Trail[:0], maxTrail), src.Trail...)
	dst.Land = append(dst.Land[:0], src.Land...)
}

// MaxEncodedState implements rollback.Sizer.
func (g Game) MaxEncodedState() int { return headSize + maxTrail + g.Size }

// TicksPerSecond implements rollback.Pacer.
func (g Game) TicksPerSecond() int { return g.Rate }

// PredictInput implements rollback.Predictor.
func (Game) PredictInput(last Input) Input { return last &^ (Grip | Tap) }

// Relay returns a relay that has the game.
func (g Game) Relay() *relay.Config { return &relay.Config{Games: []referee.Game{referee.For(g)}} }

// Players is [bots.Players] for this game.
func (g Game) Players(seed uint64, mode classic.Mode, ticks int32) (players [2]p2p.Config[State, Input]) {
	for seat, maze := range bots.Players(seed, mode, ticks) {
		players[seat] = p2p.Config[State, Input]{
			Game: g, Wish: maze.Wish, Options: maze.Options,
			Input: func(s *State) Input { return Input(maze.Input(&s.Maze)) },
		}
	}
	players[1].Wish = []byte{GuestsMark}
	return players
}

// Online is [bots.Online] for this game.
func (g Game) Online(seed uint64, profile netsim.Profile) p2ptest.Setup[State, Input] {
	return p2ptest.Setup[State, Input]{
		Seed: seed, Profile: profile, Players: g.Players(seed, classic.Classic, 0), Relay: g.Relay(),
		NATs: []netsim.NAT{netsim.PortRestricted, netsim.PortRestricted},
	}
}
