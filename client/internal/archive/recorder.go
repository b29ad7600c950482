// Package archive is a player's replays on disk: recording a match, and listing and
// opening recordings. Every match is recorded by package p2p/record, and a stored .btr
// is read as if it had been. It must never make a match wait for the disk, and never
// remove or replace a replay.
package archive

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// Why a match ended, when nothing went wrong. Recordings keep these words.
const (
	Finished = record.ReasonFinished
	Left     = record.ReasonLeft
	// Forfeited says that the recording side walked out of a match online, and OtherForfeited that the other did.
	Forfeited      = "forfeited"
	OtherForfeited = "other_forfeited"
)

// The reasons of a recorder's notices.
const (
	replaysFull      p2p.Reason = "replays_full"
	recordingStopped p2p.Reason = "recording_stopped"
	recordingRenamed p2p.Reason = "recording_renamed"
)

// errNoFile ends a recording that is not to have a file. It is no fault.
var errNoFile = errors.New("the match gets no file")

// A Recorder records one match, and tells the player if it cannot. A nil Recorder does nothing.
//
// The file is made only once the match is worth keeping: when someone has fought, a desync
// has left evidence, it has been played to its end, or a forfeit has followed a rejoin. Until then
// its records wait in the queue.
type Recorder struct {
	records *record.Recorder[modes.State, modes.Input]
	place   Place
	notify  func(p2p.Notice)
	stopped sync.Once
	path    atomic.Pointer[string] // once the file has something in it

	worthKeeping chan bool // takes one answer
	decided      bool
	rejoined     bool // so there may have been a fight that it did not see
}

// classicGame labels a recording with rules 1, so that a [classic.Game] opens it too.
type classicGame struct{ modes.Game }

func (classicGame) ID() (name string, version uint16) { return classic.Game{}.ID() }

// Begin starts a recording. Notify may be called from any goroutine.
func (p Place) Begin(match p2p.Started, names [2]string, start *modes.State, notify func(p2p.Notice)) *Recorder {
	if p.File == "" && p.Dir == "" {
		return nil
	}
	var game rollback.Game[modes.State, modes.Input] = modes.Game{}
	if !start.IsDuel {
		game = classicGame{}
	}
	r := &Recorder{place: p, notify: notify, worthKeeping: make(chan bool, 1), rejoined: match.Tick > 0}
	records, err := record.NewRecorder(game, record.Options{Create: r.create, Name: names[match.Player], Program: p.Program})
	if err != nil {
		r.check(err)
		return nil
	}
	r.records, match.PeerName = records, names[match.Player.Other()]
	records.Begin(match, start)
	return r
}

// decide says whether the match gets a file. The first answer stands.
func (r *Recorder) decide(keep bool) {
	if !r.decided {
		r.decided = true
		r.worthKeeping <- keep
	}
}

// create runs on the goroutine that writes the file, and waits there for the decision.
func (r *Recorder) create(header record.Header) (io.WriteCloser, error) {
	if r.place.full() {
		r.notice(replaysFull, "this match is not recorded: your replays have reached %d GB; delete some, or move them out of %s", FolderLimit/GB, r.place.Dir)
		return nil, errNoFile
	}
	if !<-r.worthKeeping {
		return nil, errNoFile
	}
	if r.place.open != nil {
		return &replayFile{r.place.open(), &r.path}, nil
	}
	file, taken, err := r.place.create(defaultName(header))
	if err != nil {
		return nil, err
	}
	if taken {
		r.notice(recordingRenamed, "this match is recorded to %s, since %s exists already", file.Name(), r.place.File)
	}
	return &replayFile{file, &r.path}, nil
}

func (r *Recorder) notice(reason p2p.Reason, format string, args ...any) {
	r.notify(p2p.Notice{Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// check tells of the first fault, and of no other.
func (r *Recorder) check(err error) {
	if err != nil && !errors.Is(err, errNoFile) {
		r.stopped.Do(func() { r.notice(recordingStopped, "%v; play goes on", err) })
	}
}

// Tick records one confirmed tick, and the state that it led to.
func (r *Recorder) Tick(tick rollback.Tick, inputs [2]modes.Input, result *modes.State, hash uint64) {
	if r == nil {
		return
	}
	if !r.decided && model.Of(result).Fought() {
		r.decide(true)
	}
	r.records.Confirm(tick, inputs, result, hash)
	r.check(r.records.Err())
}

// Desync records a mismatch, with the states that are its evidence.
func (r *Recorder) Desync(desync p2p.Desync, states []modes.State) {
	if r != nil {
		r.decide(true)
		r.records.Desync(desync, states)
	}
}

// Resync records a repair, and the state that play goes on from.
func (r *Recorder) Resync(resync p2p.Resync, state *modes.State) {
	if r != nil {
		r.records.Resync(resync, state)
	}
}

// Flush is for when the ticks stop coming, so that a crash then costs none.
func (r *Recorder) Flush() {
	if r != nil {
		r.records.Flush()
	}
}

// End completes the recording, and never waits. Only Wait and File may follow, on any goroutine.
func (r *Recorder) End(reason string) {
	if r != nil {
		r.decide(r.rejoined && (reason == Forfeited || reason == OtherForfeited))
		r.records.End(reason)
	}
}

// Wait returns when the disk has a recording that has ended, or has stopped taking it.
func (r *Recorder) Wait() {
	if r != nil {
		r.check(r.records.Close())
	}
}

// File returns where the recording is, or "" if none of it is on the disk.
func (r *Recorder) File() string {
	if r == nil || r.path.Load() == nil {
		return ""
	}
	return *r.path.Load()
}
