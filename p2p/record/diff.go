package record

import "github.com/backtrack-game/backtrack/p2p/internal/inspect"

// maxFields is the most fields that diff returns.
const maxFields = 1000

// Field is a part of the state that has two values. Name is a path such as
// Units[3].Pos.X. A and B are printable, and "absent" where a slice or map
// has no such element.
type Field struct {
	Name string `json:"name"`
	A    string `json:"a"`
	B    string `json:"b"`
}

// diff lists the fields in which two states differ, in the order of their
// declaration, through slices, maps and pointers. An empty slice or map equals
// a nil one. A value is shown by its String method, if it has one.
func diff[S any](a, b *S) []Field {
	var fields []Field
	for _, found := range inspect.Diff(a, b, maxFields) {
		fields = append(fields, Field(found))
	}
	return fields
}

// differ is a [rollback.Game] that names its fields itself.
type differ[S any] interface {
	DiffStates(a, b *S) []Field
}

// inputNamer is a [rollback.Game] whose inputs mean what its state says. [Compare] then
// shows an input by this name, and not by its String method or its number.
type inputNamer[S, I any] interface {
	NameInput(state *S, input I) string
}
