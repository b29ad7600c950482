package match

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
	reasonFinished = "finished"
	reasonLeft     = "left"
)

var errSlowDisk = errors.New("the disk is too slow")

// Recording says where replays go. Its zero value records nothing.
type Recording struct {
	// File, if set, is where the replay goes. It is never overwritten: if the
	// name is taken, as it is in a rematch, a number is added.
	File string
	// Dir is where replays go otherwise, named by date and version. The oldest
	// uneventful ones in it are pruned.
	Dir string
	// Program is the version of this program.
	Program string

	// open replaces the disk in tests.
	open func() (file io.WriteCloser, path string, err error)
}

// A recorder writes one match to a file. Its tape encodes, and its own goroutine
// does everything that touches the disk. A nil recorder does nothing.
type recorder struct {
	tape   tape // nil once it has ended
	queue  chan []byte
	done   chan struct{}
	path   atomic.Pointer[string]
	warn   func(string)
	failed sync.Once
}

// begin starts a recording. Warn may be called from any goroutine.
func (c Recording) begin(match p2p.Started, names [2]string, start *modes.State, warn func(string)) *recorder {
	if c.File == "" && c.Dir == "" {
		return nil
	}
	header := replay.Header{MatchID: match.ID, Seat: int(match.Player), Names: names, Started: time.Now(), Program: c.Program}
	r := &recorder{queue: make(chan []byte, maxQueuedRecords), done: make(chan struct{}), warn: warn}
	open := func(header replay.Header, extension string) io.WriteCloser {
		go r.keep(c, header, extension)
		return r
	}
	var err error
	if r.tape, err = newTape(open, header, match, start); err != nil {
		r.check(err)
		return nil
	}
	return r
}

// keep is the recorder's goroutine.
func (r *recorder) keep(c Recording, header replay.Header, extension string) {
	defer close(r.done)
	if c.open == nil {
		c.open = func() (io.WriteCloser, string, error) { return c.create(defaultName(header)+extension, r.warn) }
	}
	r.check(r.store(c.open))
	if c.File == "" {
		// By its own date this match is the newest, whatever the clock has done since.
		prune(c.Dir, keptReplays, header.Started)
	}
}

// Write queues one record for the disk. It never waits.
func (r *recorder) Write(record []byte) (int, error) {
	select {
	case r.queue <- bytes.Clone(record):
		return len(record), nil
	default:
		return 0, errSlowDisk
	}
}

// Close says that there will be no more records.
func (r *recorder) Close() error {
	close(r.queue)
	return nil
}

func (r *recorder) store(open func() (io.WriteCloser, string, error)) error {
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
func (r *recorder) check(err error) {
	if err != nil {
		r.failed.Do(func() { r.warn(fmt.Sprintf("Recording has stopped, but play goes on: %v", err)) })
	}
}

// record does something with the tape.
func (r *recorder) record(write func(tape) error) {
	if r != nil && r.tape != nil {
		r.check(write(r.tape))
	}
}

// flush is for when the ticks stop coming, so that a crash then costs none.
func (r *recorder) flush() { r.record(tape.flush) }

// end completes the recording, unless it is complete already. It never waits.
func (r *recorder) end(reason string) {
	r.record(func(t tape) error {
		r.tape = nil
		return t.end(reason)
	})
}

// file returns where the recording is, or "" if none of it is on the disk.
func (r *recorder) file() string {
	if r == nil || r.path.Load() == nil {
		return ""
	}
	return *r.path.Load()
}

// wait gives the disk a little time to take a recording that has ended.
func (r *recorder) wait() {
	if r == nil {
		return
	}
	select {
	case <-r.done:
	case <-time.After(diskPatience):
		r.check(errSlowDisk)
	}
}
