package playhead

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// usualLag is how far behind the referee a spectator plays. Inputs come in
	// lumps of a quarter of a second, and two lost reports in a row are common on poor Wi-Fi.
	usualLag = 750 * time.Millisecond
	// maxLag bounds the states held ahead of the one shown.
	maxLag = 4 * usualLag
	// keptShown is more than a late turn plays at once, so that a program can see every tick.
	keptShown = time.Second
	// lagSpan is how long an error in the lag would take to be made up at the
	// pace that it starts with. It is long, so that the lumps do not show.
	lagSpan = 8333 * time.Millisecond
)

// Buffer is a spectator's jitter buffer for one match. It simulates inputs as they come,
// in lumps, and shows the states at an even pace, a little behind. The zero value has none.
type Buffer[S any, I rollback.Input] struct {
	rate   traits.Rate
	newest *Playhead[S, I] // at the last of states

	// states has the one shown first, and then those simulated ahead of it.
	states   []S
	tick     rollback.Tick // of the one shown
	previous []S           // those shown last, the oldest first, since any jump
	spare    []S           // older ones, whose memory serves again

	effects      rollback.EffectLog[any]
	effectsTaken rollback.Tick

	playing bool      // and not filling up
	shownAt time.Time // when the state shown was due
	nextAt  time.Time
}

// Jump drops every state, and goes on from head, which it takes over.
func (b *Buffer[S, I]) Jump(head *Playhead[S, I]) {
	b.rate, b.newest, head.Effects = traits.RateOf(head.game), head, &b.effects
	b.states, b.tick, b.previous = b.states[:0], head.Tick, nil
	b.hold(&head.State)
}

// Extend adds the states that inputs lead to, if they end on the running hash that is wanted, and reports whether they did.
func (b *Buffer[S, I]) Extend(inputs [][2]input.Packed, want rollback.Running) bool {
	held, ahead := len(b.states), b.newest.Clone()
	for _, packed := range inputs {
		pair, ok := input.UnpackPair[I](packed)
		if !ok || ahead.Over() {
			break
		}
		ahead.Step(pair)
		b.hold(&ahead.State)
	}
	if ahead.Running != want {
		b.states = b.states[:held]
		b.effects.Rewind(b.Newest() + 1)
		return false
	}
	b.newest = ahead
	return true
}

// hold adds a copy of state to those that are yet to be shown.
func (b *Buffer[S, I]) hold(state *S) {
	var slot S
	if last := len(b.spare) - 1; last >= 0 {
		slot, b.spare = b.spare[last], b.spare[:last]
	}
	b.states = append(b.states, slot)
	b.newest.copy(&b.states[len(b.states)-1], state)
}

// Play shows the ticks that are due, at a pace that holds the lag steady. With draining set
// no more are expected, so it neither waits to fill up nor slows down.
func (b *Buffer[S, I]) Play(turn *pace.Turn, draining bool) {
	if b.Lag() == 0 {
		b.playing = false
		return
	}
	usual := b.rate.Ticks(usualLag)
	draining = draining || b.newest.Over()
	starts := !b.playing && (b.Lag() >= usual || draining)
	wasPaused := b.playing && turn.Now.Sub(b.nextAt) > usualLag
	if starts || wasPaused {
		b.playing, b.nextAt = true, turn.Now
	}
	for b.playing && turn.Reached(b.nextAt) && b.Lag() > 0 {
		excess := b.Lag() - usual
		if draining {
			excess = max(excess, 0)
		}
		b.showNext(excess)
	}
}

// showNext moves on by a tick, which lasts less the more ticks the lag is over the usual.
func (b *Buffer[S, I]) showNext(excess int) {
	if b.previous = append(b.previous, b.states[0]); len(b.previous) > b.rate.Ticks(keptShown) {
		b.spare, b.previous = append(b.spare, b.previous[0]), b.previous[1:]
	}
	b.states, b.tick = b.states[1:], b.tick+1
	period := b.rate.Period()
	b.shownAt, b.nextAt = b.nextAt, b.nextAt.Add(period-period*time.Duration(excess)/time.Duration(b.rate.Ticks(lagSpan)))
}

// Tick returns that of the state shown.
func (b *Buffer[S, I]) Tick() rollback.Tick { return b.tick }

// Lag returns how many states are yet to be shown.
func (b *Buffer[S, I]) Lag() int { return max(len(b.states)-1, 0) }

// Newest returns the tick of the last state that has been simulated.
func (b *Buffer[S, I]) Newest() rollback.Tick { return b.tick + rollback.Tick(b.Lag()) }

// Full reports whether it should be given no more for now.
func (b *Buffer[S, I]) Full() bool { return b.Lag() > 0 && len(b.states) >= b.rate.Ticks(maxLag) }

// Started reports whether it has filled up once, and shown a tick.
func (b *Buffer[S, I]) Started() bool { return !b.shownAt.IsZero() }

// StateAt has the state shown and those of the second before, and is nil for any other tick.
func (b *Buffer[S, I]) StateAt(tick rollback.Tick) *S {
	switch ago := int(b.tick - tick); {
	case ago == 0 && len(b.states) > 0:
		return &b.states[0]
	case ago > 0 && ago <= len(b.previous):
		return &b.previous[len(b.previous)-ago]
	}
	return nil
}

// Fraction returns how much of the time to the next tick has passed at now.
func (b *Buffer[S, I]) Fraction(now time.Time) float64 {
	return pace.Fraction(b.shownAt, now, b.nextAt)
}

// Effects returns those of the ticks shown since it was last called.
func (b *Buffer[S, I]) Effects() []rollback.Effect[any] {
	// A jump may have gone back to ticks that were shown already.
	repeated := func(effect rollback.Effect[any]) bool { return effect.Tick <= b.effectsTaken }
	effects := slices.DeleteFunc(b.effects.Take(b.tick, b.tick), repeated)
	b.effectsTaken = max(b.effectsTaken, b.tick)
	return effects
}
