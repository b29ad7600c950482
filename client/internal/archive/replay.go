package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const (
	// maxReplayBytes bounds what is held of a recording: about a day of play.
	maxReplayBytes = 64 << 20
	// maxDesyncs bounds the marks on its timeline.
	maxDesyncs = 10_000
	// magicBytes is enough of a file to tell the two formats apart.
	magicBytes = 8
)

var errTooLong = errors.New("the replay is too long to watch to its end")

// A Replay is a recorded match of any rules, in memory.
type Replay struct {
	Header    record.Header
	Desyncs   []int32 // ticks at which one was noticed
	Resyncs   int     // how many snapshots were restored
	Unvouched int     // how many states are marked as taken on the other player's word alone
	Reason    string  // why the match ended
	// Incomplete is nil, or why the recording stops before the match did. The part before that plays.
	Incomplete error

	first, last int32
	at          func(tick int32) *model.World
}

// First returns the tick that the recording starts at.
func (r *Replay) First() int32 { return r.first }

// Last returns the tick that the recording ends at.
func (r *Replay) Last() int32 { return r.last }

// At returns the match at a tick, or at the nearer end. It is quickest for the
// tick after the last one asked for, and is not safe for concurrent use.
func (r *Replay) At(tick int32) *model.World {
	w := r.at(tick)
	// The tick that ended a match may be the very one that it was stopped over.
	if stopped := r.Reason != Finished && r.Incomplete == nil; stopped && w.Phase == sim.Over {
		w.Phase, w.Winner = sim.RoundOver, sim.Undecided
	}
	switch {
	case tick < r.last:
	case r.Reason == Forfeited:
		return w.ForfeitedBy(int(r.Header.Player))
	case r.Reason == OtherForfeited:
		return w.ForfeitedBy(int(r.Header.Player.Other()))
	}
	return w
}

// Open reads a recording in either format, whatever its name. Its errors name the file.
func Open(path string) (*Replay, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	recording, err := load(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return recording, nil
}

// isRecording reports whether a file starts as a .btrec does. Any other is left to
// the reader of .btr, which says what is wrong with it.
func isRecording(in *bufio.Reader) bool {
	magic, _ := in.Peek(magicBytes) // whoever reads on meets the error again
	_, err := record.NewReader(modes.Game{}, bytes.NewReader(magic))
	return !errors.Is(err, record.ErrForeign)
}

func load(file io.Reader) (*Replay, error) {
	in := bufio.NewReader(file)
	if !isRecording(in) {
		return loadBTR(in)
	}
	content, err := io.ReadAll(io.LimitReader(in, maxReplayBytes))
	if err != nil {
		return nil, err
	}
	played, err := record.Open(modes.Game{}, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	entries, err := record.NewReader(modes.Game{}, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	r := &Replay{Header: played.Header, Reason: played.Reason, first: int32(played.First())}
	r.Incomplete, r.last = cmp.Or(played.Cut, r.countRepairs(entries)), int32(played.Last())
	if len(content) == maxReplayBytes {
		r.Incomplete = errTooLong
	}
	r.at = func(tick int32) *model.World {
		// A seek fails only at a state that countRepairs has reported, and the picture then stands still.
		_ = played.Seek(rollback.Tick(tick))
		return model.Of(played.State()).Numbered(int32(played.Tick()))
	}
	return r, nil
}

// countRepairs notes the desyncs and resyncs, and returns what kept it from reading to the end.
func (r *Replay) countRepairs(entries Entries) error {
	if entries.Header().Unvouched {
		r.Unvouched++
	}
	for {
		entry, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case entry.Kind == record.KindDesync && len(r.Desyncs) < maxDesyncs:
			r.Desyncs = append(r.Desyncs, int32(entry.Tick))
		case entry.Kind == record.KindResync:
			r.Resyncs++
			if entry.Unvouched {
				r.Unvouched++
			}
		}
	}
}
