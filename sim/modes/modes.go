// Package modes is the one game that the programs give to the netcode. Its state
// holds a match of either set of rules, so two players can change between them on one
// link. A match has the very bytes and hashes of [classic.Game] or [duel.Game], which
// is what stored replays hold.
//
// Nobody knows the rules of a match until it has a [State], so look at that in
// Config.Input, in the Journal and on the screen.
package modes

import (
	"unsafe"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// MaxState is the most bytes in a state, wish or set-up.
const MaxState = int(unsafe.Sizeof(duel.State{}))

// State is a match of either set of rules. The other's state is zero.
type State struct {
	IsDuel  bool
	Classic classic.State // of classic or ricochet
	Duel    duel.State
}

// Input is a [classic.Input] or a [duel.Input], whichever the state is for. Convert between them.
type Input uint16

// Game is a rollback.Game, a referee.Dealer and a record.RulesReader. The zero value is ready to use.
type Game struct {
	// Arenas, unless it is empty, are the mazes that Deal picks from.
	Arenas []maze.Layout
}

// ID is the duel's, whose rules are the newer.
func (Game) ID() (name string, version uint16) { return duel.Game{}.ID() }

// ReadsRules accepts what [classic.Game] records.
func (Game) ReadsRules(version uint16) bool { return version == classic.RulesVersion }

// Step advances s by one tick.
func (Game) Step(s *State, inputs [2]Input) {
	if s.IsDuel {
		duel.Step(&s.Duel, [2]duel.Input{duel.Input(inputs[0]), duel.Input(inputs[1])})
	} else {
		classic.Step(&s.Classic, [2]classic.Input{classic.Input(inputs[0]), classic.Input(inputs[1])})
	}
	if (inputs[0]|inputs[1])&Concede != 0 {
		s.concede(inputs)
	}
}

// Over reports whether the match has ended.
func (Game) Over(s *State) bool { return s.Classic.Phase == sim.Over || s.Duel.Phase == sim.Over }

// Hash is that of the match's own state.
func (Game) Hash(s *State) uint64 {
	if s.IsDuel {
		return s.Duel.Hash()
	}
	return s.Classic.Hash()
}

// Encode is that of the match's own state.
func (Game) Encode(dst []byte, s *State) []byte {
	if s.IsDuel {
		return duel.Game{}.Encode(dst, &s.Duel)
	}
	return classic.Game{}.Encode(dst, &s.Classic)
}

// Decode overwrites s with what Encode wrote, whose length says which rules it
// is of. It refuses anything that Step could not survive, and then leaves s as it was.
func (Game) Decode(s *State, data []byte) (err error) {
	decoded := State{IsDuel: len(data) != classic.StateSize}
	if decoded.IsDuel {
		err = duel.Game{}.Decode(&decoded.Duel, data)
	} else {
		err = classic.Game{}.Decode(&decoded.Classic, data)
	}
	if err == nil {
		*s = decoded
	}
	return err
}

// Fields lists the match's own state.
func (s *State) Fields() []sim.Field {
	if s.IsDuel {
		return s.Duel.Fields()
	}
	return s.Classic.Fields()
}

// Corrupt changes s as a fault in memory might, to try out desync repair.
func Corrupt(s *State) {
	if s.IsDuel {
		duel.Corrupt(&s.Duel)
		return
	}
	classic.Corrupt(&s.Classic)
}
