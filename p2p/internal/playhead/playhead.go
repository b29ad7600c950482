// Package playhead plays confirmed inputs straight through. A referee, a spectator,
// a replay and a rejoin all follow a match with it. It must never predict.
package playhead

import (
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Playhead is a place in a match, which only moves forward.
type Playhead[S any, I rollback.Input] struct {
	// State is the state at Tick, and Running the hash of the history that led to it.
	State   S
	Tick    rollback.Tick
	Running rollback.Running
	// Effects, unless nil, is given those of each step. A clone shares it.
	Effects *rollback.EffectLog[any]

	game rollback.Game[S, I]
	copy traits.Copy[S]
}

// New returns a playhead that stands at snapshot. The error is Game.Decode's.
func New[S any, I rollback.Input](game rollback.Game[S, I], snapshot rollback.Snapshot) (*Playhead[S, I], error) {
	// Decode may keep parts of the snapshot, so only a copy is safe to step.
	var decoded S
	if err := game.Decode(&decoded, snapshot.State); err != nil {
		return nil, err
	}
	p := Opening(game, &decoded)
	p.Tick, p.Running = snapshot.Tick, snapshot.Running
	return p, nil
}

// Opening returns a playhead that stands at a copy of state, at tick 0.
func Opening[S any, I rollback.Input](game rollback.Game[S, I], state *S) *Playhead[S, I] {
	p := &Playhead[S, I]{game: game, copy: traits.CopyOf[S](game)}
	p.moveTo(0, state, 0)
	return p
}

// Over reports whether the match has ended.
func (p *Playhead[S, I]) Over() bool { return p.game.Over(&p.State) }

// Step plays one tick, and returns the new state's hash. The match must not be over.
func (p *Playhead[S, I]) Step(inputs [2]I) uint64 {
	p.step(inputs)
	hash := p.game.Hash(&p.State)
	p.Tick++
	p.Running = p.Running.Next(hash, input.Hash(inputs))
	return hash
}

func (p *Playhead[S, I]) step(inputs [2]I) {
	if p.Effects != nil {
		if emitter, ok := p.game.(rollback.Emitter[S, I]); ok {
			p.Effects.Rewind(p.Tick + 1)
			emitter.StepWithEffects(&p.State, inputs, func(effect any) { p.Effects.Add(p.Tick+1, effect) })
			return
		}
	}
	p.game.Step(&p.State, inputs)
}

// Snapshot returns where the playhead stands, in a form that can travel.
func (p *Playhead[S, I]) Snapshot() rollback.Snapshot {
	return rollback.Snapshot{Tick: p.Tick, Running: p.Running, State: p.game.Encode(nil, &p.State)}
}

// Clone returns a playhead that goes on from the same place by itself.
func (p *Playhead[S, I]) Clone() *Playhead[S, I] {
	clone := &Playhead[S, I]{Effects: p.Effects, game: p.game, copy: p.copy}
	clone.moveTo(p.Tick, &p.State, p.Running)
	return clone
}

// moveTo puts the playhead at a copy of state.
func (p *Playhead[S, I]) moveTo(tick rollback.Tick, state *S, running rollback.Running) {
	p.copy(&p.State, state)
	p.Tick, p.Running = tick, running
}

// Simulate plays from a snapshot to tick, or to the end of the match if that comes first. It
// reports false if the snapshot cannot be read or is later than tick, or if an input is missing.
func Simulate[S any, I rollback.Input](game rollback.Game[S, I], from rollback.Snapshot, tick rollback.Tick, inputsAt func(rollback.Tick) ([2]I, bool)) (rollback.Snapshot, bool) {
	head, err := New(game, from)
	if err != nil || from.Tick > tick {
		return rollback.Snapshot{}, false
	}
	for head.Tick < tick && !head.Over() {
		inputs, ok := inputsAt(head.Tick)
		if !ok {
			return rollback.Snapshot{}, false
		}
		head.Step(inputs)
	}
	return head.Snapshot(), true
}
