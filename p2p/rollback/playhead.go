package rollback

import "github.com/backtrack-game/backtrack/p2p/internal/traits"

// Playhead plays confirmed inputs straight through, with no prediction. A
// referee, a spectator, a replay and a repair all follow a match with one.
type Playhead[S any, I Input] struct {
	// State is the state at Tick, and Running the hash of the history that led to it.
	State   S
	Tick    Tick
	Running Running

	game Game[S, I]
	copy traits.Copy[S]
}

func emptyPlayhead[S any, I Input](game Game[S, I]) Playhead[S, I] {
	return Playhead[S, I]{game: game, copy: traits.CopyOf[S](game)}
}

// NewPlayhead returns a playhead that stands at snapshot. The error is Game.Decode's.
func NewPlayhead[S any, I Input](game Game[S, I], snapshot Snapshot) (*Playhead[S, I], error) {
	// Decode may keep parts of the snapshot, so only a copy is safe to step.
	var decoded S
	if err := game.Decode(&decoded, snapshot.State); err != nil {
		return nil, err
	}
	p := emptyPlayhead(game)
	p.moveTo(snapshot.Tick, &decoded, snapshot.Running)
	return &p, nil
}

// Over reports whether the match has ended.
func (p *Playhead[S, I]) Over() bool { return p.game.Over(&p.State) }

// Step plays one tick, and returns the new state's hash. The match must not be over.
func (p *Playhead[S, I]) Step(inputs [2]I) uint64 {
	p.game.Step(&p.State, inputs)
	hash := p.game.Hash(&p.State)
	p.Tick++
	p.Running = p.Running.Next(hash, widen(inputs))
	return hash
}

// Snapshot returns where the playhead stands, in a form that can travel.
func (p *Playhead[S, I]) Snapshot() Snapshot {
	return Snapshot{Tick: p.Tick, Running: p.Running, State: p.game.Encode(nil, &p.State)}
}

// Clone returns a playhead that goes on from the same place by itself.
func (p *Playhead[S, I]) Clone() *Playhead[S, I] {
	clone := &Playhead[S, I]{game: p.game, copy: p.copy}
	clone.moveTo(p.Tick, &p.State, p.Running)
	return clone
}

// moveTo puts the playhead at a copy of state.
func (p *Playhead[S, I]) moveTo(tick Tick, state *S, running Running) {
	p.copy(&p.State, state)
	p.Tick, p.Running = tick, running
}

// playTo steps up to tick, or to the end of the match if that comes first.
func (p *Playhead[S, I]) playTo(tick Tick, inputs func(Tick) [2]I) {
	for p.Tick < tick && !p.Over() {
		p.Step(inputs(p.Tick))
	}
}
