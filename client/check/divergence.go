package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/sim"
)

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

// diffStates lists the fields in which two states differ, in the game's units.
func diffStates(a, b *sim.State) []Field {
	var fields []Field
	others := b.Fields()
	for i, field := range a.Fields() {
		if field != others[i] {
			fields = append(fields, Field{field.Name, field.Value, others[i].Value})
		}
	}
	return fields
}

// firstSplit runs two recordings in step until their inputs or hashes differ. It
// returns nil if they never do, or if a fault in one of them is the reason.
func firstSplit(a, b *side) *Divergence {
	for {
		if a.Last == b.Last {
			if d := splitAt(a, b); d != nil {
				return d
			}
		}
		behind := a
		if b.Last < a.Last {
			behind = b
		}
		if !behind.advance() {
			return nil
		}
	}
}

func splitAt(a, b *side) *Divergence {
	tick := a.Last
	x, y := a.at(tick), b.at(tick)
	// The tick that a recording starts or restarts at has no inputs.
	if tick > max(a.epoch, b.epoch) && x.inputs != y.inputs {
		var fields []Field
		for seat := range x.inputs {
			if x.inputs[seat] != y.inputs[seat] {
				fields = append(fields, Field{fmt.Sprintf("inputs[%d]", seat), x.inputs[seat].String(), y.inputs[seat].String()})
			}
		}
		return &Divergence{Tick: tick, Cause: InputsDiffer, FieldsTick: tick, Fields: append(fields, diffStates(&a.fresh, &b.fresh)...)}
	}
	if x.hash != y.hash && len(a.faults)+len(b.faults) == 0 {
		return &Divergence{Tick: tick, Cause: StartsDiffer, FieldsTick: tick, Fields: diffStates(&a.fresh, &b.fresh)}
	}
	return nil
}

// divergences lists all that went wrong in recordings that have been read to
// their ends, in order of tick.
func divergences(sides []*side, split *Divergence) []Divergence {
	var all []Divergence
	if split != nil {
		all = append(all, *split)
	}
	faults := map[int32][2]*fault{}
	var alarms []alarm
	for i, s := range sides {
		for _, f := range s.faults {
			pair := faults[f.tick]
			pair[i] = cmp.Or(pair[i], f)
			faults[f.tick] = pair
		}
		alarms = append(alarms, s.alarms...)
	}
	for tick, pair := range faults {
		alone := len(sides) == 1 || slices.ContainsFunc(sides, func(s *side) bool { return tick < s.First || tick > s.Last })
		all = append(all, explain(tick, pair, alone))
	}
	slices.SortFunc(alarms, func(x, y alarm) int { return cmp.Compare(x.tick, y.tick) })
	for _, a := range alarms {
		explains := func(d Divergence) bool { return d.Tick == a.tick || a.since < d.Tick && d.Tick < a.tick }
		if !slices.ContainsFunc(all, explains) {
			all = append(all, Divergence{Tick: a.tick, Cause: OtherSideDiffers, FieldsTick: a.tick})
		}
	}
	slices.SortStableFunc(all, func(x, y Divergence) int { return cmp.Compare(x.Tick, y.Tick) })
	return all
}

// explain describes the faults that recordings a and b have at one tick. A side
// with no fault has the fresh simulation's values.
func explain(tick int32, faults [2]*fault, alone bool) Divergence {
	a, b := faults[0], faults[1]
	d := Divergence{Tick: tick, FieldsTick: tick, Wrong: [2]bool{a != nil, b != nil}, AgainstFresh: alone}
	switch {
	case a.shown() && b.shown() && a.recorded.Tick == b.recorded.Tick && *a.recorded != *b.recorded:
		d.Fields, d.FieldsTick = diffStates(a.recorded, b.recorded), a.recorded.Tick
	case a.shown():
		d.Fields, d.FieldsTick, d.AgainstFresh = diffStates(a.recorded, a.fresh), a.recorded.Tick, alone || b != nil
	case b.shown() && a == nil:
		d.Fields, d.FieldsTick = diffStates(b.fresh, b.recorded), b.recorded.Tick
	}
	return d
}

// shown reports whether there is a fault and a full state that shows it.
func (f *fault) shown() bool { return f != nil && f.recorded != nil }
