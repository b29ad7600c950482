package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// target is what a pointer points to. A struct and its first field have one address, but two types.
type target struct {
	at unsafe.Pointer
	*Codec
}

// value returns what is at p as a reflect.Value, which can be set even if it is an unexported field.
func (c *Codec) value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(c.t, p).Elem() }

// element returns the place of the ith value of this type, counting from first.
func (c *Codec) element(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*c.t.Size())
}

// tooDeep is for a value of the game's own making, whose methods cannot return an error.
func (c *Codec) tooDeep() string {
	return fmt.Sprintf("a %s in the state is nested more than %d deep, or holds itself", c.t, endless)
}

// Append appends the value at p.
func (c *Codec) Append(dst []byte, p unsafe.Pointer) []byte {
	if c.flat != nil {
		return c.flat.Append(dst, p, 1)
	}
	return c.appendAt(dst, p, 0)
}

// encodings are buffers for Hash, which many matches may call at once.
var encodings = sync.Pool{New: func() any { return new([]byte) }}

// Hash digests the encoding of the value at p.
func (c *Codec) Hash(p unsafe.Pointer) uint64 {
	buffer := encodings.Get().(*[]byte)
	*buffer = c.Append((*buffer)[:0], p)
	hash := xxh3.Hash(*buffer)
	encodings.Put(buffer)
	return hash
}

func (c *Codec) appendAt(dst []byte, p unsafe.Pointer, depth int) []byte {
	e := encoder{data: dst}
	e.encode(c, p, depth)
	for len(e.waiting) > 0 {
		next := e.waiting[0]
		e.waiting = e.waiting[1:]
		e.encode(next.Codec, next.at, depth)
	}
	return e.data
}

type encoder struct {
	data    []byte
	waiting []target
	seen    map[target]int // in the order in which they were met
}

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) encode(c *Codec, p unsafe.Pointer, depth int) {
	switch kind := c.t.Kind(); {
	case c.flat != nil:
		e.data = c.flat.Append(e.data, p, 1)
	case depth > endless:
		panic(c.tooDeep())
	case kind == reflect.String:
		e.number(len(*(*string)(p)))
		e.data = append(e.data, *(*string)(p)...)
	case kind == reflect.Struct:
		e.encodeFields(c, p, depth)
	case kind == reflect.Array:
		e.encodeEach(c.elem, p, c.t.Len(), depth)
	case kind == reflect.Slice:
		slice := c.value(p)
		e.number(slice.Len())
		e.encodeEach(c.elem, slice.UnsafePointer(), slice.Len(), depth+1)
	case c.value(p).IsNil():
		e.number(0)
	case kind == reflect.Map:
		e.encodeMap(c, c.value(p), depth+1)
	default:
		e.encodeTarget(target{*(*unsafe.Pointer)(p), c.elem})
	}
}

func (e *encoder) encodeFields(c *Codec, p unsafe.Pointer, depth int) {
	for _, f := range c.fields {
		if !f.shared {
			e.encode(f.Codec, unsafe.Add(p, f.offset), depth)
			continue
		}
		// Who else points to shared data depends on whether a machine has loaded a snapshot, so it must not show.
		e.data = f.appendAt(e.data, unsafe.Add(p, f.offset), depth+1)
	}
}

func (e *encoder) encodeEach(c *Codec, first unsafe.Pointer, count, depth int) {
	if c.flat != nil {
		e.data = c.flat.Append(e.data, first, count)
		return
	}
	for i := range count {
		e.encode(c, c.element(first, i), depth)
	}
}

func (e *encoder) encodeMap(c *Codec, m reflect.Value, depth int) {
	type entry struct {
		key   []byte
		value unsafe.Pointer
	}
	entries := make([]entry, m.Len())
	key, values := reflect.New(c.key.t), reflect.MakeSlice(reflect.SliceOf(c.elem.t), m.Len(), m.Len())
	var keys []byte
	for i, each := 0, m.MapRange(); each.Next(); i++ {
		key.Elem().SetIterKey(each)
		values.Index(i).SetIterValue(each)
		start := len(keys)
		keys = c.key.Append(keys, key.UnsafePointer())
		entries[i] = entry{keys[start:], values.Index(i).Addr().UnsafePointer()}
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	e.number(len(entries) + 1)
	for _, entry := range entries {
		e.data = append(e.data, entry.key...)
		e.encode(c.elem, entry.value, depth)
	}
}

func (e *encoder) encodeTarget(to target) {
	if n, again := e.seen[to]; again {
		e.number(n + 2)
		return
	}
	if e.seen == nil {
		e.seen = map[target]int{}
	}
	if hasIdentity := to.t.Size() > 0; hasIdentity {
		e.seen[to], e.waiting = len(e.seen), append(e.waiting, to)
	}
	e.number(1)
}
