package inspect

import (
	"cmp"
	"reflect"
	"slices"
)

// block is the memory that a slice, map or pointer leads to.
type block struct {
	start, end uintptr
	inUse      uintptr // without a slice's spare room
	weight     uintptr
	name       string
}

// Shared names a part of b whose memory is also part of a, or is empty. It
// passes over fields that are tagged `rollback:"shared"`.
func Shared[S any](a, b *S) string {
	taken := blocksOf(a)
	slices.SortFunc(taken, func(x, y block) int { return cmp.Compare(x.start, y.start) })
	// reach[i] is where the memory of the first i blocks ends.
	reach := make([]uintptr, len(taken)+1)
	for i, t := range taken {
		reach[i+1] = max(reach[i], t.end)
	}
	for _, candidate := range blocksOf(b) {
		before, _ := slices.BinarySearchFunc(taken, candidate.end, func(t block, end uintptr) int { return cmp.Compare(t.start, end) })
		if reach[before] > candidate.start {
			return candidate.name
		}
	}
	return ""
}

// Aliased names two parts of state that share memory, other than two pointers to one thing. A copy
// that is made part by part would part them. Like Shared, it passes over fields that are tagged.
func Aliased[S any](state *S) (first, second string, found bool) {
	w := walk(state)
	blocks := slices.DeleteFunc(append(w.blocks, w.again...), func(b block) bool { return b.inUse == 0 })
	slices.SortStableFunc(blocks, func(x, y block) int { return cmp.Compare(x.start, y.start) })
	for i := 1; i < len(blocks); i++ {
		if before := blocks[i-1]; blocks[i].start < before.start+before.inUse {
			return before.name, blocks[i].name, true
		}
	}
	return "", "", false
}

// Largest names the part of state that holds the most memory of its own.
func Largest[S any](state *S) string {
	return slices.MaxFunc(blocksOf(state), func(a, b block) int { return cmp.Compare(a.weight, b.weight) }).name
}

// blocksOf lists the state itself, and all that it leads to.
func blocksOf[S any](state *S) []block { return walk(state).blocks }

func walk[S any](state *S) *walker {
	w := &walker{state: reflect.ValueOf(state).Pointer(), entered: map[reference]bool{}, blocks: []block{{name: path{}.String()}}}
	w.walk(nil, reflect.ValueOf(state))
	return w
}

type walker struct {
	entered map[reference]bool
	blocks  []block
	state   uintptr
	again   []block // slices and maps that were met once more, and pointers back to the state
}

func (w *walker) walk(at path, v reflect.Value) {
	if !v.IsValid() || plain(v.Type()) || !w.enter(at, v) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		w.walk(at, v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Tag.Get("rollback") != "shared" {
				w.walk(append(at, step{field: field.Name}), value)
			}
		}
	case reflect.Array, reflect.Slice:
		if !plain(v.Type().Elem()) {
			for i := range v.Len() {
				w.walk(append(at, step{index: i}), v.Index(i))
			}
		}
	case reflect.Map:
		if !plain(v.Type().Elem()) {
			for _, key := range sortKeys(v.MapKeys()) {
				w.walk(append(at, step{key: key}), v.MapIndex(key))
			}
		}
	}
}

// enter notes the memory that v leads to, and reports false if it has done so before.
func (w *walker) enter(at path, v reflect.Value) bool {
	to, ok := referenceOf(v)
	if !ok {
		return true
	}
	size, isNew := sizeBehind(v), !w.entered[to]
	w.entered[to] = true
	found := block{start: to.to, end: to.to + size, inUse: size, name: at.String(), weight: weightBehind(v)}
	if v.Kind() == reflect.Slice {
		found.inUse = found.weight
	}
	switch {
	case size == 0:
	case isNew:
		w.blocks = append(w.blocks, found)
	case v.Kind() != reflect.Pointer || to.to == w.state:
		w.again = append(w.again, found)
	}
	return isNew
}

// sizeBehind counts a slice's spare room too, since an append writes there. A
// map is known by its address alone.
func sizeBehind(v reflect.Value) uintptr {
	switch v.Kind() {
	case reflect.Slice:
		return uintptr(v.Cap()) * v.Type().Elem().Size()
	case reflect.Map:
		return 1
	}
	return v.Type().Elem().Size()
}

// weightBehind is roughly how much of an encoding v's own contents take.
func weightBehind(v reflect.Value) uintptr {
	switch t := v.Type(); v.Kind() {
	case reflect.Slice:
		return uintptr(v.Len()) * t.Elem().Size()
	case reflect.Map:
		return uintptr(v.Len()) * (t.Key().Size() + t.Elem().Size())
	default:
		return t.Elem().Size()
	}
}
