package rollback_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func steady(*toy.State) [2]toy.Input { return [2]toy.Input{1, 2} }

// forgetful leaves Transient out of its saves.
type forgetful struct{ toy.Game }

func (g forgetful) Encode(dst []byte, s *toy.State) []byte {
	saved := *s
	saved.Transient = 0
	return g.Game.Encode(dst, &saved)
}

func at(tick int32, bug func(*toy.State)) toy.Game {
	return toy.Game{Bug: func(s *toy.State) {
		if s.Tick == tick {
			bug(s)
		}
	}}
}

func TestTheToyPassesTheSyncTest(t *testing.T) {
	if _, err := rollback.SyncTest(toy.Game{}, nil, 600, 8, steady); err != nil {
		t.Error(err)
	}
}

func TestSyncTestCatchesPlantedBugsAtTheRightTick(t *testing.T) {
	var global, visits uint64
	for name, c := range map[string]struct {
		game  rollback.Game[toy.State, toy.Input]
		tick  rollback.Tick
		cause string
	}{
		"a field left out of a save": {forgetful{at(37, func(s *toy.State) { s.Transient = 1 })}, 37, "misses a field"},
		"a hidden global":            {at(52, func(s *toy.State) { global++; s.Mix += global }), 52, "outside the state"},
		"a value corrupted once": {at(80, func(s *toy.State) {
			if visits++; visits == 1 {
				s.Mix ^= 1 << 40
			}
		}), 80, "gave another state"},
	} {
		_, err := rollback.SyncTest(c.game, nil, 100, 8, steady)
		breach, ok := errors.AsType[*rollback.SyncError[toy.State]](err)
		if !ok || breach.Tick != c.tick || !strings.Contains(breach.Cause, c.cause) || breach.Want == breach.Got {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// careless is a large toy with some of its methods replaced.
type careless struct {
	toy.Large
	copyState func(dst, src *toy.Estate)
	blind     bool
}

func (g careless) CopyState(dst, src *toy.Estate) {
	g.Large.CopyState(dst, src)
	if g.copyState != nil {
		g.copyState(dst, src)
	}
}

func (g careless) Hash(s *toy.Estate) uint64 {
	if g.blind {
		return 7
	}
	return g.Large.Hash(s)
}

func TestSyncTestNamesTheMistakeAndItsField(t *testing.T) {
	sound := toy.Large{Size: 500, Rate: 30}
	growing := sound
	growing.Bug = func(s *toy.Estate) {
		if s.Tick == 70 {
			s.Land = append(s.Land, make([]byte, 100)...)
		}
	}
	steady := func(*toy.Estate) [2]toy.Input { return [2]toy.Input{1, 2} }
	if _, err := rollback.SyncTest(careless{Large: sound}, nil, 100, 8, steady); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		game         careless
		tick         rollback.Tick
		cause, field string
	}{
		{careless{Large: sound, blind: true}, 1, "Hash never did", "State.Tick"},
		{careless{Large: growing}, 70, "takes 648 bytes and its limit is 558", "Land"},
		{careless{Large: sound, copyState: func(dst, src *toy.Estate) { dst.Trail = src.Trail }}, 1, "shares memory", "Trail"},
		{careless{Large: sound, copyState: func(dst, _ *toy.Estate) { dst.Mix = 0 }}, 1, "CopyState misses a field", "State.Mix"},
	} {
		_, err := rollback.SyncTest(c.game, nil, 100, 8, steady)
		breach, ok := errors.AsType[*rollback.SyncError[toy.Estate]](err)
		if !ok || breach.Tick != c.tick || breach.Field != c.field || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q in %s at tick %d: %v", c.cause, c.field, c.tick, err)
		}
	}
}

func TestAGameThatAsksTooMuchIsRefusedByName(t *testing.T) {
	type uncopied struct {
		rollback.Game[toy.Estate, toy.Input]
	}
	for want, game := range map[string]rollback.Game[toy.Estate, toy.Input]{
		"TicksPerSecond is 19":    toy.Large{Size: 1, Rate: 19},
		"TicksPerSecond is 145":   toy.Large{Size: 1, Rate: 145},
		"MaxEncodedState is 8388": toy.Large{Size: 8 << 20, Rate: 60},
		"state.Land is a slice":   uncopied{toy.Large{}},
	} {
		_, err := rollback.NewSession(rollback.Config[toy.Estate, toy.Input]{Game: game, Input: toy.RandomOnEstate(1)}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q: %v", want, err)
		}
	}
}

func TestSyncTestRefusesMisuse(t *testing.T) {
	if _, err := rollback.SyncTest(toy.Game{}, nil, 10, 0, steady); err == nil {
		t.Error("a depth of 0 was accepted")
	}
	if _, err := rollback.SyncTest(toy.Game{}, []byte{1}, 10, 8, steady); err == nil {
		t.Error("a bad set-up was accepted")
	}
}

// Run a sync test in your own tests, before any network is involved.
func ExampleSyncTest() {
	calls := uint64(0)
	game := toy.Game{Bug: func(s *toy.State) {
		if s.Tick == 30 {
			calls++ // outside the state, so a rollback does not undo it
			s.Mix += calls
		}
	}}
	_, err := rollback.SyncTest(game, nil, 600, 8, func(*toy.State) [2]toy.Input { return [2]toy.Input{1, 2} })
	fmt.Println(err)
	// Output: tick 30: rolling back 1 and simulating again gave another state; Step depends on something outside the state (see Mix)
}
