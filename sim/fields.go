package sim

import "github.com/backtrack-game/backtrack/sim/internal/flat"

// Field is one number in a [State], for people to read.
type Field struct {
	Name  string // such as "players[1].pos.x"
	Value string // in the game's units; different values never print alike
}

// Fields lists the whole state. Every state has the same names in the same
// order. It reflects and allocates, so keep it out of the path of a tick.
func (s *State) Fields() []Field {
	var fields []Field
	flat.Fields(*s, func(name, value string) { fields = append(fields, Field{name, value}) })
	return fields
}
