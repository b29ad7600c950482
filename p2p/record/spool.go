package record

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// A spool is behind when it holds spareStates of the largest states and
	// spareBytes, which is all of a desync's evidence. It is full with as many
	// bytes again and two states more: half an hour of ticks, and a repair.
	spareStates = 8
	spareBytes  = 4 << 20
	// jobCost is about the most that a job holds, besides a state.
	jobCost = 1 << 10
)

var errSlowDisk = errors.New("the disk is too slow")

// job is one message for the file.
type job struct {
	message wire.Message
	state   []byte // to be packed into message, if that is a stateMessage
}

func (j job) cost() int { return jobCost + len(j.state) }

// spool writes one file on a goroutine of its own. Only wait ever waits for it.
type spool struct {
	behindAt, fullAt int
	done             chan struct{}

	mutex   sync.Mutex
	changed sync.Cond
	jobs    []job
	held    int // the cost of the jobs
	closed  bool
	err     error
}

func startSpool(header Header, create func(Header) (io.WriteCloser, error), maxState int) *spool {
	s := &spool{behindAt: spareStates*maxState + spareBytes, done: make(chan struct{})}
	s.fullAt, s.changed.L = s.behindAt+2*maxState+spareBytes, &s.mutex
	go func() {
		defer close(s.done)
		file, err := create(header)
		if err == nil {
			err = errors.Join(s.write(file, header), file.Close())
		}
		s.fail(err)
	}()
	return s
}

func (s *spool) write(file io.Writer, header Header) error {
	var opening []byte
	out := appendFrame(appendPreamble(nil), &headerMessage{header})
	for j, ok := s.take(); ok; j, ok = s.take() {
		if m, isState := j.message.(*stateMessage); isState {
			m.packed = pack.Pack(j.state, opening)
			if m.kind == kindStart {
				opening = j.state
			}
		}
		if _, err := file.Write(appendFrame(out, j.message)); err != nil {
			return err
		}
		out = nil
	}
	return nil
}

// take waits for the next job, and reports false when there will be none.
func (s *spool) take() (job, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for len(s.jobs) == 0 {
		if s.closed {
			return job{}, false
		}
		s.changed.Wait()
	}
	next := s.jobs[0]
	s.jobs[0], s.jobs, s.held = job{}, s.jobs[1:], s.held-next.cost()
	return next, true
}

func (s *spool) add(j job) {
	if s.backlog()+j.cost() > s.fullAt {
		s.fail(errSlowDisk)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.closed {
		s.jobs, s.held = append(s.jobs, j), s.held+j.cost()
		s.changed.Signal()
	}
}

func (s *spool) backlog() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.held
}

func (s *spool) behind() bool { return s.backlog() > s.behindAt }

// close takes no more jobs. Those that are queued are still written.
func (s *spool) close() { s.fail(nil) }

// fail is close for a reason. The first reason stands.
func (s *spool) fail(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil && err != nil {
		s.err = fmt.Errorf("the recording stopped: %w", err)
	}
	s.closed = true
	s.changed.Signal()
}

func (s *spool) failure() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

func (s *spool) finished() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// wait returns when the file is closed, or has taken nothing for as long as patience.
func (s *spool) wait(patience time.Duration) {
	for {
		before := s.backlog()
		select {
		case <-s.done:
			return
		case <-time.After(patience):
		}
		if s.backlog() == before {
			s.fail(errSlowDisk)
			return
		}
	}
}
