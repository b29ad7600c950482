package relay

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A relay inside the host would make the host's machine simulate every tick
// twice. So its referee rests while nobody needs a state from it, and the host
// wakes it with the last state that both players agreed on.

// disputeLinger spans the gaps between the reports of a player in a dispute.
const disputeLinger = time.Second

// needsReferee reports whether anyone is waiting for a state or a ruling.
func (r *room) needsReferee(now time.Time) bool {
	for _, m := range r.seats {
		if m != nil && m.fetching {
			return true
		}
	}
	return len(r.watchers) > 0 || r.inDispute(now)
}

func (r *room) inDispute(now time.Time) bool { return now.Sub(r.disputed) < disputeLinger }

// embedded reports whether the relay runs inside a host.
func (s *Server) embedded() bool { return len(s.cfg.Only) > 0 }

// tendRest lets r's referee rest, or asks the host to wake it.
func (s *Server) tendRest(now time.Time, r *room) {
	if !r.needsReferee(now) {
		if r.sound() {
			r.referee.Rest()
		}
		return
	}
	host := r.seats[protocol.Host]
	if r.resting() && host != nil && r.nudged.Due(now, pace.FirstRetry) {
		s.sendMessage(&host.endpoint, &protocol.Status{Match: r.match, Refereeing: protocol.NeedsCheckpoint})
	}
}

func (r *room) resting() bool { return r.referee != nil && r.referee.Resting() }

// wake takes a checkpoint from the host alone, in whose program this relay runs.
func (s *Server) wake(m *member, checkpoint rollback.Snapshot) {
	if m.role == protocol.Host && m.room.referee.Wake(checkpoint) == nil {
		s.sendMessage(&m.endpoint, m.room.status(rollback.Host))
	}
}
