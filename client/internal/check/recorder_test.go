package check_test

import (
	"io"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
)

// recorder is one side of a match, recording as the netcode would. All
// recorders play the same inputs, and keep the true state beside their own.
type recorder struct {
	tb      testing.TB
	written memoryFile
	writer  *record.Recorder[classic.State, classic.Input]
	bots    [2]classicbot.Bot
	inputs  [][2]classic.Input // by tick
	truth   []classic.State    // by tick
	own     []classic.State    // by tick

	// meddle, if set, may change the inputs that lead to a tick.
	meddle func(tick int32, inputs *[2]classic.Input)
	faults map[int32]func(*classic.State)
}

func opening(tb testing.TB) classic.State {
	tb.Helper()
	rules := classic.DefaultRules(classic.Ricochet)
	rules.Endless = true
	s, err := classic.Game{}.Open(classic.Wish{Rules: rules}, 1)
	must(tb, err)
	return s
}

func newRecorder(tb testing.TB) *recorder {
	start := opening(tb)
	return &recorder{
		tb: tb, bots: [2]classicbot.Bot{classicbot.NewRandom(1), classicbot.NewRandom(2)},
		truth: []classic.State{start}, own: []classic.State{start}, faults: map[int32]func(*classic.State){},
	}
}

// recording returns a side of match 1 that records from tick 0.
func recording(tb testing.TB) *recorder { return newRecorder(tb).begin(1) }

func (r *recorder) tick() int32 { return int32(len(r.own) - 1) }

func (r *recorder) begin(matchID uint64) *recorder {
	var err error
	create := func(record.Header) (io.WriteCloser, error) { return &r.written, nil }
	r.writer, err = record.NewRecorder(classic.Game{}, record.Options{Create: create, Name: "Ada", Program: "1.0"})
	must(r.tb, err)
	r.writer.Begin(p2p.Started{ID: matchID, Tick: rollback.Tick(r.tick()), PeerName: "Bo"}, &r.own[r.tick()])
	return r
}

// spoil makes tick the first wrong one.
func (r *recorder) spoil(tick int32, fault func(*classic.State)) *recorder {
	r.faults[tick] = fault
	return r
}

func (r *recorder) playTo(last int32) *recorder {
	for tick := r.tick(); tick < last; tick++ {
		if int(tick) == len(r.inputs) {
			r.inputs = append(r.inputs, [2]classic.Input{r.bots[0].Input(nil, 0), r.bots[1].Input(nil, 1)})
			r.truth = append(r.truth, r.truth[tick])
			classic.Step(&r.truth[tick+1], r.inputs[tick])
		}
		state, inputs := r.own[tick], r.inputs[tick]
		if r.meddle != nil {
			r.meddle(tick+1, &inputs)
		}
		classic.Step(&state, inputs)
		if fault := r.faults[tick+1]; fault != nil {
			fault(&state)
			delete(r.faults, tick+1)
		}
		if r.own = append(r.own, state); r.writer != nil {
			r.writer.Confirm(rollback.Tick(tick+1), inputs, &state, state.Hash())
		}
	}
	return r
}

// notice records a mismatch, with the states that led to it as evidence.
func (r *recorder) notice(tick int32) *recorder {
	r.writer.Desync(p2p.Desync{Tick: rollback.Tick(tick)}, r.own[max(0, tick-63):tick+1])
	return r
}

// repair takes the true state at tick, from a snapshot two ticks before it.
func (r *recorder) repair(tick int32) *recorder { return r.adopt(r.truth[tick]) }

func (r *recorder) adopt(state classic.State) *recorder {
	r.own = append(r.own[:state.Tick], state)
	tick := rollback.Tick(state.Tick)
	r.writer.Resync(p2p.Resync{Tick: max(0, tick-2), Confirmed: tick, Source: p2p.FromRelay, Wrong: []p2p.Party{p2p.GuestParty}}, &state)
	return r
}

// end plays to the last tick and completes the file.
func (r *recorder) end(last int32) *recorder {
	r.playTo(last).writer.End(record.ReasonFinished)
	must(r.tb, r.writer.Close())
	return r
}

// crash plays to the last tick, and leaves the file without its end.
func (r *recorder) crash(last int32) *recorder {
	r.end(last).written.Truncate(r.written.Len() - 1)
	return r
}

func (r *recorder) source() checker.File { return sourceOf(r.written.Bytes()) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// wantReport checks the verdict and that the text has each of the given parts.
func wantReport(t *testing.T, result checker.Result, verdict checker.Verdict, parts ...string) {
	t.Helper()
	var text strings.Builder
	must(t, result.WriteText(&text))
	if result.Verdict != verdict {
		t.Errorf("the verdict is not %s:\n%s", verdict, &text)
	}
	for _, part := range parts {
		if !strings.Contains(text.String(), part) {
			t.Errorf("no %q in:\n%s", part, &text)
		}
	}
}
