package relay

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/referee"
)

// fetchEvery spaces the checkpoints sent to one member.
const fetchEvery = time.Second

// lastMatch is the one before a rematch, kept for closedLife so that spectators can fetch its end.
type lastMatch struct {
	match   protocol.Match
	referee *referee.Referee
	ended   time.Time
}

// sound reports whether the referee has a state, and both players have borne it out.
func (r *room) sound() bool {
	return r.referee != nil && !r.referee.Resting() && r.referee.Standing() == referee.Sound
}

// serveCheckpoint answers a member's KindFetch, as soon as there is a state to trust.
func (s *Server) serveCheckpoint(now time.Time, m *member) {
	if r := m.room; r.sound() && s.provenTo(m) && m.stream.Idle() && m.fetched.Due(now, fetchEvery) {
		m.fetching = false
		switch snapshot := r.referee.Snapshot(); {
		case len(snapshot.State) <= s.cfg.MaxState:
			s.sendReliably(now, m, &protocol.Checkpoint{Match: r.match, Snapshot: snapshot})
		case m.role == protocol.Watcher:
			s.sendMessage(&m.endpoint, &protocol.Refused{Why: protocol.NoReferee})
		}
	}
}

func (s *Server) feed(now time.Time, m *member, frame []byte) {
	var follow protocol.Follow
	if !wire.Unmarshal(frame, &follow) {
		s.drop(dropMalformed)
		return
	}
	r := m.room
	if r.strays >= maxStrays {
		s.sendMessage(&m.endpoint, &protocol.Refused{Why: protocol.NoReferee})
		return
	}
	feed, kept := protocol.Feed{Match: follow.Match, From: follow.Next, Closed: r.playedOut(now)}, false
	switch last := r.last.referee; {
	case last != nil && follow.Match == r.last.match && follow.Next < last.Tick():
		feed.Inputs, feed.Running, kept = last.Since(follow.Next, protocol.SentTicks)
	case !r.sound():
		kept = true
	case follow.Match == r.match:
		feed.Inputs, feed.Running, kept = r.referee.Since(follow.Next, protocol.SentTicks)
	}
	feed.Lost = !kept
	s.sendMessage(&m.endpoint, &feed)
}

// playedOut reports whether no more inputs will come. A guest who crashed never says that they have left.
func (r *room) playedOut(now time.Time) bool {
	guest := r.seats[protocol.Guest]
	guestGone := guest == nil || now.Sub(guest.heard) >= seatHold
	return r.closed && r.seats[protocol.Host] == nil && guestGone
}
