package check

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// lagTicks is how far printing lags behind reading. It reaches well beyond the
// evidence of a desync, which is recorded a few ticks after the ticks that it shows.
const lagTicks = 4 * replay.MaxEvidence

// Trace writes one line for the match, each player and each bullet at every tick
// from first to last, in a stable form for diff. The hashes are the recorded
// ones. The values are the recording side's own wherever the file holds them,
// as it does around a desync, and otherwise those of a fresh simulation.
func Trace(w io.Writer, source Source, first, last int32) error {
	if first > last {
		return fmt.Errorf("the range to trace runs backward, from tick %d to tick %d", first, last)
	}
	format := sniff(&source)
	return format.trace(w, source, first, last)
}

// moment is one tick of a recording.
type moment[S any, I rollback.Input] struct {
	inputs [2]I
	hash   uint32 // as recorded
	state  S      // as simulated, until the recording shows its own
}

type tracer[S comparable, I rollback.Input] struct {
	rules       *rules[S, I]
	out         *bufio.Writer
	first, last rollback.Tick // to print

	fresh  S
	recent [lagTicks]moment[S, I]
	// The ticks of the recording's start, of that or its latest resync, of
	// what was last read, and of what was last printed or skipped.
	start, epoch, read, passed rollback.Tick

	// quiet has the lines that are left out while they stay as they are.
	quiet   map[string]string
	printed bool
	err     error
}

func (r *rules[S, I]) trace(w io.Writer, source Source, first, last int32) error {
	entries, err := r.open(source)
	if err != nil {
		return err
	}
	t := &tracer[S, I]{rules: r, out: bufio.NewWriter(w), first: rollback.Tick(first), last: rollback.Tick(last), passed: -1}
	for t.passed < t.last && t.err == nil {
		entry, err := entries.Next()
		if err != nil {
			t.printThrough(t.read)
			break
		}
		t.take(&entry)
		t.printThrough(t.read - lagTicks + 1)
	}
	switch err := t.out.Flush(); {
	case err != nil:
		return err
	case entries.err != nil && t.passed < t.last:
		return entries.err
	case !t.printed:
		return fmt.Errorf("%s: it has no tick from %d to %d; %s", source.Name, first, last, t.whereItIs())
	}
	return nil
}

func (t *tracer[S, I]) at(tick rollback.Tick) *moment[S, I] { return &t.recent[uint32(tick)%lagTicks] }

func (t *tracer[S, I]) take(entry *record.Entry[S, I]) {
	switch entry.Kind {
	case record.KindStart:
		t.start, t.passed = entry.Tick, entry.Tick-1
		t.restart(entry)
	case record.KindResync:
		t.printThrough(t.read)
		t.passed = entry.Tick
		t.restart(entry)
	case record.KindTick:
		t.rules.Step(&t.fresh, entry.Inputs)
		t.read = entry.Tick
		*t.at(t.read) = moment[S, I]{entry.Inputs, entry.Hash, t.fresh}
	case record.KindState:
		if entry.Tick > max(t.epoch, t.read-lagTicks) && entry.Tick <= t.read {
			t.at(entry.Tick).state = *entry.State
		}
	}
}

func (t *tracer[S, I]) restart(from *record.Entry[S, I]) {
	t.fresh, t.epoch, t.read = *from.State, from.Tick, from.Tick
	*t.at(t.read) = moment[S, I]{hash: uint32(t.rules.Hash(from.State)), state: t.fresh}
}

func (t *tracer[S, I]) whereItIs() string {
	if t.last < t.start {
		return fmt.Sprintf("it starts at tick %d", t.start)
	}
	return fmt.Sprintf("it ends at tick %d", t.read)
}

func (t *tracer[S, I]) printThrough(tick rollback.Tick) {
	for t.passed < min(tick, t.last) {
		if t.passed++; t.passed >= t.first {
			t.print(t.passed)
		}
	}
}

// print leaves out free slots, and the rules and mazes unless they have changed.
// It leaves out the duel's trails, which are only the positions of earlier lines.
func (t *tracer[S, I]) print(tick rollback.Tick) {
	if !t.printed {
		t.printed, t.quiet = true, map[string]string{}
		for _, e := range entities(t.rules.fields(new(S))) {
			if e.kind() == "bullets" {
				t.quiet[e.name] = e.values
			}
		}
	}
	m := t.at(tick)
	all := entities(t.rules.fields(&m.state))
	all[0].values = fmt.Sprintf(" hash=%08x inputs=%v,%v%s", m.hash, m.inputs[0], m.inputs[1], all[0].values)
	for _, e := range all {
		if e.kind() == "trails" || t.quiet[e.name] == e.values {
			continue
		}
		switch e.kind() {
		case "rules", "grid", "maze", "mazes":
			t.quiet[e.name] = e.values
		}
		_, t.err = fmt.Fprintf(t.out, "%d %s%s\n", tick, e.name, e.values)
	}
}

// entity is one thing in a state, such as players[1], and its fields as name=value.
type entity struct{ name, values string }

func (e entity) kind() string {
	kind, _, _ := strings.Cut(e.name, "[")
	return kind
}

// entities groups a state's fields. The first is the match itself.
func entities(fields []sim.Field) (all []entity) {
	for _, field := range fields {
		owner, name, nested := strings.Cut(field.Name, ".")
		if !nested {
			owner, name = "match", field.Name
		}
		if len(all) == 0 || all[len(all)-1].name != owner {
			all = append(all, entity{name: owner})
		}
		all[len(all)-1].values += " " + name + "=" + field.Value
	}
	return all
}
