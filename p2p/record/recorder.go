package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// flushEvery is the most play that a crash loses.
	flushEvery = 500 * time.Millisecond
	// keyframeEvery bounds the play that a seek simulates.
	keyframeEvery = 10 * time.Second
	// diskPatience is how long Close waits for a disk that has stopped taking anything.
	diskPatience = 5 * time.Second
)

// Why a match ended, unless [Recorder.End] says otherwise.
const (
	ReasonFinished = "finished"
	ReasonLeft     = "left"
)

// Options say where recordings go, and what their headers tell.
type Options struct {
	// Create returns the file for one match. It is called on the recorder's own
	// goroutine, so it may be slow. See [InDir].
	Create func(Header) (io.WriteCloser, error)
	// Name is this player's, and Program the version of this program.
	Name, Program string
}

// InDir returns an [Options.Create] that makes dir if need be, and names each
// file by its time, match and player. It never overwrites one.
func InDir(dir string) func(Header) (io.WriteCloser, error) {
	return func(h Header) (io.WriteCloser, error) {
		if err := os.MkdirAll(dir, 0o750); err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%s_%016x_p%d%s", h.Started.Format("2006-01-02_150405"), h.MatchID, h.Player+1, Extension)
		return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
}

// Recorder writes each match to a file of its own. Set it as [p2p.Config.Journal],
// and Close it after the seat is done.
//
// It calls the game only from its caller's goroutine, and leaves compression
// and the disk to another, so only Close ever waits. When the disk falls
// behind it first leaves out keyframes and evidence, and then gives the file up.
// It is not safe for concurrent use.
type Recorder[S any, I rollback.Input] struct {
	game    rollback.Game[S, I]
	options Options
	rate    traits.Rate

	spool *spool // nil between matches
	ticks ticksMessage[I]
	over  bool

	ended []*spool // those that are still being written
	err   error    // the first of any that are not
}

// NewRecorder returns a recorder of game's matches.
func NewRecorder[S any, I rollback.Input](game rollback.Game[S, I], options Options) (*Recorder[S, I], error) {
	if game == nil || options.Create == nil {
		return nil, errors.New("a recorder needs a game, and a Create function such as record.InDir gives")
	}
	if err := traits.Check[S, I](game); err != nil {
		return nil, err
	}
	return &Recorder[S, I]{game: game, options: options, rate: traits.RateOf(game)}, nil
}

// Begin implements [p2p.Journal].
func (r *Recorder[S, I]) Begin(match p2p.Started, state *S) {
	r.End("")
	header := Header{
		TicksPerSecond: int(r.rate), MatchID: match.ID, Player: match.Player,
		Started: time.Now(), Program: r.options.Program,
	}
	header.Game, header.Rules = r.game.ID()
	header.Names[match.Player], header.Names[match.Player.Other()] = r.options.Name, match.PeerName
	r.spool, r.over = startSpool(header, r.options.Create, traits.MaxState(r.game)), r.game.Over(state)
	r.addState(&stateMessage{kind: kindStart, tick: match.Tick}, state)
}

// Confirm implements [p2p.Journal].
func (r *Recorder[S, I]) Confirm(tick rollback.Tick, inputs [2]I, state *S, hash uint64) {
	if r.spool == nil {
		return
	}
	if len(r.ticks.ticks) == 0 {
		r.ticks = ticksMessage[I]{first: tick, ticks: make([]tickRecord[I], 0, r.rate.Ticks(flushEvery))}
	}
	r.ticks.ticks = append(r.ticks.ticks, tickRecord[I]{inputs: inputs, hash: uint32(hash)})
	r.over = r.game.Over(state)
	if r.over || len(r.ticks.ticks) == cap(r.ticks.ticks) {
		r.Flush()
	}
	if int(tick)%r.rate.Ticks(keyframeEvery) == 0 {
		r.addState(&stateMessage{kind: kindKeyframe, tick: tick}, state)
	}
}

// Desync implements [p2p.Journal].
func (r *Recorder[S, I]) Desync(desync p2p.Desync, states []S) {
	for i := range states {
		age := rollback.Tick(len(states) - 1 - i)
		r.addState(&stateMessage{kind: kindEvidence, tick: desync.Tick - age}, &states[i])
	}
	r.add(&desyncMessage{tick: desync.Tick})
}

// Resync implements [p2p.Journal].
func (r *Recorder[S, I]) Resync(resync p2p.Resync, state *S) {
	r.over = r.game.Over(state)
	r.addState(&stateMessage{kind: kindResync, tick: resync.Confirmed, resync: resync}, state)
}

// End completes the present match's file, with a word for why, such as a
// [p2p.Failure]'s. Begin and Close do so too. An empty reason stands for
// ReasonFinished or ReasonLeft, whichever is true.
func (r *Recorder[S, I]) End(reason string) {
	if r.spool == nil {
		return
	}
	usual := ReasonLeft
	if r.over {
		usual = ReasonFinished
	}
	r.add(&endMessage{reason: cmp.Or(reason, usual)})
	r.spool.close()
	r.ended, r.spool = append(r.ended, r.spool), nil
	r.ended = slices.DeleteFunc(r.ended, func(s *spool) bool {
		finished := s.finished()
		r.err = cmp.Or(r.err, s.failure())
		return finished
	})
}

// Err returns the first thing that has cut a recording short, or nil. It does
// not wait. Play goes on regardless, and the next match is tried afresh.
func (r *Recorder[S, I]) Err() error {
	for _, s := range r.ended {
		r.err = cmp.Or(r.err, s.failure())
	}
	if r.spool != nil {
		r.err = cmp.Or(r.err, r.spool.failure())
	}
	return r.err
}

// Close ends the present match, waits for the disk and returns Err.
func (r *Recorder[S, I]) Close() error {
	r.End("")
	for _, s := range r.ended {
		s.wait(diskPatience)
	}
	return r.Err()
}

// Flush hands the disk the ticks that are waiting for more. Call it when play is
// interrupted, so that a crash then costs none. It does not wait.
func (r *Recorder[S, I]) Flush() {
	if ticks := r.ticks; len(ticks.ticks) > 0 {
		r.ticks = ticksMessage[I]{}
		r.spool.add(job{message: &ticks})
	}
}

func (r *Recorder[S, I]) add(m wire.Message) {
	if r.spool != nil {
		r.Flush()
		r.spool.add(job{message: m})
	}
}

func (r *Recorder[S, I]) addState(m *stateMessage, state *S) {
	if r.spool == nil {
		return
	}
	r.Flush()
	dispensable := m.kind == kindKeyframe || m.kind == kindEvidence
	if dispensable && r.spool.behind() {
		return
	}
	encoded := r.game.Encode(nil, state)
	switch err := traits.CheckSize(r.game, len(encoded)); {
	case err == nil:
		r.spool.add(job{message: m, state: encoded})
	case !dispensable:
		r.spool.fail(err)
	}
}
