package record

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// ErrDifferentMatches is two recordings that cannot be compared.
var ErrDifferentMatches = errors.New("the recordings are of two different matches")

// Verify simulates one recording afresh, and checks every hash and state in it.
// In a divergence, a is the recording and b is the fresh simulation.
func Verify[S any, I rollback.Input](game rollback.Game[S, I], a Source[S, I]) (Report, error) {
	return check(game, a)
}

// Compare verifies both players' recordings of a match and compares them, tick
// by tick, wherever they overlap. A recording that is cut short is checked as
// far as it goes. An error says nothing either way about the match.
//
// Fields and inputs have their Go names, unless the game has these methods:
//
//	DiffStates(a, b *S) []record.Field
//	NameInput(state *S, input I) string
func Compare[S any, I rollback.Input](game rollback.Game[S, I], a, b Source[S, I]) (Report, error) {
	if idA, idB := a.Header().MatchID, b.Header().MatchID; idA != idB {
		return Report{}, fmt.Errorf("%w: %016x and %016x", ErrDifferentMatches, idA, idB)
	}
	return check(game, a, b)
}

// rules is a game, and its way of naming fields.
type rules[S any, I rollback.Input] struct {
	game rollback.Game[S, I]
	diff func(a, b *S) []Field
	copy traits.Copy[S]
}

// step lets a match that has ended stand still, since a wrong one may have gone on.
func (r *rules[S, I]) step(head *playhead.Playhead[S, I], inputs [2]I) (hash uint64) {
	if head.Over() {
		head.Tick++
		return r.game.Hash(&head.State)
	}
	return head.Step(inputs)
}

func check[S any, I rollback.Input](game rollback.Game[S, I], sources ...Source[S, I]) (Report, error) {
	r := &rules[S, I]{game: game, diff: diff[S], copy: traits.CopyOf[S](game)}
	if own, ok := game.(differ[S]); ok {
		r.diff = own.DiffStates
	}
	var sides []*side[S, I]
	for i, source := range sources {
		s, err := openSide(r, source)
		if err != nil {
			return Report{}, fmt.Errorf("recording %s: %w", labels[i], err)
		}
		sides = append(sides, s)
	}
	report := Report{Last: -1, Played: sources[0].Header().Game}
	if len(sides) == 2 {
		report.Divergences = r.firstSplit(sides[0], sides[1])
	}
	for i, s := range sides {
		for s.advance() {
		}
		if s.err != nil {
			return Report{}, fmt.Errorf("recording %s: %w", labels[i], s.err)
		}
		report.Recordings = append(report.Recordings, s.Recording)
		if s.Last > report.Last {
			report.Last, report.Hash = s.Last, game.Hash(&s.fresh.State)
		}
	}
	report.Divergences = slices.Concat(report.Divergences, r.explainFaults(sides, StateDiffers), r.explainFaults(sides, RepairDiffers))
	report.Divergences = addAlarms(report.Divergences, sides)
	slices.SortStableFunc(report.Divergences, func(x, y Divergence) int { return cmp.Compare(x.Tick, y.Tick) })
	return report, nil
}

