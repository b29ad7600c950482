package rollback

import (
	"reflect"
	"slices"
)

// Emitter is a [Game] with effects: sounds, sparks and whatever else happens once, and is not
// part of the state. Step cannot play them itself, since a rollback simulates a tick many times.
type Emitter[S any, I Input] interface {
	// StepWithEffects is Step, and also calls emit with each thing that happens. An effect is
	// any value that does not point into the state. Have Step call it, with an emit that does nothing.
	//
	// A rollback may move an effect by up to 8 ticks, and leave it the same effect if its value
	// is equal and it is not now in the future. So leave out of the value whatever a rollback would nudge, such as an exact position.
	StepWithEffects(state *S, inputs [2]I, emit func(effect any))
}

// Effect is news of something that a game emitted. Each is first reported as
// [Happened], and later, with the same ID, as either [Undone] or [Certain].
type Effect[E any] struct {
	Status Status
	Value  E
	// Tick is that of the first state in which it has happened.
	Tick Tick
	// ID counts a match's effects from 1.
	ID uint64
}

// Status is what is known of an [Effect].
type Status uint8

const (
	// Happened is the time to play it, though it may rest on a prediction.
	Happened Status = iota
	// Undone says that a rollback or a repair found that it did not happen.
	Undone
	// Certain says that nothing can undo it. Wait for this to award an achievement.
	Certain
)

const (
	// maxShift is how far a rollback may move an effect. A late press usually moves what follows by less.
	maxShift = 8
	// maxEffects bounds those that are yet to be certain and taken, and then the older half goes.
	// It is 45 a tick through the longest wait for a repair, at the fastest rate.
	maxEffects = 1 << 16
)

// EffectLog reports each effect once, however often its tick is simulated. Sessions, spectators
// and replays each have one. It is exported for a program that finds its effects by comparing
// states instead. The zero value is ready to use.
type EffectLog[E any] struct {
	// Same reports whether two values can be one effect. Nil means [reflect.DeepEqual].
	Same func(a, b E) bool

	// believed are those of the latest simulation of each tick, in order. One has an ID once it is reported.
	believed []Effect[E]
	// doubted were reported, and their ticks have been simulated again since.
	doubted []Effect[E]
	news    []Effect[E]
	lastID  uint64
}

// Rewind says that tick, and all after it, are about to be simulated again.
func (l *EffectLog[E]) Rewind(tick Tick) {
	kept := len(l.believed)
	for kept > 0 && l.believed[kept-1].Tick >= tick {
		kept--
	}
	for _, effect := range l.believed[kept:] {
		if effect.ID != 0 {
			l.doubted = append(l.doubted, effect)
		}
	}
	l.believed = l.believed[:kept]
}

// Add notes that value happened at tick, which is no earlier than the last one's.
func (l *EffectLog[E]) Add(tick Tick, value E) {
	if len(l.believed) == maxEffects {
		l.believed = slices.Delete(l.believed, 0, maxEffects/2)
	}
	l.believed = append(l.believed, Effect[E]{Value: value, Tick: tick})
}

// Take returns what is new of the effects up to shown, given that those up to certain can
// no longer change. The result is valid until the next call.
func (l *EffectLog[E]) Take(shown, certain Tick) []Effect[E] {
	// Those that stayed put are recognised before any that moved.
	for _, shift := range [...]Tick{0, maxShift} {
		l.doubted = slices.DeleteFunc(l.doubted, func(old Effect[E]) bool { return l.recognise(old, shift) })
	}
	l.news = l.news[:0]
	for _, effect := range l.doubted {
		l.tell(effect, Undone)
	}
	l.doubted = l.doubted[:0]

	settled := 0
	for i := 0; i < len(l.believed) && l.believed[i].Tick <= shown; i++ {
		effect := &l.believed[i]
		if effect.ID == 0 {
			l.lastID++
			effect.ID = l.lastID
			l.tell(*effect, Happened)
		}
		if effect.Tick <= certain {
			l.tell(*effect, Certain)
			settled++
		}
	}
	l.believed = slices.Delete(l.believed, 0, settled)
	return l.news
}

// recognise gives old's ID to an effect that is the same and has not been reported, if there is one.
func (l *EffectLog[E]) recognise(old Effect[E], shift Tick) bool {
	for i := range l.believed {
		effect := &l.believed[i]
		near := max(effect.Tick-old.Tick, old.Tick-effect.Tick) <= shift
		if effect.ID == 0 && near && l.same(effect.Value, old.Value) {
			effect.ID = old.ID
			return true
		}
	}
	return false
}

func (l *EffectLog[E]) same(a, b E) bool {
	if l.Same == nil {
		return reflect.DeepEqual(a, b)
	}
	return l.Same(a, b)
}

func (l *EffectLog[E]) tell(effect Effect[E], status Status) {
	effect.Status = status
	l.news = append(l.news, effect)
}

// Find returns an effect that has Happened as it is now believed, until it is Undone or Certain.
func (l *EffectLog[E]) Find(id uint64) (Effect[E], bool) {
	i := slices.IndexFunc(l.believed, func(effect Effect[E]) bool { return effect.ID == id })
	if i < 0 {
		return Effect[E]{}, false
	}
	return l.believed[i], true
}

// stepper steps a session's game, and logs its effects if it has any.
type stepper[S any, I Input] struct {
	game    Game[S, I]
	emitter Emitter[S, I]
	emit    func(effect any)
	log     EffectLog[any]

	tick Tick // that is being simulated
	// The effects up to settled are never simulated again. They are from before a
	// rejoin, or have been rechecked in place of the hash of a peer who has gone.
	settled Tick
}

func (s *stepper[S, I]) open(game Game[S, I]) {
	s.game = game
	s.emitter, _ = game.(Emitter[S, I])
	s.emit = func(effect any) { s.log.Add(s.tick, effect) }
}

// step takes state on to tick.
func (s *stepper[S, I]) step(tick Tick, state *S, inputs [2]I) {
	if s.emitter == nil || tick <= s.settled {
		s.game.Step(state, inputs)
		return
	}
	s.tick = tick
	s.log.Rewind(tick)
	s.emitter.StepWithEffects(state, inputs, s.emit)
}

// Effects returns what is new of an [Emitter]'s effects, and is valid until the next call. One is
// Certain when the players' hashes have agreed past it, since until then a repair could undo it.
// Up to 65,536 wait for that.
func (s *Session[S, I]) Effects() []Effect[any] {
	return s.effects.log.Take(s.tick, max(s.base.tick, s.effects.settled))
}

// reviseEffects replaces those up to a repair's tick, which came of a state that may have been wrong.
func (s *Session[S, I]) reviseEffects(until Tick) {
	if s.effects.emitter == nil {
		return
	}
	base := s.ownBase()
	state := s.copy.Clone(&base.state)
	s.effects.log.Rewind(max(base.tick, s.effects.settled) + 1)
	for tick := base.tick; tick < until && !s.cfg.Game.Over(state); tick++ {
		s.effects.step(tick+1, state, s.inputs(tick))
	}
}
