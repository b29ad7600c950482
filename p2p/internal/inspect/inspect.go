// Package inspect looks into a game's state by reflection, to name the field
// at fault. It must never change a state, and must end on one with cycles.
package inspect

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// step is one move from a value to a part of it: a field, a map's key, or else an index.
type step struct {
	field string
	key   reflect.Value
	index int
}

// path leads from a state to a part of it. Pointers and interfaces add no step.
type path []step

// String returns the path as Go would write it, such as Units[3].Pos.X.
func (p path) String() string {
	var name strings.Builder
	for _, s := range p {
		switch {
		case s.field != "":
			name.WriteString("." + s.field)
		case s.key.IsValid():
			name.WriteString("[" + keyText(s.key) + "]")
		default:
			name.WriteString("[" + strconv.Itoa(s.index) + "]")
		}
	}
	return cmp.Or(strings.TrimPrefix(name.String(), "."), "state")
}

func keyText(key reflect.Value) string {
	if key.Kind() == reflect.String {
		return strconv.Quote(key.String())
	}
	return printable(fmt.Sprint(key))
}

// printable quotes text that could steer a terminal, since a state may come from a stranger's file.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// sortKeys puts a map's keys in an order that is the same in every run.
func sortKeys(keys []reflect.Value) []reflect.Value {
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		switch {
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		}
		return cmp.Compare(keyText(a), keyText(b))
	})
	return keys
}

// reference is where a pointer, slice or map leads. A walk enters each once.
type reference struct {
	to     uintptr
	length int
	kind   reflect.Type
}

// referenceOf reports false for a value of any other kind, or one that leads nowhere.
func referenceOf(v reflect.Value) (reference, bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		return reference{to: v.Pointer(), kind: v.Type()}, !v.IsNil()
	case reflect.Slice:
		return reference{to: v.Pointer(), length: v.Len(), kind: v.Type()}, v.Cap() > 0
	}
	return reference{}, false
}

// plain reports whether values of t refer to no memory that can change.
func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !plain(t.Field(i).Type) {
				return false
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return false
	}
	return true
}
