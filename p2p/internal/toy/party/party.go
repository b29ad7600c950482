// Package party is a second game for the netcode's tests. It has the largest input that there can be,
// leaves its codec to [rollback.Auto], and has effects.
package party

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Game is for two players at each machine.
type Game struct {
	rollback.Auto[State]
	// Ticks is how long a match lasts.
	Ticks int32
}

// Pad takes 16 bytes, one of which is padding.
type Pad struct {
	X, Y    float32
	Trigger int32
	Buttons uint16
	Fire    bool
}

// Pads is the input of one machine.
type Pads = [2]Pad

// State is Game's state.
type State struct {
	Tick    int32
	Mix     uint64
	Cooling [4]int8
	Shots   []Shot
}

// Shot is Game's effect. It is also kept in the state, which so says what truly happened.
type Shot struct{ Player int }

// ID implements [rollback.Game].
func (Game) ID() (string, uint16) { return "party", 1 }

// Start implements [rollback.Game].
func (Game) Start([]byte) (State, error) { return State{}, nil }

// Over implements [rollback.Game].
func (g Game) Over(s *State) bool { return s.Tick >= g.Ticks }

// Step implements [rollback.Game].
func (g Game) Step(s *State, inputs [2]Pads) { g.StepWithEffects(s, inputs, func(any) {}) }

// StepWithEffects implements [rollback.Emitter]. Every bit of every pad changes the state for good.
func (Game) StepWithEffects(s *State, inputs [2]Pads, emit func(any)) {
	s.Tick++
	for player := range s.Cooling {
		pad := inputs[player/2][player%2]
		for _, bits := range [...]uint32{math.Float32bits(pad.X), math.Float32bits(pad.Y), uint32(pad.Trigger), uint32(pad.Buttons)} {
			s.Mix = s.Mix*0x9E3779B97F4A7C15 + uint64(bits)
		}
		if s.Cooling[player] = max(s.Cooling[player]-1, 0); pad.Fire && s.Cooling[player] == 0 {
			s.Cooling[player], s.Shots = 20, append(s.Shots, Shot{player})
			emit(Shot{player})
		}
	}
}

// Restless returns two players whose sticks never rest, and pass through -0 and NaN.
func Restless(seed uint64) func(*State) Pads {
	random := rand.New(rand.NewPCG(seed, 0))
	var pads Pads
	return func(*State) Pads {
		for i := range pads {
			odd := [...]float32{0, float32(math.Copysign(0, -1)), float32(math.NaN())}
			fire := pads[i].Fire != (random.IntN(8) == 0)
			pads[i] = Pad{X: random.Float32(), Y: odd[random.IntN(len(odd))], Trigger: -random.Int32(), Buttons: uint16(random.Uint32()), Fire: fire}
		}
		return pads
	}
}

// Audience takes a Game's effects, and holds them to what [rollback.Effect] promises.
type Audience struct {
	// Played counts those that Happened. Certain are those that were then certain, in order.
	Played, Undone int
	Certain        []Shot
	// Broken has those that were reported out of turn.
	Broken []rollback.Effect[any]

	last map[uint64]rollback.Status
}

// Take takes one frame's effects.
func (a *Audience) Take(effects []rollback.Effect[any]) {
	if a.last == nil {
		a.last = map[uint64]rollback.Status{}
	}
	for _, effect := range effects {
		last, known := a.last[effect.ID]
		if isFirst := effect.Status == rollback.Happened; isFirst == known || known && last != rollback.Happened {
			a.Broken = append(a.Broken, effect)
		}
		a.last[effect.ID] = effect.Status
		switch effect.Status {
		case rollback.Happened:
			a.Played++
		case rollback.Undone:
			a.Undone++
		case rollback.Certain:
			a.Certain = append(a.Certain, effect.Value.(Shot))
		}
	}
}

// Saw reports whether just these shots stand, and nothing else is left open.
func (a *Audience) Saw(shots []Shot) bool {
	return len(a.Broken) == 0 && a.Played-a.Undone == len(shots) && slices.Equal(a.Certain, shots)
}
