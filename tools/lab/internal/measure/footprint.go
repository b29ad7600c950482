package measure

import (
	"reflect"
	"strings"
)

// Footprint returns the bytes that root reaches, the test harness left out.
// Unlike a heap statistic it is exact, and the same in every run of a seed.
func Footprint[T any](root *T) int {
	w := walker{seen: map[uintptr]bool{}}
	w.walk(reflect.ValueOf(root))
	return w.bytes
}

type walker struct {
	seen  map[uintptr]bool
	bytes int
}

// walk adds what v points to, but not v itself.
func (w *walker) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !w.seen[v.Pointer()] && !strings.HasSuffix(v.Type().Elem().PkgPath(), "/p2ptest") {
			w.seen[v.Pointer()] = true
			w.bytes += int(v.Type().Elem().Size())
			w.walk(v.Elem())
		}
	case reflect.Interface:
		w.walk(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			w.walk(v.Field(i))
		}
	case reflect.Slice:
		w.bytes += v.Cap() * int(v.Type().Elem().Size())
		fallthrough
	case reflect.Array:
		if !flat(v.Type().Elem()) {
			for i := range v.Len() {
				w.walk(v.Index(i))
			}
		}
	case reflect.Map:
		w.bytes += v.Len() * int(v.Type().Key().Size()+v.Type().Elem().Size())
		for entry := v.MapRange(); entry.Next(); {
			w.walk(entry.Value())
		}
	}
}

// flat reports whether values of t point to nothing.
func flat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return flat(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !flat(field.Type) {
				return false
			}
		}
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		return false
	}
	return true
}
