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
	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/replay"
)

const (
	// maxDuelBytes bounds what is read of a duel's recording: about a day of play.
	maxDuelBytes = 64 << 20
	// maxDuelDesyncs bounds the marks on its timeline.
	maxDuelDesyncs = 10_000
	// magicBytes is enough of a file to tell the two formats apart.
	magicBytes = 8
)

// A Replay is a recorded match of any rules, in memory.
type Replay struct {
	Header    replay.Header
	Desyncs   []int32 // ticks at which one was noticed
	Resyncs   int     // how many snapshots were restored
	Unvouched int     // how many states were taken on the other player's word alone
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
func (r *Replay) At(tick int32) *model.World { return r.at(tick) }

// Open reads a recording in either format, whatever its name. Its errors name the file.
func Open(path string) (*Replay, error) { return readFile(path, readReplay) }

// LoadClassic is [Open] for a recording of rules 1, in that format's own terms.
func LoadClassic(path string) (*replay.Playback, error) { return readFile(path, replay.Load) }

func readFile[T any](path string, read func(io.Reader) (T, error)) (nothing T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nothing, err
	}
	content, err := read(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nothing, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// sniff reports whether a file is in the duel's format. The reader returned has the whole file.
func sniff(file io.Reader) (in io.Reader, isDuel bool) {
	buffered := bufio.NewReader(file)
	magic, _ := buffered.Peek(magicBytes) // whoever reads on meets the error again
	_, err := record.NewReader(modes.Game{}, bytes.NewReader(magic))
	return buffered, len(magic) == magicBytes && !errors.Is(err, record.ErrForeign)
}

func readReplay(file io.Reader) (*Replay, error) {
	in, isDuel := sniff(file)
	if isDuel {
		return readDuel(in)
	}
	recording, err := replay.Load(in)
	if err != nil {
		return nil, err
	}
	return OfClassic(recording), nil
}

// OfClassic takes over a recording of rules 1.
func OfClassic(p *replay.Playback) *Replay {
	return &Replay{
		Header: p.Header, Desyncs: p.Desyncs, Resyncs: p.Resyncs, Unvouched: p.Unvouched, Reason: p.Reason, Incomplete: p.Incomplete,
		first: p.First(), last: p.Last(),
		at: func(tick int32) *model.World {
			p.Seek(tick)
			return model.OfClassic(new(p.State())).Numbered(p.Tick())
		},
	}
}

func readDuel(in io.Reader) (*Replay, error) {
	content, err := io.ReadAll(io.LimitReader(in, maxDuelBytes))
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
	r := &Replay{Header: headerOf(played.Header), Reason: played.Reason, first: int32(played.First())}
	r.Incomplete, r.last = cmp.Or(played.Cut, r.countRepairs(entries)), int32(played.Last())
	if len(content) == maxDuelBytes {
		r.Incomplete = replay.ErrTooLong
	}
	r.at = func(tick int32) *model.World {
		// A seek fails only at a state that countRepairs has reported, and the picture then stands still.
		_ = played.Seek(rollback.Tick(tick))
		return model.Of(played.State()).Numbered(int32(played.Tick()))
	}
	return r, nil
}

// countRepairs notes a duel's desyncs and resyncs, and returns what kept it from reading to the end.
func (r *Replay) countRepairs(entries *record.Reader[modes.State, modes.Input]) error {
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
		case entry.Kind == record.KindDesync && len(r.Desyncs) < maxDuelDesyncs:
			r.Desyncs = append(r.Desyncs, int32(entry.Tick))
		case entry.Kind == record.KindResync:
			r.Resyncs++
			if entry.Unvouched {
				r.Unvouched++
			}
		}
	}
}
