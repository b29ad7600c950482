package inspect

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type mood int

func (m mood) String() string { return [...]string{"calm", "calm", "\x1b[2J"}[m] }

type point struct{ X, Y int }

type unit struct {
	Pos   point
	Mood  mood
	Cargo []byte
}

type world struct {
	Units  []unit
	Tags   map[string]*point
	Scores map[int]int
	Boss   *unit
	Shape  interface{ String() string }
	Speed  float64
	Level  []byte `rollback:"shared"`
	secret [2]string
	self   *world
}

var level = []byte("never changes")

func newWorld() *world {
	w := &world{
		Units:  []unit{{Cargo: []byte{1}}, {Pos: point{1, 2}}},
		Tags:   map[string]*point{"home": {3, 4}},
		Scores: map[int]int{10: 1, 9: 1},
		Boss:   &unit{},
		Speed:  math.NaN(),
		Level:  level,
	}
	w.self = w
	return w
}

func TestDiffNamesEachFieldByItsPath(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*world)
		want   []Difference
	}{
		"nothing":            {func(*world) {}, nil},
		"nil or empty":       {func(w *world) { w.Units[1].Cargo = []byte{} }, nil},
		"in a slice":         {func(w *world) { w.Units[1].Pos.X = 7 }, []Difference{{"Units[1].Pos.X", "1", "7"}}},
		"a longer slice":     {func(w *world) { w.Units[0].Cargo = []byte{1, 5} }, []Difference{{"Units[0].Cargo[1]", "absent", "5"}}},
		"a shorter slice":    {func(w *world) { w.Units = w.Units[:1] }, []Difference{{"Units[1]", "a inspect.unit", "absent"}}},
		"in a map":           {func(w *world) { w.Tags["home"].Y = 0 }, []Difference{{`Tags["home"].Y`, "4", "0"}}},
		"keys, in order":     {func(w *world) { w.Scores = map[int]int{10: 2, 11: 1} }, []Difference{{"Scores[9]", "1", "absent"}, {"Scores[10]", "1", "2"}, {"Scores[11]", "absent", "1"}}},
		"behind a pointer":   {func(w *world) { w.Boss.Pos.Y = -1 }, []Difference{{"Boss.Pos.Y", "0", "-1"}}},
		"a nil pointer":      {func(w *world) { w.Boss = nil }, []Difference{{"Boss", "a inspect.unit", "nil"}}},
		"an interface":       {func(w *world) { w.Shape = mood(0) }, []Difference{{"Shape", "nil", "a inspect.mood"}}},
		"a float":            {func(w *world) { w.Speed = 0.5 }, []Difference{{"Speed", "NaN", "0.5"}}},
		"unexported":         {func(w *world) { w.secret[1] = "a\n" }, []Difference{{"secret[1]", `""`, `"a\n"`}}},
		"hidden by a String": {func(w *world) { w.Boss.Mood = 1 }, []Difference{{"Boss.Mood", "inspect.mood(0)", "inspect.mood(1)"}}},
		"an unsafe String":   {func(w *world) { w.Boss.Mood = 2 }, []Difference{{"Boss.Mood", "calm", `"\x1b[2J"`}}},
	} {
		changed := newWorld()
		c.change(changed)
		if diff := cmp.Diff(c.want, Diff(newWorld(), changed, 10)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDiffStopsAtItsLimit(t *testing.T) {
	a, b := make([]int, 100), []int(nil)
	if found := Diff(&a, &b, 3); len(found) != 3 || found[2].Name != "[2]" {
		t.Error(found)
	}
}

func TestSharedNamesMemoryThatTwoStatesHaveInCommon(t *testing.T) {
	for want, share := range map[string]func(a, b *world){
		"":               func(_, _ *world) {},
		"Units":          func(a, b *world) { b.Units = a.Units[1:] },
		"Units[1].Cargo": func(a, b *world) { b.Units[1].Cargo = a.Units[0].Cargo[:0] },
		"Scores":         func(a, b *world) { b.Scores = a.Scores },
		`Tags["home"]`:   func(a, b *world) { b.Tags["home"] = a.Tags["home"] },
		"Boss":           func(a, b *world) { b.Boss = &a.Units[1] },
		"self":           func(a, b *world) { b.self = a },
	} {
		a, b := newWorld(), newWorld()
		share(a, b)
		if got := Shared(a, b); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLargestNamesWhereTheBytesAre(t *testing.T) {
	w := newWorld()
	w.Units[1].Cargo = make([]byte, 1000)
	if got := Largest(w); got != "Units[1].Cargo" {
		t.Error(got)
	}
}
