package btr

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/sim/classic"
)

// Event is one thing that a recording says. Kind tells which fields are set.
type Event struct {
	Kind Kind
	Tick int32 // that the recording is at after this event

	Inputs [2]classic.Input // KindTick: what led to this tick
	Hash   uint32           // KindTick: the low half of the recording side's hash of it

	Keyframe *classic.State // KindKeyframe: that side's state, not validated
	Desync   *Desync        // KindDesync
	Resync   *Resync        // KindResync
	Reason   string         // KindEnd
}

// Reader reads a recording from start to end, in constant memory. The text that
// it returns is safe to print.
type Reader struct {
	Header Header
	Start  classic.State
	// Unvouched counts the states so far that the recording side took on the other player's word alone.
	Unvouched int

	records  scanner
	tick     int32
	ticks    []byte // what is left of the current tick record
	keyframe classic.State
	err      error
}

// NewReader reads the header of a recording.
func NewReader(in io.Reader) (*Reader, error) {
	r := &Reader{records: newScanner(in)}
	if err := r.records.readPreamble(); err != nil {
		return nil, r.explain(err)
	}
	kind, data, err := r.records.next()
	if err != nil {
		return nil, r.explain(err)
	}
	p := payload{rest: data}
	p.require(kind == kindHeader, "it does not start with a header")
	r.Header = Header{
		MatchID: p.uint64(),
		Started: time.UnixMilli(int64(p.uint64())).UTC(),
		Seat:    int(p.byte()),
		Names:   [2]string{p.text(), p.text()},
		Program: p.text(),
	}
	p.require(r.Header.Seat <= 1, "its seat is neither player's")
	p.validState(&r.Start)
	if err := p.finish(); err != nil {
		return nil, r.damaged(err)
	}
	r.tick = r.Start.Tick
	return r, nil
}

// Next returns the next event, whose pointers are valid until the next call.
// After the KindEnd event it returns [io.EOF]. If the file stops before that,
// the error is [ErrTruncated], and every event so far was sound.
func (r *Reader) Next() (Event, error) {
	for len(r.ticks) == 0 {
		if r.err != nil {
			return Event{}, r.err
		}
		kind, data, err := r.records.next()
		if err != nil {
			r.err = r.explain(err)
			continue
		}
		if kind == kindUnvouched {
			r.Unvouched++
		}
		if kind >= firstOptional {
			continue
		}
		event, err := r.parse(kind, data)
		if err != nil {
			r.err, r.ticks = r.damaged(err), nil
		} else if kind != KindTick {
			return event, nil
		}
	}
	entry := r.ticks[:tickSize]
	r.tick, r.ticks = r.tick+1, r.ticks[tickSize:]
	inputs := [2]classic.Input{classic.Input(entry[0]), classic.Input(entry[1])}
	return Event{Kind: KindTick, Tick: r.tick, Inputs: inputs, Hash: le.Uint32(entry[2:])}, nil
}

func (r *Reader) parse(kind Kind, data []byte) (Event, error) {
	p, event := payload{rest: data}, Event{Kind: kind, Tick: r.tick}
	switch kind {
	case KindTick:
		p.require(int64(p.tick()) == int64(r.tick)+1, "ticks are missing or out of order")
		count := len(p.rest) / tickSize
		p.require(count <= math.MaxInt32-int(r.tick), "it has more ticks than a match can")
		r.ticks = p.take(count * tickSize)
	case KindKeyframe:
		event.Keyframe = &r.keyframe
		p.rawState(event.Keyframe)
		p.require(r.keyframe.Tick == r.tick, "a keyframe is out of place")
	case KindDesync:
		event.Desync = &Desync{Tick: p.tick()}
		event.Desync.States = make([]classic.State, min(len(p.rest)/classic.StateSize, maxEvidence))
		for i := range event.Desync.States {
			p.rawState(&event.Desync.States[i])
		}
	case KindResync:
		event.Resync = &Resync{SnapshotTick: p.tick(), FromHost: p.byte() == 1, Wrong: p.byte()}
		p.validState(&event.Resync.State)
		event.Tick, event.Resync.Unvouched = event.Resync.State.Tick, r.records.precedes(kindUnvouched)
		p.require(event.Tick <= r.tick, "a resync skips ticks")
	case KindEnd:
		event.Reason, r.err = p.text(), io.EOF
	default:
		return event, fmt.Errorf("a record of kind %d is out of place", kind)
	}
	if err := p.finish(); err != nil {
		return event, err
	}
	r.tick = event.Tick
	return event, nil
}

// explain adds to a fault in the framing where it is. Other errors pass through.
func (r *Reader) explain(err error) error {
	switch {
	case errors.Is(err, errCut) && r.records.offset <= int64(preambleSize):
		return fmt.Errorf("%w within its header, so there is nothing to play", ErrTruncated)
	case errors.Is(err, errCut):
		return fmt.Errorf("%w after tick %d", ErrTruncated, r.tick)
	case errors.Is(err, errChecksum):
		return r.damaged(err)
	}
	return err
}

func (r *Reader) damaged(cause error) error {
	return fmt.Errorf("%w at byte %d, after tick %d: %w", errDamaged, r.records.offset, r.tick, cause)
}
