package rollback_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// plain is a game whose rules are a func, and whose codec is Auto's.
type plain[S any] struct {
	rollback.Auto[S]
	step func(*S)
}

func (plain[S]) ID() (string, uint16)              { return "plain", 1 }
func (plain[S]) Start([]byte) (state S, err error) { return state, nil }
func (plain[S]) Over(*S) bool                      { return false }
func (g plain[S]) Step(s *S, _ [2]uint8)           { g.step(s) }

func syncTest[S any](game rollback.Game[S, uint8]) error {
	_, err := rollback.SyncTest(game, nil, 40, 3, func(*S) (none [2]uint8) { return none })
	return err
}

type unit struct {
	hp     int
	name   string
	target *unit
}

type spot struct{ X, Y int8 }

type world struct {
	tick   int
	Units  []*unit
	Leader *unit
	Grid   [][]byte
	Marks  map[spot][]string
	Seen   map[string]struct{}
	None   []int
	Level  *[3]int `rollback:"shared"`
}

var level = [3]int{1, 2, 3}

// grow gives a world some of everything, cycles included.
func grow(w *world) {
	if w.tick++; w.tick == 1 {
		w.Marks, w.Seen, w.Level = map[spot][]string{}, map[string]struct{}{}, &level
	}
	newest := &unit{name: fmt.Sprint("unit ", w.tick)}
	w.Units = append(w.Units, newest)
	newest.target, w.Leader = w.Units[w.tick/2], w.Units[w.tick/3]
	w.Leader.target.hp--
	w.Grid = append(w.Grid, []byte{byte(w.tick)})
	at := spot{int8(w.tick % 5), -1}
	w.Marks[at], w.Seen[newest.name] = append(w.Marks[at], newest.name), struct{}{}
}

func grown(ticks int) *world {
	w := new(world)
	for range ticks {
		grow(w)
	}
	return w
}

func TestAutoCarriesSlicesMapsAndPointers(t *testing.T) {
	game := plain[world]{step: grow}
	if err := syncTest[world](game); err != nil {
		t.Error(err)
	}
	var loaded, copied world
	game.CopyState(&copied, grown(9))
	err := game.Decode(&loaded, game.Encode(nil, grown(9)))
	for _, w := range []*world{&loaded, &copied} {
		if err != nil || !reflect.DeepEqual(w, grown(9)) || w.Leader != w.Units[3] {
			t.Errorf("%+v: %v", w, err)
		}
	}
	if copied.Level != &level {
		t.Error("what is shared was copied")
	}
}

// make wasm runs this on another platform too.
func TestAutoHashesAlikeEverywhere(t *testing.T) {
	if deep, flat := (rollback.Auto[world]{}).Hash(grown(30)), (rollback.Auto[arena]{}).Hash(busyArena()); deep != 0x9d34ccea8154230d || flat != 0xf0fe1b6e0d66ab3f {
		t.Errorf("%#x and %#x", deep, flat)
	}
}

func TestAutoSeesEveryByteOfAnEncodingChange(t *testing.T) {
	var auto rollback.Auto[world]
	encoded := auto.Encode(nil, grown(6))
	for i := range encoded {
		altered, loaded := slices.Clone(encoded), new(world)
		altered[i] ^= 1
		if err := auto.Decode(loaded, altered); err == nil && !bytes.Equal(auto.Encode(nil, loaded), altered) {
			t.Errorf("a change to byte %d was read as something else", i)
		}
		if auto.Decode(loaded, encoded[:i]) == nil {
			t.Errorf("the first %d bytes were read", i)
		}
	}
}

type checked struct{ Turn uint8 }

func (c *checked) Validate() error {
	if c.Turn > 1 {
		return errors.New("no such player")
	}
	return nil
}

func TestAutoLetsTheStateRefuseWhatWasDecoded(t *testing.T) {
	var auto rollback.Auto[checked]
	if good, bad := auto.Decode(new(checked), []byte{1}), auto.Decode(new(checked), []byte{2}); good != nil || bad == nil {
		t.Error(good, bad)
	}
}

