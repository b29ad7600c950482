package relay

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// fetchEvery spaces the checkpoints sent to one member.
const fetchEvery = time.Second

// lastMatch is the one before a rematch, kept for closedLife so that spectators can fetch its end.
type lastMatch struct {
	match   protocol.Match
	referee *referee.Referee
	ended   time.Time
}

// sound reports whether there is a referee that both players have borne out.
func (r *room) sound() bool { return r.referee != nil && r.referee.Standing() == referee.Sound }

// serveCheckpoint answers a member's KindFetch, as soon as there is a state to trust.
func (s *Server) serveCheckpoint(now time.Time, m *member) {
	if !m.room.sound() || !m.stream.Idle() || !m.fetched.Due(now, fetchEvery) {
		return
	}
	m.fetching = false
	switch checkpoint := m.room.checkpointFor(m.role); {
	case len(checkpoint.Snapshot.State) <= s.cfg.MaxState:
		s.sendReliably(now, m, checkpoint)
	case m.role == protocol.Watcher:
		s.sendMessage(&m.endpoint, &protocol.Refused{Why: protocol.NoReferee})
	}
}

// checkpointFor gives a spectator the present. A player who has crashed needs a state
// that is no later than the digests they saved, and the inputs since.
func (r *room) checkpointFor(role protocol.Role) *protocol.Checkpoint {
	if role == protocol.Watcher {
		return &protocol.Checkpoint{Match: r.match, Snapshot: r.referee.Snapshot()}
	}
	c := &protocol.Checkpoint{Match: r.match, Snapshot: r.referee.Oldest()}
	pairs, _ := r.referee.Since(c.Snapshot.Tick, protocol.MaxCheckpointTicks)
	for _, pair := range pairs {
		c.Inputs[0], c.Inputs[1] = append(c.Inputs[0], pair[0]), append(c.Inputs[1], pair[1])
	}
	return c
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
	feed := protocol.Feed{Match: follow.Match, From: follow.Next, Closed: r.playedOut(now)}
	switch last := r.last.referee; {
	case last != nil && follow.Match == r.last.match && follow.Next < last.Tick():
		s.feedFrom(last, m, feed)
	case r.sound() && follow.Match == r.match:
		s.feedFrom(r.referee, m, feed)
	default:
		feed.Lost = r.sound()
		s.sendMessage(&m.endpoint, &feed)
	}
}

// feedFrom sends the inputs from feed.From on, in several datagrams if they are large.
func (s *Server) feedFrom(source *referee.Referee, m *member, feed protocol.Feed) {
	pairs, kept := source.Since(feed.From, protocol.MaxTicks)
	if feed.Lost = !kept; feed.Lost {
		s.sendMessage(&m.endpoint, &feed)
		return
	}
	for _, lot := range protocol.Split(pairs) {
		end := feed.From + rollback.Tick(len(lot))
		feed.Inputs, feed.Running = lot, source.RunningAt(end)
		s.sendMessage(&m.endpoint, &feed)
		feed.From = end
	}
}

// playedOut reports whether no more inputs will come. A guest who crashed never says that they have left.
func (r *room) playedOut(now time.Time) bool {
	guest := r.seats[protocol.Guest]
	guestGone := guest == nil || now.Sub(guest.heard) >= seatHold
	return r.closed && r.seats[protocol.Host] == nil && guestGone
}
