package archive

import (
	"errors"
	"io"

	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// A tape encodes one match in the format of its rules. It never waits. After end
// it closes what it writes to.
type tape interface {
	tick(tick rollback.Tick, inputs [2]modes.Input, result *modes.State, hash uint64) error
	desync(desync p2p.Desync, states []modes.State) error
	resync(resync p2p.Resync, state *modes.State) error
	flush() error
	end(reason string) error
}

// An opener returns where a tape's bytes go, given the header that it starts with.
type opener func(header replay.Header, extension string) io.WriteCloser

func newTape(open opener, header replay.Header, match p2p.Started, start *modes.State) (tape, error) {
	if start.IsDuel {
		return newDuelTape(open, header, match, start)
	}
	return newClassicTape(open, header, match, start)
}

// A classicTape writes replay format 1, which released builds read.
type classicTape struct {
	writer *replay.Writer
	out    io.Closer
}

func newClassicTape(open opener, header replay.Header, match p2p.Started, start *modes.State) (tape, error) {
	out := open(header, replay.Extension)
	writer, err := replay.Begin(out, header, &start.Classic)
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	return classicTape{writer, out}, nil
}

func (t classicTape) tick(_ rollback.Tick, inputs [2]modes.Input, result *modes.State, _ uint64) error {
	return t.writer.Tick([2]sim.Input{sim.Input(inputs[0]), sim.Input(inputs[1])}, &result.Classic)
}

func (t classicTape) desync(desync p2p.Desync, states []modes.State) error {
	evidence := replay.Desync{Tick: int32(desync.Tick)}
	for i := range states {
		evidence.States = append(evidence.States, states[i].Classic)
	}
	return t.writer.Desync(evidence)
}

func (t classicTape) resync(resync p2p.Resync, state *modes.State) error {
	repair := replay.Resync{State: state.Classic, SnapshotTick: int32(resync.Tick), Source: replay.FromRelay}
	if resync.Source == p2p.FromSelf {
		repair.Source = replay.FromHost
	}
	for _, party := range resync.Wrong {
		repair.Wrong |= 1 << party
	}
	return t.writer.Resync(repair)
}

func (t classicTape) flush() error { return t.writer.Flush() }

func (t classicTape) end(reason string) error {
	return errors.Join(t.writer.End(reason), t.out.Close())
}

// A duelTape writes the format of package record.
type duelTape struct {
	recorder *record.Recorder[modes.State, modes.Input]
}

func newDuelTape(open opener, header replay.Header, match p2p.Started, start *modes.State) (tape, error) {
	recorder, err := record.NewRecorder(modes.Game{}, record.Options{
		Name: header.Names[header.Seat], Program: header.Program,
		Create: func(own record.Header) (io.WriteCloser, error) { return open(headerOf(own), record.Extension), nil },
	})
	if err != nil {
		return nil, err
	}
	match.PeerName = header.Names[1-header.Seat]
	recorder.Begin(match, start)
	return duelTape{recorder}, nil
}

// headerOf returns the part of a header that both formats have.
func headerOf(h record.Header) replay.Header {
	return replay.Header{MatchID: h.MatchID, Started: h.Started, Seat: int(h.Player), Names: h.Names, Program: h.Program}
}

func (t duelTape) tick(tick rollback.Tick, inputs [2]modes.Input, result *modes.State, hash uint64) error {
	t.recorder.Confirm(tick, inputs, result, hash)
	return t.recorder.Err()
}

func (t duelTape) desync(desync p2p.Desync, states []modes.State) error {
	t.recorder.Desync(desync, states)
	return t.recorder.Err()
}

func (t duelTape) resync(resync p2p.Resync, state *modes.State) error {
	t.recorder.Resync(resync, state)
	return t.recorder.Err()
}

func (t duelTape) flush() error {
	t.recorder.Flush()
	return t.recorder.Err()
}

func (t duelTape) end(reason string) error {
	t.recorder.End(reason)
	return t.recorder.Err()
}
