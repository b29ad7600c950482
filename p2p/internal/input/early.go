package input

import (
	"cmp"
	"slices"
)

// maxEarly is how many datagrams the most inputs that are sent at once can take, less the first.
const maxEarly = 6

// Early holds lots of inputs that overtook the one before them. Large inputs go in several
// datagrams at once, and without it each that came out of turn would cost a round trip.
type Early[Tick cmp.Ordered, Lot any] struct{ held []early[Tick, Lot] }

type early[Tick, Lot any] struct {
	from Tick
	lot  Lot
}

// Hold keeps a lot that starts at from. If there are too many, the latest to start goes.
func (e *Early[Tick, Lot]) Hold(from Tick, lot Lot) {
	i, _ := slices.BinarySearchFunc(e.held, from, func(held early[Tick, Lot], from Tick) int { return cmp.Compare(held.from, from) })
	e.held = slices.Insert(e.held, i, early[Tick, Lot]{from, lot})
	e.held = e.held[:min(len(e.held), maxEarly)]
}

// Take gives up a lot that starts no later than next, if there is one.
func (e *Early[Tick, Lot]) Take(next Tick) (lot Lot, ok bool) {
	if len(e.held) == 0 || e.held[0].from > next {
		return lot, false
	}
	lot, e.held = e.held[0].lot, e.held[1:]
	return lot, true
}
