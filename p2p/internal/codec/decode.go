package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"unsafe"
)

// maxGrowth bounds the values that decoding makes for each byte, apart from a map's own table. An honest encoding needs
// at most 24, for the one byte of a nil slice, and as much again for a map's copy of it.
const maxGrowth = 64

var errMalformed = errors.New("the data is not a state of this game")

// Decode overwrites the value at p. It accepts only what Append could have written.
func (c *Codec) Decode(p unsafe.Pointer, data []byte) error {
	if c.flat != nil {
		if len(data) != c.flat.size || !c.flat.Read(p, 1, data) {
			return errMalformed
		}
		return nil
	}
	c.value(p).SetZero()
	d := decoder{data: data, allowance: maxGrowth * uint64(len(data))}
	if d.decodeWhole(c, p, 0); d.failed || len(d.data) > 0 {
		return errMalformed
	}
	return nil
}

// decoder reads into zero values. After a failure it reads only zeros.
type decoder struct {
	data      []byte
	failed    bool
	allowance uint64 // bytes that it may yet allocate
	seen      []target
}

// decodeWhole reads a value, and then what its pointers lead to. They lead to nothing outside it.
func (d *decoder) decodeWhole(c *Codec, p unsafe.Pointer, depth int) {
	outside := d.seen
	d.seen = nil
	d.decode(c, p, depth)
	for i := 0; i < len(d.seen) && !d.failed; i++ {
		d.decode(d.seen[i].Codec, d.seen[i].at, depth)
	}
	d.seen = outside
}

func (d *decoder) require(ok bool) bool {
	d.failed = d.failed || !ok
	return !d.failed
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.data)
	shortest := size == 1 || size > 1 && d.data[size-1] != 0
	if !d.require(shortest && n < 1<<30) {
		return 0
	}
	d.data = d.data[size:]
	return int(n)
}

func (d *decoder) take(size int) (taken []byte) {
	if d.require(size <= len(d.data)) {
		taken, d.data = d.data[:size], d.data[size:]
	}
	return taken
}

// affords reports whether count values of this size may be allocated.
func (d *decoder) affords(count int, size uintptr) bool {
	cost := uint64(count) * uint64(max(size, 1))
	if d.require(cost <= d.allowance) {
		d.allowance -= cost
	}
	return !d.failed
}

func (d *decoder) decode(c *Codec, p unsafe.Pointer, depth int) {
	switch kind := c.t.Kind(); {
	case c.flat != nil:
		d.decodeEach(c, p, 1, depth)
	case !d.require(depth <= maxDepth):
	case kind == reflect.String:
		*(*string)(p) = string(d.take(d.number()))
	case kind == reflect.Struct:
		d.decodeFields(c, p, depth)
	case kind == reflect.Array:
		d.decodeEach(c.elem, p, c.t.Len(), depth)
	case kind == reflect.Slice:
		d.decodeSlice(c, c.value(p), depth+1)
	case kind == reflect.Map:
		d.decodeMap(c, c.value(p), depth+1)
	default:
		*(*unsafe.Pointer)(p) = d.decodePointer(c.elem)
	}
}

func (d *decoder) decodeSlice(c *Codec, slice reflect.Value, depth int) {
	if count := d.number(); count > 0 && d.affords(count, c.elem.t.Size()) {
		slice.Set(reflect.MakeSlice(c.t, count, count))
		d.decodeEach(c.elem, slice.UnsafePointer(), count, depth)
	}
}

func (d *decoder) decodeFields(c *Codec, p unsafe.Pointer, depth int) {
	for _, f := range c.fields {
		if f.shared {
			d.decodeWhole(f.Codec, unsafe.Add(p, f.offset), depth+1)
		} else {
			d.decode(f.Codec, unsafe.Add(p, f.offset), depth)
		}
	}
}

func (d *decoder) decodeEach(c *Codec, first unsafe.Pointer, count, depth int) {
	if c.flat != nil {
		data := d.take(count * c.flat.size)
		d.require(!d.failed && c.flat.Read(first, count, data))
		return
	}
	for i := 0; i < count && !d.failed; i++ {
		d.decode(c, c.element(first, i), depth)
	}
}

func (d *decoder) decodeMap(c *Codec, m reflect.Value, depth int) {
	count := d.number() - 1
	if count < 0 || !d.affords(count, c.key.t.Size()+c.elem.t.Size()) {
		return
	}
	m.Set(reflect.MakeMap(c.t))
	var last []byte
	for i := 0; i < count && !d.failed; i++ {
		key, value, before := reflect.New(c.key.t), reflect.New(c.elem.t), d.data
		d.decode(c.key, key.UnsafePointer(), 0)
		encoded := before[:len(before)-len(d.data)]
		d.require(i == 0 || bytes.Compare(last, encoded) < 0)
		last = encoded
		d.decode(c.elem, value.UnsafePointer(), depth)
		m.SetMapIndex(key.Elem(), value.Elem())
	}
}

// decodePointer returns a place for a new c, which is filled later, or one that it has returned before.
func (d *decoder) decodePointer(c *Codec) unsafe.Pointer {
	switch n := d.number(); {
	case n == 1 && d.affords(1, c.t.Size()):
		at := reflect.New(c.t).UnsafePointer()
		if hasIdentity := c.t.Size() > 0; hasIdentity {
			d.seen = append(d.seen, target{at, c})
		}
		return at
	case n > 1 && d.require(n-2 < len(d.seen) && d.seen[n-2].Codec == c):
		return d.seen[n-2].at
	}
	return nil
}
