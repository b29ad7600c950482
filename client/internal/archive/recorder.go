// Package archive is a player's replays on disk, in either format: recording a match,
// and listing and opening recordings. It must never make a match wait for the disk,
// and never remove or replace a replay.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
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

// The reasons of a recorder's notices.
const (
	ReplaysFull      p2p.Reason = "replays_full"
	RecordingStopped p2p.Reason = "recording_stopped"
	RecordingRenamed p2p.Reason = "recording_renamed"
)

var errSlowDisk = errors.New("the disk is too slow")

// A Recorder writes one match to a file. Its tape encodes, and its own goroutine
// does everything that touches the disk. A nil Recorder does nothing.
//
// The file is made only once the match is worth keeping: when someone has fought, a
// desync has left evidence, or it has been played to its end. Until then it is queued.
type Recorder struct {
	tape   tape // nil once it has ended
	queue  queue
	done   chan struct{}
	path   atomic.Pointer[string]
	notify func(p2p.Notice)
	failed sync.Once

	worthKeeping chan bool // takes one answer
	decided      bool
}

// Begin starts a recording. Notify may be called from any goroutine.
func (p Place) Begin(match p2p.Started, names [2]string, start *modes.State, notify func(p2p.Notice)) *Recorder {
	if p.File == "" && p.Dir == "" {
		return nil
	}
	header := replay.Header{MatchID: match.ID, Seat: int(match.Player), Names: names, Started: time.Now(), Program: p.Program}
	r := &Recorder{queue: make(queue, maxQueuedRecords), done: make(chan struct{}), notify: notify, worthKeeping: make(chan bool, 1)}
	open := func(header replay.Header, extension string) io.WriteCloser {
		go r.keep(p, defaultName(header)+extension)
		return r.queue
	}
	var err error
	if r.tape, err = newTape(open, header, match, start); err != nil {
		r.decide(false)
		r.check(err)
		return nil
	}
	return r
}

// decide says whether the match gets a file. The first answer stands.
func (r *Recorder) decide(keep bool) {
	if r != nil && !r.decided {
		r.decided = true
		r.worthKeeping <- keep
	}
}

// keep is the recorder's goroutine.
func (r *Recorder) keep(p Place, name string) {
	defer close(r.done)
	if p.full() {
		r.stop(ReplaysFull, fmt.Sprintf("this match is not recorded: your replays have reached %d GB; delete some, or move them out of %s",
			FolderLimit/GB, p.Dir))
		return
	}
	if !<-r.worthKeeping {
		return
	}
	if p.open == nil {
		p.open = func() (io.WriteCloser, string, error) { return r.create(p, name) }
	}
	r.check(r.store(p.open))
}

func (r *Recorder) create(p Place, name string) (io.WriteCloser, string, error) {
	file, taken, err := p.create(name)
	if err != nil {
		return nil, "", err
	}
	if taken {
		r.notify(p2p.Notice{Reason: RecordingRenamed, Message: fmt.Sprintf("this match is recorded to %s, since %s exists already", file.Name(), p.File)})
	}
	return file, file.Name(), nil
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
	for record := range r.queue {
		if _, err = file.Write(record); err != nil {
			break
		}
		r.path.Store(&path)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		removeIfEmpty(path)
	}
	return err
}

func (r *Recorder) check(err error) {
	if err != nil {
		r.stop(RecordingStopped, fmt.Sprintf("recording has stopped, but play goes on: %v", err))
	}
}

// stop tells of the first thing that ends the recording early, and of no other.
func (r *Recorder) stop(reason p2p.Reason, message string) {
	r.failed.Do(func() { r.notify(p2p.Notice{Reason: reason, Message: message}) })
}

// record does something with the tape.
func (r *Recorder) record(write func(tape) error) {
	if r != nil && r.tape != nil {
		r.check(write(r.tape))
	}
}

// Tick records one confirmed tick, and the state that it led to.
func (r *Recorder) Tick(tick rollback.Tick, inputs [2]modes.Input, result *modes.State, hash uint64) {
	if r != nil && !r.decided && model.Of(result).Fought() {
		r.decide(true)
	}
	r.record(func(t tape) error { return t.tick(tick, inputs, result, hash) })
}

// Desync records a mismatch, with the states that are its evidence.
func (r *Recorder) Desync(desync p2p.Desync, states []modes.State) {
	r.decide(true)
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
	r.decide(reason == Finished)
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
