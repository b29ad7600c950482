package rollback

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/backtrack-game/backtrack/p2p/internal/inspect"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// SyncError says where a game first broke the contract of [Game].
type SyncError[S any] struct {
	// Tick is the first tick whose state came out wrong.
	Tick Tick
	// Cause says what was seen, and what usually lies behind it.
	Cause string
	// Field is the first part of the state that shows it, such as
	// Units[3].Pos.X. It is empty if the two states look alike.
	Field string
	// Want is the state of the straight run, and Got the one that differed.
	Want, Got S
}

func (e *SyncError[S]) Error() string {
	if e.Field == "" {
		return fmt.Sprintf("tick %d: %s", e.Tick, e.Cause)
	}
	return fmt.Sprintf("tick %d: %s (see %s)", e.Tick, e.Cause, e.Field)
}

// SyncTest checks, with no network, that a game can survive rollback and
// resync. On each of ticks ticks it copies, saves and loads the state, then
// rolls back 1 to depth ticks, simulates again and compares. It stops early if
// the match ends, and returns the last hash. A breach is a [*SyncError].
//
// It also fails an encoding that outgrows its limit, a CopyState that shares
// memory, effects that differ when a tick is played again, and a Hash that stays
// the same all through a run in which the state does not.
//
// inputs is called once for each tick, in order.
func SyncTest[S any, I Input](game Game[S, I], setup []byte, ticks, depth int, inputs func(state *S) [2]I) (uint64, error) {
	if game == nil || inputs == nil || depth < 1 || depth > MaxRollbackLimit {
		return 0, fmt.Errorf("a sync test needs a game, inputs and a depth from 1 to %d", MaxRollbackLimit)
	}
	if err := traits.Check[S, I](game); err != nil {
		return 0, err
	}
	state, err := game.Start(setup)
	if err != nil {
		return 0, fmt.Errorf("starting the game: %w", err)
	}
	t := syncTest[S, I]{game: game, copy: traits.CopyOf[S](game), state: state, past: make([]pastTick[S, I], depth)}
	t.copy(&t.opening, &t.state)
	t.openingBytes, t.openingHash = game.Encode(nil, &t.state), game.Hash(&t.state)
	for {
		if breach := t.check(); breach != nil {
			return 0, breach
		}
		if int(t.tick) >= ticks || game.Over(&t.state) {
			break
		}
		t.step(inputs(&t.state))
	}
	if t.blindHash != nil && !t.hashMoved {
		return 0, t.blindHash
	}
	return t.hash, nil
}

type syncTest[S any, I Input] struct {
	game Game[S, I]
	copy traits.Copy[S]

	// The straight run.
	tick    Tick
	state   S
	hash    uint64
	encoded []byte
	past    []pastTick[S, I] // a ring, by tick
	// scratch is copied into again and again, as a session's states are.
	scratch S
	loaded  [2]*S // by Decode, at the tick before and at this one

	opening      S
	openingBytes []byte
	openingHash  uint64
	hashMoved    bool
	blindHash    *SyncError[S] // the first change of state; a breach unless the hash ever moves
}

type pastTick[S any, I Input] struct {
	state  S
	inputs [2]I
}

func (t *syncTest[S, I]) pastAt(tick Tick) *pastTick[S, I] { return &t.past[int(tick)%len(t.past)] }

func (t *syncTest[S, I]) step(inputs [2]I) {
	past := t.pastAt(t.tick)
	t.copy(&past.state, &t.state)
	past.inputs = inputs
	t.game.Step(&t.state, inputs)
	t.tick++
}

// check returns the first breach that shows at this tick, or nil.
func (t *syncTest[S, I]) check() *SyncError[S] {
	t.hash, t.encoded = t.game.Hash(&t.state), t.game.Encode(t.encoded[:0], &t.state)
	t.watchHash()
	for _, check := range []func() *SyncError[S]{t.checkAliases, t.checkCopy, t.checkSize, t.checkReload, t.checkRollbacks, t.checkLoadedStep, t.checkEffects} {
		if breach := check(); breach != nil {
			return breach
		}
	}
	return nil
}

func (t *syncTest[S, I]) watchHash() {
	t.hashMoved = t.hashMoved || t.hash != t.openingHash
	if !t.hashMoved && t.blindHash == nil && !bytes.Equal(t.encoded, t.openingBytes) {
		t.blindHash = t.breach("the state changed, but Hash never did in the whole run, so no desync would be noticed", &t.opening)
	}
}

func (t *syncTest[S, I]) checkAliases() *SyncError[S] {
	if !traits.Automatic(t.game) || !traits.Copies[S](t.game) {
		return nil
	}
	first, second, found := inspect.Aliased(&t.state)
	if !found {
		return nil
	}
	cause := fmt.Sprintf("%s and %s share memory, and would not in a copy; use an index, or if it never changes, tag the field `rollback:\"shared\"`", first, second)
	return &SyncError[S]{Tick: t.tick, Cause: cause, Field: second, Want: t.state, Got: t.state}
}

