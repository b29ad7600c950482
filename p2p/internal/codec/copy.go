package codec

import (
	"reflect"
	"unsafe"
)

// Detach gives the value at p its own copy of all that it leads to, except under a shared
// field. Pointers that led to one thing still do.
//
// It never writes into memory that p led to, which may be a table that the game only reads.
func (c *Codec) Detach(p unsafe.Pointer) {
	var k copier
	k.detach(c, p, 0)
	for len(k.fresh) > 0 {
		next := k.fresh[0]
		k.fresh = k.fresh[1:]
		k.detach(next.Codec, next.at, 0)
	}
}

type copier struct {
	copies map[target]unsafe.Pointer
	fresh  []target // those copies, each of which must be detached in its turn
}

func (k *copier) detach(c *Codec, p unsafe.Pointer, depth int) {
	switch kind := c.t.Kind(); {
	case !c.refers:
	case depth > endless:
		panic(c.tooDeep())
	case kind == reflect.Struct:
		for _, f := range c.fields {
			if !f.shared {
				k.detach(f.Codec, unsafe.Add(p, f.offset), depth)
			}
		}
	case kind == reflect.Array:
		k.detachEach(c.elem, p, c.t.Len(), depth)
	case c.value(p).IsNil():
	case kind == reflect.Slice:
		slice := c.value(p)
		own := reflect.MakeSlice(c.t, slice.Len(), slice.Len())
		reflect.Copy(own, slice)
		slice.Set(own)
		k.detachEach(c.elem, own.UnsafePointer(), own.Len(), depth+1)
	case kind == reflect.Map:
		c.value(p).Set(k.copyMap(c, c.value(p), depth+1))
	default:
		pointer := (*unsafe.Pointer)(p)
		*pointer = k.copyTarget(target{*pointer, c.elem})
	}
}

func (k *copier) detachEach(c *Codec, first unsafe.Pointer, count, depth int) {
	for i := 0; i < count && c.refers; i++ {
		k.detach(c, c.element(first, i), depth)
	}
}

func (k *copier) copyMap(c *Codec, m reflect.Value, depth int) reflect.Value {
	own := reflect.MakeMapWithSize(c.t, m.Len())
	key, value := reflect.New(c.key.t).Elem(), reflect.New(c.elem.t).Elem()
	for each := m.MapRange(); each.Next(); {
		key.SetIterKey(each)
		value.SetIterValue(each)
		k.detach(c.elem, value.Addr().UnsafePointer(), depth)
		own.SetMapIndex(key, value)
	}
	return own
}

func (k *copier) copyTarget(from target) unsafe.Pointer {
	if own, again := k.copies[from]; again {
		return own
	}
	if k.copies == nil {
		k.copies = map[target]unsafe.Pointer{}
	}
	own := reflect.New(from.t)
	k.copies[from] = own.UnsafePointer()
	own.Elem().Set(from.value(from.at))
	k.fresh = append(k.fresh, target{own.UnsafePointer(), from.Codec})
	return own.UnsafePointer()
}
