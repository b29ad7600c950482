package check

import "github.com/backtrack-game/backtrack/p2p/record"

// Cause is what kind of difference a [Divergence] is.
type Cause uint8

// The causes.
const (
	// StateDiffers is a recording that left the fresh simulation of its inputs.
	StateDiffers Cause = iota
	// InputsDiffer is two recordings that disagree on what was pressed.
	InputsDiffer
	// StartsDiffer is two recordings that each follow from their own starting
	// states, which disagree.
	StartsDiffer
	// OtherSideDiffers is a desync that was noticed in play, but that happened on
	// a machine whose recording was not given. It does not make the verdict Diverged.
	OtherSideDiffers
)

// Divergence is one place where a match went wrong.
type Divergence struct {
	// Tick is the first whose state is wrong, or that differing inputs lead to.
	// For OtherSideDiffers it is the tick whose hashes differed in play.
	Tick  int32
	Cause Cause
	Wrong [2]bool // whether recordings a and b leave their fresh simulations

	// Fields are those that differ at FieldsTick. That is Tick, unless the
	// earliest full state in the file is a later one. If there is none, Fields
	// is empty.
	Fields     []Field
	FieldsTick int32

	// AgainstFresh is set if one value of each field is from a fresh simulation,
	// because no second recording has the tick or it is wrong in the same way.
	// That is b, unless only recording b is wrong.
	AgainstFresh bool
}

// Field is a part of the state that has two values.
type Field struct {
	Name string `json:"name"`
	A    string `json:"a"`
	B    string `json:"b"`
}

func divergenceOf(d record.Divergence) Divergence {
	return Divergence{
		Tick: int32(d.Tick), Cause: Cause(d.Cause), Wrong: d.Wrong,
		Fields: fieldsOf(d.Fields), FieldsTick: int32(d.FieldsTick), AgainstFresh: d.AgainstFresh,
	}
}

func fieldsOf(found []record.Field) (fields []Field) {
	for _, field := range found {
		fields = append(fields, Field(field))
	}
	return fields
}
