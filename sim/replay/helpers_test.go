package replay_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
	"github.com/backtrack-game/backtrack/sim/replay"
)

var header = replay.Header{
	MatchID: 0xfeedfacecafebeef,
	Started: time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC),
	Seat:    1,
	Names:   [2]string{"Ada", "Žofie"},
	Program: "v1.2.3",
}

// studio plays a match and records it.
type studio struct {
	*replay.Writer
	tb     testing.TB
	file   bytes.Buffer
	bots   [2]bot.Bot
	states []sim.State // by tick
}

// newStudio begins recording after the given tick.
func newStudio(tb testing.TB, from int) *studio {
	tb.Helper()
	rules := sim.DefaultRules(sim.Ricochet)
	rules.Endless, rules.CountdownTicks = true, 1
	start, err := sim.Game{}.Open(sim.Wish{Rules: rules}, 1)
	must(tb, err)
	s := &studio{tb: tb, bots: [2]bot.Bot{bot.NewRandom(1), bot.NewRandom(2)}, states: []sim.State{start}}
	for range from {
		s.step()
	}
	s.Writer, err = replay.Begin(&s.file, header, s.now())
	must(tb, err)
	return s
}

func (s *studio) now() *sim.State { return &s.states[len(s.states)-1] }

func (s *studio) step() [2]sim.Input {
	inputs := [2]sim.Input{s.bots[0].Input(nil, 0), s.bots[1].Input(nil, 1)}
	s.states = append(s.states, *s.now())
	sim.Step(s.now(), inputs)
	return inputs
}

func (s *studio) play(ticks int) {
	s.tb.Helper()
	for range ticks {
		inputs := s.step()
		must(s.tb, s.Tick(inputs, s.now()))
	}
}

// resyncTo records a desync and a repair that changes the state at an earlier tick.
func (s *studio) resyncTo(tick int32, evidence int) {
	s.tb.Helper()
	must(s.tb, s.Desync(replay.Desync{Tick: tick - 1, States: s.states[len(s.states)-evidence:]}))
	s.states = s.states[:tick+1]
	sim.Corrupt(s.now())
	must(s.tb, s.Resync(replay.Resync{State: *s.now(), SnapshotTick: tick, Source: replay.FromHost, Wrong: replay.Player2}))
}

func (s *studio) end() []byte {
	s.tb.Helper()
	must(s.tb, s.End("finished"))
	return s.file.Bytes()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// readAll returns the events of a file, and the error that it stops with if that
// is not its proper end.
func readAll(file []byte) ([]replay.Event, error) {
	r, err := replay.NewReader(bytes.NewReader(file))
	var events []replay.Event
	for err == nil {
		var event replay.Event
		if event, err = r.Next(); err == nil {
			events = append(events, event)
		}
	}
	if errors.Is(err, io.EOF) {
		return events, nil
	}
	return events, err
}
