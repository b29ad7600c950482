package relay

import (
	"maps"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
)

// endMemory is how long a crashed host has to come back and be told at once
// that the guest has left: time for a reboot.
const endMemory = 10 * time.Minute

// seating says what has become of the guest's seat in r.
func (s *Server) seating(r *room) protocol.Seating {
	_, endedBefore := s.ended[r.id]
	switch {
	case r.left[protocol.Guest]:
		return protocol.SeatGivenUp
	case r.roster.Full():
		return protocol.SeatHeld
	case endedBefore:
		return protocol.SeatGivenUp
	}
	return protocol.SeatOpen
}

// rememberEnd notes a room that its guest left and its host did not. At most Limits.Rooms are kept.
func (s *Server) rememberEnd(now time.Time, r *room) {
	if !r.left[protocol.Host] && len(s.ended) < s.cfg.Limits.Rooms {
		s.ended[r.id] = now
	}
}

func (s *Server) forgetEnds(now time.Time) {
	maps.DeleteFunc(s.ended, func(_ roomkey.RoomID, at time.Time) bool { return now.Sub(at) > endMemory })
}