// firstSplit runs two recordings in step until their inputs or hashes differ. It
// returns nothing if they never do, or if a fault in one of them is the reason.
func (r *rules[S, I]) firstSplit(a, b *side[S, I]) []Divergence {
	for {
		if a.Last == b.Last {
			if d, ok := r.splitAt(a, b); ok {
				return []Divergence{d}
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

func (r *rules[S, I]) splitAt(a, b *side[S, I]) (Divergence, bool) {
	tick := a.Last
	d := Divergence{Tick: tick, FieldsTick: tick}
	// The tick that a recording starts or restarts at has no inputs.
	x, y, haveInputs := *a.inputsTo(tick), *b.inputsTo(tick), tick > max(a.epoch, b.epoch)
	switch {
	case haveInputs && input.PackPair(x) != input.PackPair(y):
		d.Cause = InputsDiffer
		for player := range x {
			if !input.Same(x[player], y[player]) {
				d.Fields = append(d.Fields, r.diffInputs(a, b, player)...)
			}
		}
	case a.hash != b.hash && len(a.faults)+len(b.faults) == 0:
		d.Cause = StartsDiffer
	default:
		return d, false
	}
	d.Fields = append(d.Fields, r.diff(&a.fresh.State, &b.fresh.State)...)
	return d, true
}

// diffInputs names what differs in the input of player that led each side to its present tick.
func (r *rules[S, I]) diffInputs(a, b *side[S, I], player int) []Field {
	name := fmt.Sprintf("inputs[%d]", player)
	x, y := a.inputsTo(a.Last)[player], b.inputsTo(b.Last)[player]
	if namer, ok := r.game.(inputNamer[S, I]); ok {
		return []Field{{Name: name, A: namer.NameInput(&a.fresh.State, x), B: namer.NameInput(&b.fresh.State, y)}}
	}
	// Within an array, every path starts with an index, which then gives way to the name.
	fields := diff(&[1]I{x}, &[1]I{y})
	for i := range fields {
		fields[i].Name = name + strings.TrimPrefix(fields[i].Name, "[0]")
	}
	return fields
}

// explainFaults returns the divergences of one cause.
func (r *rules[S, I]) explainFaults(sides []*side[S, I], cause Cause) (all []Divergence) {
	faults := map[rollback.Tick][2]*fault[S]{}
	for i, s := range sides {
		for _, f := range s.faults {
			if f.cause != cause {
				continue
			}
			pair := faults[f.tick]
			pair[i] = cmp.Or(pair[i], f)
			faults[f.tick] = pair
		}
	}
	for _, tick := range slices.Sorted(maps.Keys(faults)) {
		lacksTick := func(s *side[S, I]) bool { return tick < s.First || tick > s.Last }
		// After a wrong repair, the other recording may well have the same wrong values.
		alone := len(sides) == 1 || slices.ContainsFunc(sides, lacksTick) || cause == RepairDiffers
		d := r.explain(tick, faults[tick][0], faults[tick][1], alone)
		d.Cause = cause
		all = append(all, d)
	}
	return all
}

// explain describes the faults that recordings a and b have at one tick. A side
// with no fault has the fresh simulation's values.
func (r *rules[S, I]) explain(tick rollback.Tick, a, b *fault[S], alone bool) Divergence {
	d := Divergence{Tick: tick, FieldsTick: tick, Wrong: [2]bool{a != nil, b != nil}, AgainstFresh: alone}
	if !alone && a.shown() && b.shown() && a.shownAt == b.shownAt {
		d.Fields, d.FieldsTick = r.diff(a.recorded, b.recorded), a.shownAt
	}
	switch {
	case len(d.Fields) > 0:
		return d
	case a.shown():
		d.Fields, d.FieldsTick, d.AgainstFresh = r.diff(a.recorded, a.fresh), a.shownAt, alone || b != nil
	case b.shown() && a == nil:
		d.Fields, d.FieldsTick = r.diff(b.fresh, b.recorded), b.shownAt
	}
	return d
}

// addAlarms adds the desyncs that were noticed in play, and that nothing in found explains.
func addAlarms[S any, I rollback.Input](found []Divergence, sides []*side[S, I]) []Divergence {
	var alarms []alarm
	for _, s := range sides {
		alarms = append(alarms, s.alarms...)
	}
	slices.SortFunc(alarms, func(x, y alarm) int { return cmp.Compare(x.tick, y.tick) })
	for _, a := range alarms {
		explains := func(d Divergence) bool { return min(a.since+1, a.tick) <= d.Tick && d.Tick <= a.tick }
		if !slices.ContainsFunc(found, explains) {
			found = append(found, Divergence{Tick: a.tick, Cause: OtherSideDiffers, FieldsTick: a.tick})
		}
	}
	return found
}
