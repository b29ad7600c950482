package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/backtrack-game/backtrack/sim"
)

const (
	// ticksPerRecord is the most that a crash can cost.
	ticksPerRecord = sim.TicksPerSecond / 2

	// keyframeTicks keeps a seek under 600 steps, for 3.6 KB a minute.
	keyframeTicks = 10 * sim.TicksPerSecond
)

var errEnded = errors.New("the recording has ended")

// Writer records a match as it is played. Each record is one Write, so give it
// a file and not a buffer. After an error it writes no more, and every call
// returns that error.
type Writer struct {
	out    io.Writer
	tick   int32  // last recorded
	ticks  []byte // payload of the tick record in the making
	body   []byte // scratch for the payload of any other record
	framed []byte // scratch for what is written
	err    error
}

// Begin starts a recording from a state, which may be from the middle of a match.
func Begin(out io.Writer, header Header, start *sim.State) (*Writer, error) {
	if header.Seat != 0 && header.Seat != 1 {
		return nil, fmt.Errorf("seat %d cannot record: it must be 0 or 1", header.Seat)
	}
	body := le.AppendUint64(nil, header.MatchID)
	body = append(le.AppendUint64(body, uint64(header.Started.UnixMilli())), byte(header.Seat))
	for _, text := range [...]string{header.Names[0], header.Names[1], header.Program} {
		body = appendText(body, text)
	}
	body = sim.Game{}.Encode(body, start)
	if _, err := out.Write(appendRecord(appendPreamble(nil), kindHeader, body)); err != nil {
		return nil, err
	}
	return &Writer{out: out, tick: start.Tick, body: body}, nil
}

// Tick records the next confirmed tick: the inputs, and the state they led to.
func (w *Writer) Tick(inputs [2]sim.Input, result *sim.State) error {
	if w.err != nil {
		return w.err
	}
	if result.Tick != w.tick+1 {
		return w.refuse("tick %d cannot follow tick %d", result.Tick, w.tick)
	}
	w.tick++
	if len(w.ticks) == 0 {
		w.ticks = le.AppendUint32(w.ticks, uint32(w.tick))
	}
	w.ticks = le.AppendUint32(append(w.ticks, byte(inputs[0]), byte(inputs[1])), ShortHash(result))
	switch {
	case w.tick%keyframeTicks == 0:
		w.body = sim.Game{}.Encode(w.body[:0], result)
		return w.record(KindKeyframe, w.body)
	case w.tick%ticksPerRecord == 0:
		return w.Flush()
	}
	return nil
}

// Desync records a mismatch. Its states must be of ticks already recorded, and
// only the newest [MaxEvidence] are kept.
func (w *Writer) Desync(d Desync) error {
	w.body = le.AppendUint32(w.body[:0], uint32(d.Tick))
	for i := max(len(d.States)-MaxEvidence, 0); i < len(d.States); i++ {
		w.body = sim.Game{}.Encode(w.body, &d.States[i])
	}
	return w.record(KindDesync, w.body)
}

// Resync records a repair. The next tick to record is the one after r.State's.
func (w *Writer) Resync(r Resync) error {
	if r.State.Tick > w.tick {
		return w.refuse("a resync cannot skip from tick %d to tick %d", w.tick, r.State.Tick)
	}
	w.tick = r.State.Tick
	w.body = append(le.AppendUint32(w.body[:0], uint32(r.SnapshotTick)), byte(r.Source), byte(r.Wrong))
	w.body = sim.Game{}.Encode(w.body, &r.State)
	return w.record(KindResync, w.body)
}

// Unvouched marks the state that was last given, to Begin or Resync, as taken on the other player's word alone.
func (w *Writer) Unvouched() error { return w.record(kindUnvouched, nil) }

// End completes the recording with why the match ended. It closes nothing.
func (w *Writer) End(reason string) error {
	if err := w.record(KindEnd, appendText(w.body[:0], reason)); err != nil {
		return err
	}
	w.err = errEnded
	return nil
}

// Flush writes the ticks that are waiting. The Writer does so itself every half
// second of ticks, so this is only for when the ticks stop coming.
func (w *Writer) Flush() error {
	if len(w.ticks) > 0 {
		w.write(KindTick, w.ticks)
		w.ticks = w.ticks[:0]
	}
	return w.err
}

// record writes a record, after the ticks that came before it.
func (w *Writer) record(kind Kind, payload []byte) error {
	if w.Flush() == nil {
		w.write(kind, payload)
	}
	return w.err
}

func (w *Writer) write(kind Kind, payload []byte) {
	if w.err == nil {
		w.framed = appendRecord(w.framed[:0], kind, payload)
		_, w.err = w.out.Write(w.framed)
	}
}

// refuse stops a recording that would make no sense, and keeps what did.
func (w *Writer) refuse(format string, args ...any) error {
	if w.Flush() == nil {
		w.err = fmt.Errorf("recording: "+format, args...)
	}
	return w.err
}
