package check

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// lagTicks is how far printing lags behind reading. It reaches well beyond the
// evidence of a desync, which is recorded a few ticks after the ticks that it shows.
const lagTicks = 256

// Trace writes one line for the match, each player and each bullet at every tick
// from first to last, in a stable form for diff. The hashes are the recorded
// ones. The values are the recording side's own wherever the file holds them,
// as it does around a desync, and otherwise those of a fresh simulation.
func Trace(w io.Writer, source checker.File, first, last int32) error {
	if first > last {
		return fmt.Errorf("the range to trace runs backward, from tick %d to tick %d", first, last)
	}
	entries, err := open(source.Data)
	if err != nil {
		return checker.Named(source.Name, err)
	}
	t := &tracer{out: bufio.NewWriter(w), first: rollback.Tick(first), last: rollback.Tick(last), passed: -1}
	return t.trace(entries, source.Name)
}

// moment is one tick of a recording.
type moment struct {
	inputs [2]modes.Input
	hash   uint32      // as recorded
	state  modes.State // as simulated, until the recording shows its own
}

type tracer struct {
	game        game
	out         *bufio.Writer
	first, last rollback.Tick // to print

	fresh  modes.State
	recent [lagTicks]moment
	// The ticks of the recording's start, of that or its latest resync, of
	// what was last read, and of what was last printed or skipped.
	start, epoch, read, passed rollback.Tick

	// quiet has the lines that are left out while they stay as they are.
	quiet   map[string]string
	printed bool
	err     error
}

func (t *tracer) trace(entries *vetted, name string) error {
	var unreadable error
	for t.passed < t.last && t.err == nil {
		entry, err := entries.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) && !errors.Is(err, record.ErrTruncated) {
				unreadable = checker.Named(name, err)
			}
			t.printThrough(t.read)
			break
		}
		t.take(&entry)
		t.printThrough(t.read - lagTicks + 1)
	}
	switch err := t.out.Flush(); {
	case err != nil:
		return err
	case unreadable != nil && t.passed < t.last:
		return unreadable
	case !t.printed:
		return fmt.Errorf("%s: it has no tick from %d to %d; %s", name, t.first, t.last, t.whereItIs())
	}
	return nil
}

func (t *tracer) at(tick rollback.Tick) *moment { return &t.recent[uint32(tick)%lagTicks] }

func (t *tracer) take(entry *archive.Entry) {
	switch entry.Kind {
	case record.KindStart:
		t.start, t.passed = entry.Tick, entry.Tick-1
		t.restart(entry)
	case record.KindResync:
		t.printThrough(t.read)
		t.passed = entry.Tick
		t.restart(entry)
	case record.KindTick:
		t.game.Step(&t.fresh, entry.Inputs)
		t.read = entry.Tick
		*t.at(t.read) = moment{entry.Inputs, entry.Hash, t.fresh}
	case record.KindState:
		if entry.Tick > max(t.epoch, t.read-lagTicks) && entry.Tick <= t.read {
			t.at(entry.Tick).state = *entry.State
		}
	}
}

func (t *tracer) restart(from *archive.Entry) {
	t.fresh, t.epoch, t.read = *from.State, from.Tick, from.Tick
	*t.at(t.read) = moment{hash: uint32(t.game.Hash(from.State)), state: t.fresh}
}

func (t *tracer) whereItIs() string {
	if t.last < t.start {
		return fmt.Sprintf("it starts at tick %d", t.start)
	}
	return fmt.Sprintf("it ends at tick %d", t.read)
}

func (t *tracer) printThrough(tick rollback.Tick) {
	for t.passed < min(tick, t.last) {
		if t.passed++; t.passed >= t.first {
			t.print(t.passed)
		}
	}
}

// print leaves out free slots, and the rules and mazes unless they have changed.
// It leaves out the duel's trails, which are only the positions of earlier lines.
func (t *tracer) print(tick rollback.Tick) {
	m := t.at(tick)
	if !t.printed {
		t.printed, t.quiet = true, map[string]string{}
		for _, e := range entities((&modes.State{IsDuel: m.state.IsDuel}).Fields()) {
			if e.kind() == "bullets" {
				t.quiet[e.name] = e.values
			}
		}
	}
	all := entities(m.state.Fields())
	all[0].values = fmt.Sprintf(" hash=%08x inputs=%s,%s%s",
		m.hash, t.game.NameInput(&m.state, m.inputs[0]), t.game.NameInput(&m.state, m.inputs[1]), all[0].values)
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
