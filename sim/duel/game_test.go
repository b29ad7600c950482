package duel_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

var game duel.Game

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want %q", err, part)
	}
}

// busy returns a state with something of everything in it.
func busy(t testing.TB) duel.State {
	m := fight(t, withPickups)
	m.land(m.shoot(12))
	m.shoot(east)
	m.hold(4, duel.Dash, duel.Backtrack|duel.Fire)
	return m.State
}

// numbers lists every number in a value, and fails on a type that is not the same size everywhere.
func numbers(t *testing.T, v reflect.Value) (all []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			all = append(all, numbers(t, field)...)
		}
	case reflect.Array:
		for i := range v.Len() {
			all = append(all, numbers(t, v.Index(i))...)
		}
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		all = append(all, v)
	default:
		t.Fatalf("the state holds a %v; use a sized integer, or arrays and structs of them", v.Type())
	}
	return all
}

// set gives a number the low bits of value.
func set(number reflect.Value, value int64) {
	switch {
	case number.CanInt():
		number.SetInt(value)
	case number.CanUint():
		number.SetUint(uint64(value))
	default:
		number.SetBool(value%2 != 0)
	}
}

func TestEveryFieldIsEncodedHashedAndNamed(t *testing.T) {
	var s duel.State
	all, zeros := numbers(t, reflect.ValueOf(&s).Elem()), s.Fields()
	hashes := map[uint64]bool{s.Hash(): true}
	for _, number := range all {
		set(number, 1)
		hashes[s.Hash()] = true
	}
	want(t, "different hashes", len(hashes), len(all)+1)
	portable, err := binary.Append(nil, binary.LittleEndian, s)
	if err != nil || !bytes.Equal(game.Encode(nil, &s), portable) {
		t.Fatalf("the state's memory is not its encoding: reorder or widen its fields to leave no padding (%v)", err)
	}
	names := map[string]bool{}
	for i, field := range s.Fields() {
		names[field.Name] = field != zeros[i]
	}
	want(t, "different names", len(names), len(all))
	for _, name := range []string{"rules.hp", "players[1].last.catch", "bullets[15].status", "maze.rows[3]", "trails[1][59].x", "pickup.power"} {
		want(t, name+" shows its value", names[name], true)
	}
}

// wantSurvives plays on from a state that was accepted, which must stay acceptable.
func wantSurvives(t *testing.T, s duel.State, ticks int) {
	t.Helper()
	player := duelbot.NewRandom(uint64(s.Tick))
	for range ticks {
		duel.Step(&s, [2]duel.Input{player.Input(nil, 0), player.Input(nil, 1)})
	}
	if err := game.Decode(&s, game.Encode(nil, &s)); err != nil {
		t.Errorf("a state that was accepted led to one that is not: %v", err)
	}
}

func TestAnExtremeInAnyFieldIsRefusedOrSurvived(t *testing.T) {
	sound := busy(t)
	s, names := sound, sound.Fields()
	for i, number := range numbers(t, reflect.ValueOf(&s).Elem()) {
		// The later trails and mazes are checked as the first are.
		if name := names[i].Name; name == "trails[0][1].x" {
			break
		}
		for _, extreme := range []int64{0, -1, math.MaxInt32, math.MinInt32} {
			s = sound
			set(number, extreme)
			var decoded duel.State
			if s != sound && game.Decode(&decoded, game.Encode(nil, &s)) == nil {
				t.Run(names[i].Name, func(t *testing.T) { wantSurvives(t, decoded, 300) })
			}
		}
	}
}

func TestAHostileStateIsRefusedByName(t *testing.T) {
	for part, spoil := range map[string]func(*duel.State){
		"rules: bullet_speed is 25":        func(s *duel.State) { s.Rules.BulletSpeed = 25 * fixed.One },
		"mazes[8]: line 1, column 1":       func(s *duel.State) { s.Mazes[8].Rows[0]-- },
		"maze: it is not what is left":     func(s *duel.State) { s.Maze.Rows[0]-- },
		"clock is 0":                       func(s *duel.State) { s.Clock = 0 },
		"players[0]: it is inside a wall":  func(s *duel.State) { s.Players[0].Pos = s.Centre(maze.Cell{X: 3, Y: 6}) },
		"players[0]: timer is 0":           func(s *duel.State) { s.Players[0].Timer = 0 },
		"players[1]: action is":            func(s *duel.State) { s.Players[1].HP = 0 },
		"players[1]: weapon is shield":     func(s *duel.State) { s.Players[1].Weapon = duel.Shield },
		"trails[1]: pos.x is 99":           func(s *duel.State) { s.Trails[1][59].X = 99 * fixed.One },
		"bullets[1]: owner is 7":           func(s *duel.State) { s.Bullets[1].Owner = 7 },
		"bullets[1]: vel.x is 30":          func(s *duel.State) { s.Bullets[1].Vel.X = 30 * fixed.One },
		"bullets[15]: status is unused":    func(s *duel.State) { s.Bullets[15].Born = 1 },
		"pickup: power is 4; it must be f": func(s *duel.State) { s.Pickup.Power = 4 },
	} {
		sound := busy(t)
		hostile, kept := sound, sound
		spoil(&hostile)
		wantError(t, game.Decode(&kept, game.Encode(nil, &hostile)), part)
		want(t, "the state is left as it was", kept == sound, true)
	}
	wantError(t, game.Decode(new(duel.State), make([]byte, classic.StateSize)), "it has 584 bytes")
}

func TestABadWishOrSetUpIsRefusedByName(t *testing.T) {
	_, err := game.Open(duel.Wish{}, 1)
	wantError(t, err, "bad wish for a duel: rules: speed is 0")
	_, err = game.Open(duel.Wish{Rules: duel.DefaultRules(), Maze: &maze.Layout{}}, 1)
	wantError(t, err, "mazes[0]: the maze is 0x0")
	setup, err := game.Deal(nil, 1)
	must(t, err)
	_, err = game.Start(setup[1:])
	wantError(t, err, "bad set-up for a duel: it has")
	setup[len(setup)-1] = 1
	_, err = game.Start(setup)
	wantError(t, err, "only a wall can be breakable")
}

func TestMazesComeFromTheWishOrTheArenasOrTheSeed(t *testing.T) {
	arenas := duel.Game{Arenas: []maze.Layout{maze.GenerateLayout(1), maze.GenerateLayout(2)}}
	open := func(g duel.Game, wish duel.Wish, seed uint64) []maze.Layout {
		wish.Rules = duel.DefaultRules()
		s, err := g.Open(wish, seed)
		must(t, err)
		return s.Mazes[:2]
	}
	want(t, "arenas in turn", open(arenas, duel.Wish{}, 4), arenas.Arenas)
	want(t, "a wished seed", open(arenas, duel.Wish{Seed: new(uint64(9))}, 4), open(game, duel.Wish{}, 9))
	want(t, "a wished maze", open(game, duel.Wish{Maze: &arenas.Arenas[1]}, 4), []maze.Layout{arenas.Arenas[1], arenas.Arenas[1]})
}

// FuzzDecode patches a sound state, since random bytes would never get past its length.
func FuzzDecode(f *testing.F) {
	sound := busy(f)
	f.Add(uint16(8), []byte{1}, uint16(140), []byte{0, 1})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte, alsoAt uint16, also []byte) {
		data := game.Encode(nil, &sound)
		copy(data[int(at)%len(data):], patch)
		copy(data[int(alsoAt)%len(data):], also)
		var s duel.State
		if game.Decode(&s, data) == nil {
			wantSurvives(t, s, 600)
		}
	})
}
