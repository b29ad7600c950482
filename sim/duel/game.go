package duel

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// Game offers the rules in the shape that the netcode and the relay ask for.
// The zero value is ready to use.
type Game struct {
	// Arenas, unless it is empty, are the mazes that Deal picks from.
	Arenas []maze.Layout
}

// ID names the game and the version of its rules.
func (Game) ID() (name string, version uint16) { return "backtrack", RulesVersion }

// Open deals and starts a match in one go, for play with no relay.
func (g Game) Open(wish Wish, seed uint64) (s State, err error) {
	setup, err := g.Deal(wish.Encode(), seed)
	if err == nil {
		s, err = g.Start(setup)
	}
	return s, err
}

// Start returns tick 0 of the match that [Game.Deal] set up. It refuses
// anything that Step could not survive.
func (Game) Start(setup []byte) (s State, err error) {
	dealt, err := flat.Decode[deal](setup)
	if err == nil {
		s, err = dealt.start()
	}
	if err != nil {
		return State{}, fmt.Errorf("bad set-up for a duel: %w", err)
	}
	return s, nil
}

// Step calls [Step].
func (Game) Step(s *State, inputs [2]Input) { Step(s, inputs) }

// Over reports whether the match has ended.
func (Game) Over(s *State) bool { return s.Phase == sim.Over }

// Hash calls [State.Hash].
func (Game) Hash(s *State) uint64 { return s.Hash() }

// Encode appends the whole of s to dst.
func (Game) Encode(dst []byte, s *State) []byte { return append(dst, flat.View(s)...) }

// Decode overwrites s with what Encode wrote. It refuses anything that Step
// could not survive, and then leaves s as it was.
func (Game) Decode(s *State, data []byte) error {
	decoded, err := flat.Decode[State](data)
	if err == nil {
		err = decoded.validate()
	}
	if err != nil {
		return fmt.Errorf("bad state of a duel: %w", err)
	}
	*s = decoded
	return nil
}

// Hash digests the whole state.
func (s *State) Hash() uint64 { return xxh3.Hash(flat.View(s)) }

// Fields lists the whole state. Every state has the same names in the same
// order. It reflects and allocates, so keep it out of the path of a tick.
func (s *State) Fields() []sim.Field {
	var fields []sim.Field
	flat.Fields(*s, func(name, value string) { fields = append(fields, sim.Field{Name: name, Value: value}) })
	return fields
}
