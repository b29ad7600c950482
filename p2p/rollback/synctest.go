package rollback

import (
	"errors"
	"fmt"
	"reflect"
)

// SyncError says where a game first broke the contract of [Game].
type SyncError[S any] struct {
	// Tick is the first tick whose state came out wrong.
	Tick Tick
	// Cause says what was seen, and what usually lies behind it.
	Cause string
	// Want is the state of the straight run, and Got the one that differed.
	Want, Got S
}

func (e *SyncError[S]) Error() string { return fmt.Sprintf("tick %d: %s", e.Tick, e.Cause) }

// SyncTest checks, with no network, that a game can survive rollback and
// resync. On each of ticks ticks it saves and loads the state, then rolls back
// 1 to depth ticks, simulates again and compares. It stops early if the match
// ends, and returns the last hash. A breach is a [*SyncError].
//
// inputs is called once for each tick, in order.
func SyncTest[S any, I Input](game Game[S, I], setup []byte, ticks, depth int, inputs func(state *S) [2]I) (uint64, error) {
	if game == nil || inputs == nil || depth < 1 || depth > MaxRollbackLimit {
		return 0, fmt.Errorf("a sync test needs a game, inputs and a depth from 1 to %d", MaxRollbackLimit)
	}
	if err := checkFlat(reflect.TypeFor[S](), "state"); err != nil {
		return 0, err
	}
	state, err := game.Start(setup)
	if err != nil {
		return 0, fmt.Errorf("starting the game: %w", err)
	}
	test := syncTest[S, I]{game: game}
	for tick := Tick(0); ; tick++ {
		if err := errors.Join(test.reload(tick, &state), test.rollBack(tick, &state)); err != nil {
			return 0, err
		}
		if int(tick) >= ticks || game.Over(&state) {
			return game.Hash(&state), nil
		}
		past := pastTick[S, I]{state: state, inputs: inputs(&state)}
		test.past = append(test.past[max(len(test.past)+1-depth, 0):], past)
		game.Step(&state, past.inputs)
	}
}

type syncTest[S any, I Input] struct {
	game Game[S, I]
	past []pastTick[S, I] // oldest first
}

type pastTick[S any, I Input] struct {
	state  S
	inputs [2]I
}

func (t *syncTest[S, I]) reload(tick Tick, state *S) error {
	var loaded S
	cause := "the state changed when saved and loaded; Encode or Decode misses a field"
	if err := t.game.Decode(&loaded, t.game.Encode(nil, state)); err != nil {
		cause = "Decode refuses a state that Step made: " + err.Error()
	} else if reflect.DeepEqual(&loaded, state) {
		return nil
	}
	return &SyncError[S]{Tick: tick, Cause: cause, Want: *state, Got: loaded}
}

func (t *syncTest[S, I]) rollBack(tick Tick, state *S) error {
	want := t.game.Hash(state)
	for depth := 1; depth <= len(t.past); depth++ {
		since := t.past[len(t.past)-depth:]
		again := since[0].state
		for i := range since {
			t.game.Step(&again, since[i].inputs)
		}
		// The deep comparison is slow, and one depth is enough to see past a hash that misses a field.
		if t.game.Hash(&again) != want || depth == 1 && !reflect.DeepEqual(&again, state) {
			cause := fmt.Sprintf("rolling back %d and simulating again gave another state; Step depends on something outside the state", depth)
			return &SyncError[S]{Tick: tick, Cause: cause, Want: *state, Got: again}
		}
	}
	return nil
}
