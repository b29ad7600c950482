package modes_test

import (
	"bytes"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// rules is what each set of rules offers.
type rules[S, I any] interface {
	Deal(wish []byte, seed uint64) (setup []byte, err error)
	Start(setup []byte) (S, error)
	Step(s *S, inputs [2]I)
	Over(s *S) bool
	Hash(s *S) uint64
	Encode(dst []byte, s *S) []byte
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wantSameBytes plays one wish on both games, and compares all that could reach a wire or a file.
func wantSameBytes[S any, I classic.Input | duel.Input](t *testing.T, both modes.Game, alone rules[S, I], wish, ownWish []byte) {
	t.Helper()
	setup := must(both.Deal(wish, 7))
	if !bytes.Equal(setup, must(alone.Deal(ownWish, 7))) || max(len(wish), len(setup)) > modes.MaxState {
		t.Fatal("the set-ups differ, or are too large")
	}
	s, want := must(both.Start(setup)), must(alone.Start(setup))
	for player := duelbot.NewRandom(1); !alone.Over(&want); {
		a, b := I(player.Input(nil, 0)), I(player.Input(nil, 1))
		both.Step(&s, [2]modes.Input{modes.Input(a), modes.Input(b)})
		alone.Step(&want, [2]I{a, b})
		if both.Hash(&s) != alone.Hash(&want) || both.Over(&s) != alone.Over(&want) {
			t.Fatal("the matches part")
		}
	}
	encoded, decoded := both.Encode(nil, &s), must(both.Open(modes.Wish{}, 1))
	if err := both.Decode(&decoded, encoded); err != nil || decoded != s || !bytes.Equal(encoded, alone.Encode(nil, &want)) {
		t.Errorf("the encodings differ (%v)", err)
	}
}

func TestEachSetOfRulesKeepsItsOwnBytesAndHashes(t *testing.T) {
	ricochet, dueling := classic.Wish{Rules: classic.DefaultRules(classic.Ricochet)}, duel.Wish{Rules: duel.DefaultRules()}
	ricochet.Rules.TickLimit, dueling.Rules.TickLimit = 2000, 2000
	if !bytes.Equal(modes.Wish{Classic: &ricochet}.Encode(), ricochet.Encode()) {
		t.Error("a wish for rules 1 has changed")
	}
	arena := maze.GenerateLayout(3)
	both := modes.Game{Arenas: []maze.Layout{arena}}
	wantSameBytes(t, modes.Game{}, classic.Game{}, nil, nil)
	wantSameBytes(t, both, classic.Game{Arenas: []maze.Grid{arena.Grid}}, ricochet.Encode(), ricochet.Encode())
	wantSameBytes(t, both, duel.Game{Arenas: both.Arenas}, modes.Wish{Duel: &dueling}.Encode(), dueling.Encode())
}

func FuzzAnyBytes(f *testing.F) {
	var game modes.Game
	for _, wish := range []modes.Wish{{}, {Duel: &duel.Wish{Rules: duel.DefaultRules()}}} {
		s := must(game.Open(wish, 1))
		f.Add(wish.Encode())
		f.Add(must(game.Deal(wish.Encode(), 1)))
		f.Add(game.Encode(nil, &s))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if setup, err := game.Deal(data, 1); err == nil {
			must(game.Start(setup))
		}
		s, err := game.Start(data)
		if err != nil && game.Decode(&s, data) != nil {
			return
		}
		for player, ticks := duelbot.NewRandom(1), 0; ticks < 300; ticks++ {
			game.Step(&s, [2]modes.Input{modes.Input(player.Input(nil, 0)), modes.Input(player.Input(nil, 1))})
		}
		if err := game.Decode(&s, game.Encode(nil, &s)); err != nil {
			t.Fatalf("a state that was accepted led to one that is not: %v", err)
		}
	})
}

func TestAPlanIsReadBackFromItsWish(t *testing.T) {
	layout := maze.GenerateLayout(1)
	for _, plan := range []modes.Plan{
		{}, {Mode: modes.Classic}, {Mode: modes.Ricochet, FirstTo: 5, TickLimit: 60, Seed: new(uint64(4))},
		{Variant: duel.Shuffle}, {Variant: duel.Pinball, Handicap: -2},
		{Variant: duel.OneHit, NoPickups: true, FirstTo: 1, Maze: &layout, MazeName: "mine"},
	} {
		if got := plan.Wish().Plan(); got != plan {
			t.Errorf("%+v came back as %+v", plan, got)
		}
		encoded := plan.Wish().Encode()
		if decoded, err := modes.DecodeWish(encoded); err != nil || !bytes.Equal(decoded.Encode(), encoded) {
			t.Errorf("the wish for %+v came back as %+v, %v", plan, decoded, err)
		}
	}
}

func TestAMatchIsConcededAtAnyTickAndOnlyIfItsRulesAllow(t *testing.T) {
	var game modes.Game
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic} {
		s := must(game.Open(modes.Plan{Mode: mode, FirstTo: 1}.Wish(), 1))
		for ; !game.Over(&s); game.Step(&s, [2]modes.Input{}) {
			conceded := s
			game.Step(&conceded, [2]modes.Input{modes.Concede, 0})
			game.Step(&conceded, [2]modes.Input{0, modes.Concede})
			to, ok := conceded.Conceded()
			if !game.Over(&conceded) || ok && to != sim.Player2Won {
				t.Fatalf("%v: over is %v, and the winner %v", mode, game.Over(&conceded), to)
			}
			if tick := s.Duel.Tick + s.Classic.Tick; tick%100 == 0 && (!ok || game.Decode(&conceded, game.Encode(nil, &conceded)) != nil) {
				t.Fatalf("%v, tick %d: the state is not a sound one of a conceded match", mode, tick)
			}
		}
		if _, ok := s.Conceded(); ok {
			t.Errorf("%v was played out, and counts as conceded", mode)
		}
	}
	stored := modes.Plan{}.Wish()
	stored.Duel.Rules.Extras = 0
	s := must(game.Open(stored, 1))
	if game.Step(&s, [2]modes.Input{modes.Concede}); game.Over(&s) {
		t.Error("a duel with no extras was conceded")
	}
}

func TestAShuffleDealsEveryVariantAndKeepsTheOptions(t *testing.T) {
	dealt := map[duel.Variant]bool{}
	for seed := range uint64(20) {
		plan := modes.Plan{Variant: duel.Shuffle, Handicap: 1, NoPickups: true, Seed: new(uint64(1))}
		rules := must(modes.Game{}.Open(plan.Wish(), seed)).Duel.Rules
		dealt[duel.VariantOf(&rules)] = rules.Handicap == 1 && rules.PickupTicks == 0
	}
	for variant := range duel.Shuffle {
		if !dealt[variant] {
			t.Errorf("%v was not dealt, or lost the options", variant)
		}
	}
}
