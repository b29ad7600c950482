package btr

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
)

var header = Header{
	MatchID: 0xfeedfacecafebeef,
	Started: time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC),
	Seat:    1,
	Names:   [2]string{"Ada", "Žofie"},
	Program: "v1.2.3",
}

// studio plays a match and writes it down. Its framing follows doc.go, and not the package's own code.
type studio struct {
	file   bytes.Buffer
	ticks  []byte // the tick record in the making
	bots   [2]classicbot.Bot
	states []classic.State // by tick
}

const specifiedMagic = "\x89BTR\r\n\x1a\n"

func sealed(data []byte) []byte { return le.AppendUint32(data, crc32.ChecksumIEEE(data)) }

func preamble(format, rules uint16) []byte {
	return sealed(le.AppendUint16(le.AppendUint16([]byte(specifiedMagic), format), rules))
}

func record(kind byte, payload []byte) []byte {
	head := le.AppendUint16([]byte{kind}, uint16(len(payload)))
	return sealed(append(le.AppendUint16(head, uint16(crc32.ChecksumIEEE(head))), payload...))
}

func text(s string) []byte { return append([]byte{byte(len(s))}, s...) }

func encoded(states ...classic.State) (data []byte) {
	for _, state := range states {
		data = classic.Game{}.Encode(data, &state)
	}
	return data
}

func opening(h Header, start classic.State) []byte {
	numbers := append(le.AppendUint64(le.AppendUint64(nil, h.MatchID), uint64(h.Started.UnixMilli())), byte(h.Seat))
	return append(preamble(1, 1), record(1, slices.Concat(numbers, text(h.Names[0]), text(h.Names[1]), text(h.Program), encoded(start)))...)
}

// newStudio begins its file after the given tick.
func newStudio(tb testing.TB, from int) *studio {
	tb.Helper()
	rules := classic.DefaultRules(classic.Ricochet)
	rules.Endless, rules.CountdownTicks = true, 1
	start, err := classic.Game{}.Open(classic.Wish{Rules: rules}, 1)
	must(tb, err)
	s := &studio{bots: [2]classicbot.Bot{classicbot.NewRandom(1), classicbot.NewRandom(2)}, states: []classic.State{start}}
	for range from {
		s.step()
	}
	s.file.Write(opening(header, *s.now()))
	return s
}

func (s *studio) now() *classic.State { return &s.states[len(s.states)-1] }

func (s *studio) step() [2]classic.Input {
	inputs := [2]classic.Input{s.bots[0].Input(nil, 0), s.bots[1].Input(nil, 1)}
	s.states = append(s.states, *s.now())
	classic.Step(s.now(), inputs)
	return inputs
}

func (s *studio) play(ticks int) {
	for range ticks {
		inputs := s.step()
		s.tick(inputs, *s.now())
	}
}

func (s *studio) tick(inputs [2]classic.Input, result classic.State) {
	if len(s.ticks) == 0 {
		s.ticks = le.AppendUint32(nil, uint32(result.Tick))
	}
	s.ticks = le.AppendUint32(append(s.ticks, byte(inputs[0]), byte(inputs[1])), uint32(result.Hash()))
	if result.Tick%30 == 0 {
		s.flush()
	}
	if result.Tick%600 == 0 {
		s.write(3, encoded(result))
	}
}

func (s *studio) flush() {
	if len(s.ticks) > 0 {
		s.file.Write(record(2, s.ticks))
	}
	s.ticks = nil
}

func (s *studio) write(kind byte, payload []byte) {
	s.flush()
	s.file.Write(record(kind, payload))
}

// resyncTo records a desync and a repair that changes the state at an earlier tick.
func (s *studio) resyncTo(tick int32, evidence int) {
	s.write(4, append(le.AppendUint32(nil, uint32(tick-1)), encoded(s.states[len(s.states)-evidence:]...)...))
	s.states = s.states[:tick+1]
	classic.Corrupt(s.now())
	s.write(5, slices.Concat(le.AppendUint32(nil, uint32(tick)), []byte{1, 4}, encoded(*s.now())))
}

func (s *studio) end() []byte {
	s.write(6, text("finished"))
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
func readAll(file []byte) ([]Event, error) {
	r, err := NewReader(bytes.NewReader(file))
	var events []Event
	for err == nil {
		var event Event
		if event, err = r.Next(); err == nil {
			events = append(events, event)
		}
	}
	if errors.Is(err, io.EOF) {
		return events, nil
	}
	return events, err
}
