// Package codec encodes, decodes and copies plain Go values by their types, unexported fields
// included. Equal values have equal bytes on every platform. It must refuse by name any type that
// it cannot carry whole, and no data may make it panic or allocate out of proportion.
//
// The well-known codecs do not fit: they skip unexported fields, and part two pointers to one thing.
package codec

import (
	"fmt"
	"reflect"
	"time"
)

const (
	// maxDepth bounds how deeply slices and maps may be nested in what is decoded, and so the stack.
	// Pointers do not count: what they lead to waits in a queue.
	maxDepth = 10_000
	// endless is a depth that no decoded state can be stepped to, and so means a slice or map that holds itself.
	endless = 10 * maxDepth
)

// Codec is how to carry one type.
//
//	flat            see Flat
//	struct, array   its parts, in order
//	string          its length as a varint, and its bytes
//	slice           its length and its elements. An empty one is decoded as nil
//	map             0 if nil, or its length + 1 and each key and value, in the order of the keys' bytes
//	pointer         0 if nil; 1 if it leads to something new; or n + 2 for the same as the nth that was 1
//
// What pointers lead to follows the whole value, in the order in which it was first met.
type Codec struct {
	t         reflect.Type
	flat      *Flat
	key, elem *Codec
	fields    []field
	// refers says that assignment would leave a copy sharing memory that can change.
	refers bool
}

type field struct {
	*Codec
	offset uintptr
	// shared says that nothing ever changes what it leads to, so that copies may share it.
	shared bool
}

// Flat returns nil unless the type is flat.
func (c *Codec) Flat() *Flat { return c.flat }

// Refers reports whether assignment is too little to copy a value.
func (c *Codec) Refers() bool { return c.refers }

// compiler has the types that it has begun on, since a type may lead back to itself.
type compiler map[reflect.Type]*Codec

func (begun compiler) compile(t reflect.Type, name string) (c *Codec, err error) {
	if c = begun[t]; c != nil {
		return c, nil
	}
	c = &Codec{t: t, refers: refers(t)}
	begun[t] = c
	if c.flat, err = FlatOf(t, name); err == nil {
		return c, nil
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return nil, fmt.Errorf("%s is a time.Time, which differs between machines; count ticks instead", name)
	case kind == reflect.String:
		return c, nil
	case kind == reflect.Struct:
		return c, begun.compileFields(c, name)
	case kind == reflect.Pointer:
		c.elem, err = begun.compile(t.Elem(), name)
	case kind == reflect.Slice && t.Elem().Size() == 0:
		return nil, fmt.Errorf("%s is a slice of empty values; keep its length instead", name)
	case kind == reflect.Array || kind == reflect.Slice:
		c.elem, err = begun.compile(t.Elem(), name+"[]")
	case kind == reflect.Map && !orderable(t.Key()):
		return nil, fmt.Errorf("the keys of %s hold a pointer, an interface or a float, and so have no order", name)
	case kind == reflect.Map:
		if c.key, err = begun.compile(t.Key(), "a key of "+name); err == nil {
			c.elem, err = begun.compile(t.Elem(), name+"[]")
		}
	default:
		return nil, fmt.Errorf("%s is %s, which cannot be saved; keep only plain data in the state", name, describe(t))
	}
	return c, err
}

func (begun compiler) compileFields(c *Codec, name string) error {
	for f := range c.t.Fields() {
		if f.Name == "_" {
			continue
		}
		part, err := begun.compile(f.Type, name+"."+f.Name)
		if err != nil {
			return err
		}
		c.fields = append(c.fields, field{Codec: part, offset: f.Offset, shared: isShared(f)})
	}
	return nil
}

func isShared(f reflect.StructField) bool { return f.Tag.Get("rollback") == "shared" }

func refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return refers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !isShared(f) && refers(f.Type) {
				return true
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return true
	}
	return false
}

// orderable reports whether two keys of type t are equal just when their encodings are.
func orderable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return orderable(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !orderable(f.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Uint64 || t.Kind() == reflect.String
}
