// Package archive is a player's replays on disk, in either format: recording a match,
// listing and opening recordings, and pruning old ones. It must never make a match
// wait for the disk, or remove a file that it cannot prove to be its own.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/replay"
)

const (
	// maxQueuedRecords is four minutes of play, and about 100 KB.
	maxQueuedRecords = 512
	// diskPatience is how long a match that has ended waits for its recording.
	diskPatience = 2 * time.Second
)

// Why a match ended, when nothing went wrong. Recordings keep these words.
const (
	Finished = "finished"
	Left     = "left"
)

var errSlowDisk = errors.New("the disk is too slow")

// A Place is where recordings go. Its zero value records nothing.
type Place struct {
	// File, if set, is where a recording goes, with a number added if the name is taken.
	File string
	// Dir is where recordings go otherwise. The oldest uneventful ones in it are pruned.
	Dir string
	// Program is the version of this program.
	Program string

	// open replaces the disk in tests.
	open func() (file io.WriteCloser, path string, err error)
}

// A Recorder writes one match to a file. Its tape encodes, and its own goroutine
// does everything that touches the disk. A nil Recorder does nothing.
type Recorder struct {
	tape   tape // nil once it has ended
	queue  queue
	done   chan struct{}
	path   atomic.Pointer[string]
	warn   func(string)
	failed sync.Once
}

// Begin starts a recording. Warn may be called from any goroutine.
func (p Place) Begin(match p2p.Started, names [2]string, start *modes.State, warn func(string)) *Recorder {
	if p.File == "" && p.Dir == "" {
		return nil
	}
	header := replay.Header{MatchID: match.ID, Seat: int(match.Player), Names: names, Started: time.Now(), Program: p.Program}
	r := &Recorder{queue: make(queue, maxQueuedRecords), done: make(chan struct{}), warn: warn}
	open := func(header replay.Header, extension string) io.WriteCloser {
		go r.keep(p, header, extension)
		return r.queue
	}
	var err error
	if r.tape, err = newTape(open, header, match, start); err != nil {
		r.check(err)
		return nil
	}
	return r
}

// keep is the recorder's goroutine.
func (r *Recorder) keep(p Place, header replay.Header, extension string) {
	defer close(r.done)
	if p.open == nil {
		p.open = func() (io.WriteCloser, string, error) { return p.create(defaultName(header)+extension, r.warn) }
	}
	r.check(r.store(p.open))
	if p.File == "" {
		// By its own date this match is the newest, whatever the clock has done since.
		prune(p.Dir, keptReplays, header.Started)
	}
}

// A queue holds the records that are on their way to the disk.
type queue chan []byte

// Write queues one record for the disk. It never waits.
func (q queue) Write(record []byte) (int, error) {
	select {
	case q <- bytes.Clone(record):
		return len(record), nil
	default:
		return 0, errSlowDisk
	}
}

// Close says that there will be no more records.
func (q queue) Close() error {
	close(q)
	return nil
}

func (r *Recorder) store(open func() (io.WriteCloser, string, error)) error {
	file, path, err := open()
	if err != nil {
		return err
	}
	made, _ := os.Lstat(path) // with nothing to compare, nothing is removed
	for record := range r.queue {
		if _, err = file.Write(record); err != nil {
			break
		}
		r.path.Store(&path)
	}
	err = errors.Join(err, file.Close())
	// A full disk would otherwise gain an empty file at every match. One that is
	// regular was made by open, which takes over no file.
	inuse.RemoveIf(path, func(_ *os.File, info fs.FileInfo) bool { return info.Size() == 0 && os.SameFile(info, made) })
	return err
}

// check warns of the first error, and of no other.
func (r *Recorder) check(err error) {
	if err != nil {
		r.failed.Do(func() { r.warn(fmt.Sprintf("Recording has stopped, but play goes on: %v", err)) })
	}
}

// record does something with the tape.
func (r *Recorder) record(write func(tape) error) {
	if r != nil && r.tape != nil {
		r.check(write(r.tape))
	}
}

// Tick records one confirmed tick, and the state that it led to.
func (r *Recorder) Tick(tick rollback.Tick, inputs [2]modes.Input, result *modes.State, hash uint64) {
	r.record(func(t tape) error { return t.tick(tick, inputs, result, hash) })
}

// Desync records a mismatch, with the states that are its evidence.
func (r *Recorder) Desync(desync p2p.Desync, states []modes.State) {
	r.record(func(t tape) error { return t.desync(desync, states) })
}

// Resync records a repair, and the state that play goes on from.
func (r *Recorder) Resync(resync p2p.Resync, state *modes.State) {
	r.record(func(t tape) error { return t.resync(resync, state) })
}

// Flush is for when the ticks stop coming, so that a crash then costs none.
func (r *Recorder) Flush() { r.record(tape.flush) }

// End completes the recording, unless it is complete already. It never waits.
func (r *Recorder) End(reason string) {
	r.record(func(t tape) error {
		r.tape = nil
		return t.end(reason)
	})
}

// File returns where the recording is, or "" if none of it is on the disk.
func (r *Recorder) File() string {
	if r == nil || r.path.Load() == nil {
		return ""
	}
	return *r.path.Load()
}

// Wait gives the disk a little time to take a recording that has ended.
func (r *Recorder) Wait() {
	if r == nil {
		return
	}
	select {
	case <-r.done:
	case <-time.After(diskPatience):
		r.check(errSlowDisk)
	}
}
