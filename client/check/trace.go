package check

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// Trace writes one line for the match, each player and each bullet at every tick
// from first to last, in a stable form for diff. The hashes are the recorded
// ones. The values are the recording side's own wherever the file holds them,
// as it does around a desync, and otherwise those of a fresh simulation.
func Trace(w io.Writer, source Source, first, last int32) error {
	if first > last {
		return fmt.Errorf("the range to trace runs backward, from tick %d to tick %d", first, last)
	}
	s, err := openSide(source)
	if err != nil {
		return err
	}
	t := tracer{out: bufio.NewWriter(w), side: s, first: first, last: last, passed: s.Last - 1}
	for t.passed < last && t.err == nil {
		event, ok := s.read()
		if !ok {
			t.printThrough(s.Last)
			break
		}
		if event.Kind == replay.KindResync {
			t.printThrough(s.Last)
			t.passed = event.Tick
		}
		s.apply(&event)
		// Printing lags by the whole history, so that evidence can catch up.
		t.printThrough(s.Last - historyTicks + 1)
	}
	switch err := t.out.Flush(); {
	case err != nil:
		return err
	case s.err != nil && t.passed < last:
		return s.err
	case !t.printed:
		return fmt.Errorf("%s: it has no tick from %d to %d; %s", s.Name, first, last, t.whereItIs())
	}
	return nil
}

type tracer struct {
	out         *bufio.Writer
	side        *side
	first, last int32
	passed      int32 // the last tick that has been printed or skipped
	printed     bool
	err         error
}

func (t *tracer) whereItIs() string {
	if t.last < t.side.First {
		return fmt.Sprintf("it starts at tick %d", t.side.First)
	}
	return fmt.Sprintf("it ends at tick %d", t.side.Last)
}

func (t *tracer) printThrough(tick int32) {
	for t.passed < min(tick, t.last) {
		if t.passed++; t.passed >= t.first {
			_, t.err = t.out.Write(traceLines(t.passed, t.side.at(t.passed), !t.printed))
			t.printed = true
		}
	}
}

// traceLines groups a state's fields by entity. The rules and the grid, which a
// match does not change, are left out unless asked for.
func traceLines(tick int32, m *moment, withSetup bool) []byte {
	text := fmt.Appendf(nil, "%d match hash=%08x inputs=%v,%v", tick, m.hash, m.inputs[0], m.inputs[1])
	var hidden []string
	if !withSetup {
		hidden = append(hidden, "rules", "grid")
	}
	for i := range m.state.Bullets {
		if m.state.Bullets[i] == (sim.Bullet{}) {
			hidden = append(hidden, fmt.Sprintf("bullets[%d]", i))
		}
	}
	current := "match"
	for _, field := range m.state.Fields() {
		entity, name, nested := strings.Cut(field.Name, ".")
		if !nested {
			entity, name = "match", field.Name
		}
		if slices.Contains(hidden, entity) {
			continue
		}
		if entity != current {
			text, current = fmt.Appendf(text, "\n%d %s", tick, entity), entity
		}
		text = fmt.Appendf(text, " %s=%s", name, field.Value)
	}
	return append(text, '\n')
}
