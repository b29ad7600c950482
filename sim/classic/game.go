package classic

import (
	"fmt"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// Game offers the rules in the shape that the netcode and the relay ask for.
// The zero value is ready to use.
type Game struct {
	// Arenas, unless it is empty, are the mazes that Deal picks from.
	Arenas []maze.Grid
}

// ID names the game and the version of its rules.
func (Game) ID() (name string, version uint16) { return "backtrack", RulesVersion }

// Start returns tick 0 of the match that [Game.Deal] set up. It refuses
// anything that Step could not survive.
func (Game) Start(setup []byte) (State, error) {
	dealt, err := flat.Decode[deal](setup)
	if err != nil {
		return State{}, fmt.Errorf("bad match set-up: %w", err)
	}
	s, err := dealt.start()
	if err != nil {
		return State{}, fmt.Errorf("bad match set-up: %w", err)
	}
	return s, nil
}

// Step calls [Step].
func (Game) Step(s *State, inputs [2]Input) { Step(s, inputs) }

// Over reports whether the match has ended.
func (Game) Over(s *State) bool { return s.Phase == sim.Over }

// Hash calls [State.Hash].
func (Game) Hash(s *State) uint64 { return s.Hash() }

// Encode appends the [StateSize] bytes of s to dst.
func (Game) Encode(dst []byte, s *State) []byte { return append(dst, flat.View(s)...) }

// Decode overwrites s with what Encode wrote. It refuses anything that Step
// could not survive, and then leaves s as it was.
func (Game) Decode(s *State, data []byte) error {
	decoded, err := flat.Decode[State](data)
	if err == nil {
		err = decoded.validate()
	}
	if err != nil {
		return fmt.Errorf("bad state: %w", err)
	}
	*s = decoded
	return nil
}
