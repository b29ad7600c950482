package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// byePatience is how long a Bye is repeated: eight tries.
	byePatience = 800 * time.Millisecond
	// resultPatience replaces it after a finished match, whose last inputs the
	// peer, the referee and spectators may all be waiting for.
	resultPatience = 2 * time.Second
)

// ending is a seat's way out: tell the peer, leave the room, then let those
// who use a relay in this process leave too.
type ending struct {
	failure  *Failure
	deadline time.Time
	left     bool
	done     bool
}

// Leave gives up the seat and tells the other player. Keep the seat running
// until Done, which takes at most four seconds and usually one round trip.
func (s *Seat[S, I]) Leave() { s.end(nil) }

// Done reports whether the seat has nothing more to do.
func (s *Seat[S, I]) Done() bool { return s.ending != nil && s.ending.done }

// Err returns the [*Failure] that ended the seat, or nil.
func (s *Seat[S, I]) Err() error {
	if s.ending == nil || s.ending.failure == nil {
		return nil
	}
	return s.ending.failure
}

func (s *Seat[S, I]) end(failure *Failure) {
	if s.ending != nil {
		return
	}
	s.ending = &ending{failure: failure}
	if failure != nil {
		s.events.add(failure)
	}
}

func (s *Seat[S, I]) sendBye() {
	bye := protocol.Bye{Playing: s.match != nil}
	if f := s.ending.failure; f != nil {
		bye.Reason = string(f.Reason)
	}
	s.meeting.SayBye(bye)
}

func (s *Seat[S, I]) hearBye(now time.Time, message []byte) {
	var bye protocol.Bye
	// An attempt to rejoin that fails does not end the match: the next may succeed.
	if !wire.Unmarshal(message, &bye) || !bye.Playing && s.match != nil && s.match.started {
		return
	}
	s.meeting.HearBye(now, bye)
	switch reason := Reason(bye.Reason); {
	case s.match == nil && s.expectsPeer():
		s.end(departure(s.meeting.Peer().Bye))
	case s.match == nil:
		s.meeting.Dismiss()
	case shared[reason] != "" && !s.match.finished:
		s.end(sharedFailure(reason))
	}
}

// departure is the failure of a seat whose peer has said Bye too soon.
func departure(bye protocol.Bye) *Failure {
	if bye.Reason != "" {
		return failf(PeerQuit, "the other player's game gave up (%s)", bye.Reason)
	}
	return failf(PeerQuit, "the other player left the match")
}

func (s *Seat[S, I]) advanceEnding(now time.Time) {
	e, patience := s.ending, byePatience
	if s.match != nil && s.match.finished {
		patience = resultPatience
	}
	if e.deadline.IsZero() {
		e.deadline = now.Add(patience)
	}
	told := s.meeting.ByeArrived()
	reported := s.match == nil || !s.match.finished || s.match.repair.Reported(s.relay())
	switch late := !now.Before(e.deadline); {
	case e.left:
		own := s.room.OwnStats()
		e.done = late || own.Players+own.Spectators == 0
	case late || told && reported:
		s.meeting.Disconnect()
		s.room.Leave(now)
		e.left, e.deadline = true, now.Add(patience)
	}
}