type (
	misplaced struct{ plain[int] }
	misshapen int
)

func (misplaced) Validate(*int) error { return nil }
func (misshapen) Validate() bool      { return true }

func TestAutoNamesWhatItCannotCarry(t *testing.T) {
	type aliased struct {
		Units  []spot
		Target *spot
		Twin   []spot
		self   *aliased
	}
	withUnits := func(then func(*aliased)) plain[aliased] {
		return plain[aliased]{step: func(s *aliased) { s.Units = make([]spot, 3); then(s) }}
	}
	for want, err := range map[string]error{
		"state.Things[] is an interface": syncTest(plain[struct{ Things []fmt.Stringer }]{}),
		"state.onHit is a func":          syncTest(plain[struct{ onHit func() }]{}),
		"state.Dice.src is an interface": syncTest(plain[struct{ Dice *rand.Rand }]{}),
		"state[].Done is a chan":         syncTest(plain[map[int]struct{ Done chan int }]{}),
		"state.Began is a time.Time":     syncTest(plain[struct{ Began time.Time }]{}),
		"the keys of state.HP hold":      syncTest(plain[struct{ HP map[*unit]int }]{}),
		"Units and Target share memory":  syncTest(withUnits(func(s *aliased) { s.Target = &s.Units[1] })),
		"Units and Twin share memory":    syncTest(withUnits(func(s *aliased) { s.Twin = s.Units })),
		"the game's method Validate is":  syncTest(misplaced{}),
		"the state's method Validate is": syncTest(plain[misshapen]{}),
		"state and self share memory":    syncTest(withUnits(func(s *aliased) { s.self = s })),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAutoTakesAChainOfAnyLengthAndAnEmptySliceForNil(t *testing.T) {
	var auto rollback.Auto[world]
	var chain, loaded, copied world
	for range 200_000 {
		chain.Leader = &unit{target: chain.Leader}
	}
	err := auto.Decode(&loaded, auto.Encode(nil, &chain))
	auto.CopyState(&copied, &loaded)
	if copied.None = []int{}; err != nil || auto.Hash(&copied) != auto.Hash(&chain) {
		t.Errorf("it came out otherwise: %v", err)
	}
}

func TestTheSyncTestPlaysOnFromALoadedState(t *testing.T) {
	type armed struct {
		Level *[3]int `rollback:"shared"`
		Same  int
	}
	byIdentity := plain[armed]{step: func(s *armed) {
		if s.Level == &level {
			s.Same++
		}
		s.Level = &level
	}}
	if err := syncTest(byIdentity); err == nil || !strings.Contains(err.Error(), "saved and loaded plays on differently") {
		t.Error(err)
	}
}

type tree struct{ Branches []tree }

func TestAutoBoundsWhatItDecodes(t *testing.T) {
	for name, data := range map[string][]byte{
		"a long list":        binary.AppendUvarint(nil, 1<<29),
		"lists within lists": bytes.Repeat(binary.AppendUvarint(nil, 8000), 4000),
		"a deep nest":        append(bytes.Repeat([]byte{1}, 20_000), 0),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := rollback.Auto[tree]{}.Decode(new(tree), data)
		runtime.ReadMemStats(&after)
		if took := after.TotalAlloc - before.TotalAlloc; err == nil || took > 64*uint64(len(data))+1<<20 {
			t.Errorf("%s took %d bytes: %v", name, took, err)
		}
	}
}

func FuzzAutoDecode(f *testing.F) {
	var auto rollback.Auto[world]
	f.Add(auto.Encode(nil, grown(4)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var loaded, copied world
		if auto.Decode(&loaded, data) != nil {
			return
		}
		if auto.CopyState(&copied, &loaded); !bytes.Equal(auto.Encode(nil, &copied), data) {
			t.Errorf("%+v is written otherwise than it was read", copied)
		}
	})
}

// arena is a typical flat state, with padding and bools, of 2.5 KB.
type arena struct {
	Tick   int
	Bodies [100]struct {
		X, Y, DX, DY int32
		HP           int16
		Alive        bool
	}
	Walls [512]byte
}

func busyArena() *arena {
	a := &arena{Tick: -7}
	for i := range a.Bodies {
		b := &a.Bodies[i]
		b.X, b.DY, b.HP, b.Alive, a.Walls[i] = int32(i), -int32(i), 3, i%2 == 0, byte(i)
	}
	return a
}

func TestAutoAllocatesNothingForAFlatState(t *testing.T) {
	var auto rollback.Auto[arena]
	state, other, encoded := busyArena(), new(arena), []byte(nil)
	if n := testing.AllocsPerRun(100, func() {
		encoded = auto.Encode(encoded[:0], state)
		auto.CopyState(other, state)
		if auto.Decode(other, encoded) != nil || auto.Hash(other) == 0 {
			t.Fatal("it is lost")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAFlatStateKeepsItsLongHistoryWithAuto(t *testing.T) {
	if traits.Costly[arena](plain[arena]{}) || !traits.Costly[world](plain[world]{}) {
		t.Error("Auto's CopyState is taken at its word")
	}
}

type stateCodec[S any] interface {
	Hash(*S) uint64
	Encode([]byte, *S) []byte
	Decode(*S, []byte) error
	CopyState(dst, src *S)
}

// byHand is what a careful author would write for an arena.
type byHand struct{ buffer []byte }

func (byHand) CopyState(dst, src *arena) { *dst = *src }

func (h *byHand) Hash(a *arena) uint64 {
	h.buffer = h.Encode(h.buffer[:0], a)
	return xxh3.Hash(h.buffer)
}

func (byHand) Encode(dst []byte, a *arena) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint64(dst, uint64(a.Tick))
	for i := range a.Bodies {
		b := &a.Bodies[i]
		dst = le.AppendUint32(le.AppendUint32(dst, uint32(b.X)), uint32(b.Y))
		dst = le.AppendUint32(le.AppendUint32(dst, uint32(b.DX)), uint32(b.DY))
		if dst = append(le.AppendUint16(dst, uint16(b.HP)), 0); b.Alive {
			dst[len(dst)-1] = 1
		}
	}
	return append(dst, a.Walls[:]...)
}

func (byHand) Decode(a *arena, data []byte) error {
	const bodySize = 19
	le := binary.LittleEndian
	if len(data) != 8+len(a.Bodies)*bodySize+len(a.Walls) {
		return errors.New("another size")
	}
	a.Tick, data = int(le.Uint64(data)), data[8:]
	for i := range a.Bodies {
		b := &a.Bodies[i]
		b.X, b.Y, b.DX, b.DY = int32(le.Uint32(data)), int32(le.Uint32(data[4:])), int32(le.Uint32(data[8:])), int32(le.Uint32(data[12:]))
		b.HP, b.Alive, data = int16(le.Uint16(data[16:])), data[18] == 1, data[bodySize:]
	}
	copy(a.Walls[:], data)
	return nil
}

func benchmarkCodec[S any](b *testing.B, name string, codec stateCodec[S], state *S) {
	encoded, other := codec.Encode(nil, state), new(S)
	for _, op := range []struct {
		name string
		do   func()
	}{
		{"Hash", func() { codec.Hash(state) }},
		{"Encode", func() { encoded = codec.Encode(encoded[:0], state) }},
		{"Decode", func() { _ = codec.Decode(other, encoded) }},
		{"Copy", func() { codec.CopyState(other, state) }},
	} {
		b.Run(op.name+"/"+name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				op.do()
			}
		})
	}
}

func BenchmarkAuto(b *testing.B) {
	benchmarkCodec(b, "flat by hand", new(byHand), busyArena())
	benchmarkCodec(b, "flat", rollback.Auto[arena]{}, busyArena())
	type listed struct{ Bodies []spot }
	benchmarkCodec(b, "a slice of 1000", rollback.Auto[listed]{}, &listed{make([]spot, 1000)})
	benchmarkCodec(b, "100 units by pointer and map", rollback.Auto[world]{}, grown(100))
}