func (t *syncTest[S, I]) checkCopy() *SyncError[S] {
	if !traits.Copies[S](t.game) {
		return nil
	}
	t.copy(&t.scratch, &t.state)
	if field := inspect.Shared(&t.state, &t.scratch); field != "" {
		breach := t.breach("a copy shares memory with its original; CopyState must copy what slices, maps and pointers lead to", &t.scratch)
		breach.Field = field
		return breach
	}
	if !alike(&t.state, &t.scratch) {
		return t.breach("a copy differs from its original; CopyState misses a field, or leaves some of what dst held", &t.scratch)
	}
	return nil
}

func (t *syncTest[S, I]) checkSize() *SyncError[S] {
	err := traits.CheckSize(t.game, len(t.encoded))
	if err == nil {
		return nil
	}
	breach := t.breach(err.Error(), &t.state)
	breach.Field = inspect.Largest(&t.state)
	return breach
}

func (t *syncTest[S, I]) checkReload() *SyncError[S] {
	var loaded S
	if err := t.game.Decode(&loaded, bytes.Clone(t.encoded)); err != nil {
		breach := t.breach("Decode refuses a state that Step made: "+err.Error(), &loaded)
		breach.Field = ""
		return breach
	}
	if !alike(&t.state, &loaded) {
		return t.breach("the state changed when saved and loaded; Encode or Decode misses a field", &loaded)
	}
	t.loaded[0], t.loaded[1] = t.loaded[1], &loaded
	return nil
}

// checkLoadedStep plays the last tick from the state that was loaded before it, as a repair would.
func (t *syncTest[S, I]) checkLoadedStep() *SyncError[S] {
	if t.tick == 0 {
		return nil
	}
	t.copy(&t.scratch, t.loaded[0])
	if t.game.Step(&t.scratch, t.pastAt(t.tick-1).inputs); t.game.Hash(&t.scratch) != t.hash {
		return t.breach("a state that was saved and loaded plays on differently; Step must not ask where a pointer leads, or whether a slice is nil", &t.scratch)
	}
	return nil
}

func (t *syncTest[S, I]) checkRollbacks() *SyncError[S] {
	again := &t.scratch
	for depth := Tick(1); depth <= min(t.tick, Tick(len(t.past))); depth++ {
		t.copy(again, &t.pastAt(t.tick-depth).state)
		for tick := t.tick - depth; tick < t.tick; tick++ {
			t.game.Step(again, t.pastAt(tick).inputs)
		}
		// The deep comparison is slow, and one depth is enough to see past a hash that misses a field.
		unhashedChange := depth == 1 && !alike(&t.state, again)
		if unhashedChange || t.game.Hash(again) != t.hash {
			return t.breach(fmt.Sprintf("rolling back %d and simulating again gave another state; Step depends on something outside the state", depth), again)
		}
	}
	return nil
}

// checkEffects plays the last tick twice more, as a rollback would.
func (t *syncTest[S, I]) checkEffects() *SyncError[S] {
	emitter, ok := t.game.(Emitter[S, I])
	if !ok || t.tick == 0 {
		return nil
	}
	var log EffectLog[any]
	var news []Effect[any]
	for range 2 {
		last := t.pastAt(t.tick - 1)
		t.copy(&t.scratch, &last.state)
		log.Rewind(t.tick)
		emitter.StepWithEffects(&t.scratch, last.inputs, func(effect any) { log.Add(t.tick, effect) })
		news = log.Take(t.tick, t.tick-1)
	}
	switch {
	case !alike(&t.state, &t.scratch):
		return t.breach("StepWithEffects gave another state than Step; have one call the other", &t.scratch)
	case len(news) > 0:
		return t.breach(fmt.Sprintf("the effect %+v differs when its tick is played again, so it would be reported twice", news[0].Value), &t.scratch)
	}
	return nil
}

// breach describes how got differs from the straight run.
func (t *syncTest[S, I]) breach(cause string, got *S) *SyncError[S] {
	breach := &SyncError[S]{Tick: t.tick, Cause: cause}
	t.copy(&breach.Want, &t.state)
	breach.Got = *got
	if found := inspect.Diff(&t.state, got, 1); len(found) > 0 {
		breach.Field = found[0].Name
	}
	return breach
}

// alike takes 0 for -0, as == does, and an empty slice for a nil one, as a game's own code does.
func alike[S any](a, b *S) bool {
	return len(inspect.Diff(a, b, 1)) == 0 || reflect.DeepEqual(a, b)
}
