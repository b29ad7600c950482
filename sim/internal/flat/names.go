package flat

import (
	"fmt"
	"reflect"
	"unicode"
)

// Name returns the name of a constant, or its number if it has none.
func Name[T ~uint8 | ~uint16](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprint(uint16(value))
}

// Fields visits every number in a value, in order, with a name such as
// "players[1].pos.x". An embedded struct adds nothing to the name.
func Fields[T any](value T, visit func(name, value string)) {
	walk("", reflect.ValueOf(value), visit)
}

func walk(name string, value reflect.Value, visit func(name, value string)) {
	switch value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			walk(memberName(name, field), member, visit)
		}
	case reflect.Array:
		for i := range value.Len() {
			walk(fmt.Sprintf("%s[%d]", name, i), value.Index(i), visit)
		}
	default:
		visit(name, fmt.Sprint(value.Interface()))
	}
}

func memberName(outer string, field reflect.StructField) string {
	switch {
	case field.Anonymous:
		return outer
	case outer == "":
		return snakeCase(field.Name)
	}
	return outer + "." + snakeCase(field.Name)
}

// snakeCase turns RoundWinner into round_winner, and HP into hp.
func snakeCase(name string) string {
	var out []rune
	afterLower := false
	for _, char := range name {
		if afterLower && unicode.IsUpper(char) {
			out = append(out, '_')
		}
		out, afterLower = append(out, unicode.ToLower(char)), unicode.IsLower(char)
	}
	return string(out)
}
