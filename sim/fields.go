package sim

import (
	"fmt"
	"reflect"
	"unicode"
)

// Field is one number in a [State], for people to read.
type Field struct {
	Name  string // such as "players[1].pos.x"
	Value string // in the game's units; different values never print alike
}

// Fields lists the whole state. Every state has the same names in the same
// order. It reflects and allocates, so keep it out of the path of a tick.
func (s *State) Fields() []Field {
	return appendFields(nil, "", reflect.ValueOf(*s))
}

func appendFields(fields []Field, name string, value reflect.Value) []Field {
	switch value.Kind() {
	case reflect.Struct:
		if name != "" {
			name += "."
		}
		for i := range value.NumField() {
			fields = appendFields(fields, name+snakeCase(value.Type().Field(i).Name), value.Field(i))
		}
	case reflect.Array:
		for i := range value.Len() {
			fields = appendFields(fields, fmt.Sprintf("%s[%d]", name, i), value.Index(i))
		}
	default:
		fields = append(fields, Field{name, fmt.Sprint(value.Interface())})
	}
	return fields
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
