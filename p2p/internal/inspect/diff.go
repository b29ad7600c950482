package inspect

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unsafe"
)

// Difference is a part of a state that has two values.
type Difference struct{ Name, A, B string }

// Diff returns the first limit parts in which a and b differ, in the order of
// their declaration. An empty slice or map equals a nil one.
func Diff[S any](a, b *S, limit int) []Difference {
	d := differ{limit: limit, entered: map[[2]reference]bool{}}
	d.compare(nil, reflect.ValueOf(a), reflect.ValueOf(b))
	return d.found
}

type differ struct {
	limit   int
	found   []Difference
	entered map[[2]reference]bool
}

func (d *differ) full() bool { return len(d.found) >= d.limit }

// compare takes the zero Value for a part that one side lacks.
func (d *differ) compare(at path, a, b reflect.Value) {
	if d.full() || sameBytes(a, b) || !d.enter(a, b) {
		return
	}
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		d.add(at, a, b)
		return
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		d.compareTargets(at, a, b)
	case reflect.Struct:
		for i := range a.NumField() {
			if name := a.Type().Field(i).Name; name != "_" {
				d.compare(append(at, step{field: name}), a.Field(i), b.Field(i))
			}
		}
	case reflect.Array, reflect.Slice:
		for i := 0; i < max(a.Len(), b.Len()) && !d.full(); i++ {
			d.compare(append(at, step{index: i}), element(a, i), element(b, i))
		}
	case reflect.Map:
		for _, key := range keysOfEither(a, b) {
			d.compare(append(at, step{key: key}), a.MapIndex(key), b.MapIndex(key))
		}
	default:
		if !sameLeaf(a, b) {
			d.add(at, a, b)
		}
	}
}

func (d *differ) compareTargets(at path, a, b reflect.Value) {
	switch {
	case a.IsNil() != b.IsNil():
		d.add(at, a, b)
	case !a.IsNil():
		d.compare(at, a.Elem(), b.Elem())
	}
}

// enter reports false for a pair of references that has been compared already.
func (d *differ) enter(a, b reflect.Value) bool {
	toA, okA := referenceOf(a)
	toB, okB := referenceOf(b)
	if !okA || !okB {
		return true
	}
	pair := [2]reference{toA, toB}
	seen := d.entered[pair]
	d.entered[pair] = true
	return !seen
}

func (d *differ) add(at path, a, b reflect.Value) {
	found := Difference{Name: at.String(), A: describe(a), B: describe(b)}
	if found.A == found.B {
		// A String method, or a type, hides the difference.
		found.A, found.B = literal(a), literal(b)
	}
	d.found = append(d.found, found)
}

// sameBytes is a short cut that makes a megabyte of equal cells as quick as memory.
func sameBytes(a, b reflect.Value) bool {
	x, y := memoryOf(a), memoryOf(b)
	return x != nil && y != nil && a.Type() == b.Type() && bytes.Equal(x, y)
}

// memoryOf returns a slice's elements or another value's own bytes, or nil if they are out of reach.
func memoryOf(v reflect.Value) []byte {
	switch {
	case v.Kind() == reflect.Slice && v.Type().Elem().Size() == 0:
		return nil
	case v.Kind() == reflect.Slice:
		return unsafe.Slice((*byte)(v.UnsafePointer()), uintptr(v.Len())*v.Type().Elem().Size())
	case v.CanAddr():
		return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
	}
	return nil
}

func element(list reflect.Value, i int) reflect.Value {
	if i >= list.Len() {
		return reflect.Value{}
	}
	return list.Index(i)
}

func keysOfEither(a, b reflect.Value) []reflect.Value {
	keys := a.MapKeys()
	for _, key := range b.MapKeys() {
		if !a.MapIndex(key).IsValid() {
			keys = append(keys, key)
		}
	}
	return sortKeys(keys)
}

// sameLeaf compares floats by their bits, as a hash of them would.
func sameLeaf(a, b reflect.Value) bool {
	switch {
	case a.CanFloat():
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	case a.Kind() == reflect.Func:
		return a.Pointer() == b.Pointer()
	}
	return a.Equal(b)
}

// describe gives a value as its own String method does, if it has one.
func describe(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Invalid:
		return "absent"
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		return "a " + v.Elem().Type().String()
	}
	if !plain(v.Type()) || v.Type().Size() > maxDescribed {
		return "a " + v.Type().String()
	}
	return printable(fmt.Sprintf("%+v", v))
}

// maxDescribed is the most bytes in a value that is spelled out, so that it fits a line or two.
const maxDescribed = 64

func literal(v reflect.Value) string {
	if !v.IsValid() || !plain(v.Type()) {
		return describe(v)
	}
	return printable(fmt.Sprintf("%v(%#v)", v.Type(), v))
}
