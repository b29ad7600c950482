package playhead

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// longestFrame is the most time that one frame plays, which is a little more than
// at five frames a second. After a longer wait, play goes on from where it stood.
const longestFrame = 250 * time.Millisecond

// Paced is a playhead under an engine's loop, for a match with no network. It
// plays at the game's speed, and keeps what a program needs to draw it.
type Paced[S any, I rollback.Input] struct {
	head     *Playhead[S, I]
	first    rollback.Tick // where it last jumped to
	previous S
	effects  rollback.EffectLog[any]

	period    time.Duration
	now, next time.Time // of the last frame, and when the next tick is due
}

// Jump goes on from head, which it takes over. Effects that have not been taken are dropped.
func (p *Paced[S, I]) Jump(head *Playhead[S, I]) {
	p.effects.Rewind(0)
	p.head, p.first, p.period, head.Effects = head, head.Tick, traits.RateOf(head.game).Period(), &p.effects
}

// Frame calls tick for each that is due at now, until that reports that there are no more.
//
// A frame's first tick is played when it is due, and any more only when they are half a
// tick late. So frames that come at the game's own rate play one each, though they wobble.
func (p *Paced[S, I]) Frame(now time.Time, tick func() (played bool)) {
	if p.now = now; now.Sub(p.next) > longestFrame {
		p.next = now.Add(-p.period / 2)
	}
	for late := time.Duration(0); now.Sub(p.next) >= late && tick(); late = p.period / 2 {
		p.next = p.next.Add(p.period)
	}
}

// Step plays one tick, and returns the new state's hash. The match must not be over.
func (p *Paced[S, I]) Step(inputs [2]I) uint64 {
	p.head.copy(&p.previous, &p.head.State)
	return p.head.Step(inputs)
}

// Replace puts a copy of state in place of the newest.
func (p *Paced[S, I]) Replace(state *S) { p.head.copy(&p.head.State, state) }

// Over reports whether the match has ended.
func (p *Paced[S, I]) Over() bool { return p.head.Over() }

// Tick returns the tick of the newest state.
func (p *Paced[S, I]) Tick() rollback.Tick { return p.head.Tick }

// StateAt has the newest state and the one before, and is nil for any other tick.
func (p *Paced[S, I]) StateAt(tick rollback.Tick) *S {
	switch {
	case tick == p.head.Tick:
		return &p.head.State
	case tick == p.head.Tick-1 && tick >= p.first:
		return &p.previous
	}
	return nil
}

// Fraction returns how much of the time to the next tick had passed at the last frame, from 0 to 1.
func (p *Paced[S, I]) Fraction() float64 {
	return pace.Fraction(p.next.Add(-p.period), p.now, p.next)
}

// Effects returns those since it was last called. With nothing predicted, each is Certain at once.
func (p *Paced[S, I]) Effects() []rollback.Effect[any] {
	return p.effects.Take(p.head.Tick, p.head.Tick)
}
