package relay

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// A room can outlast its guests. The host then says who has the seat, and leaves
// a player list that tells spectators.

// hearReseat takes the host's word on the guest's seat. Hearing it twice changes nothing.
func (s *Server) hearReseat(now time.Time, r *room, message []byte) {
	var reseat protocol.Reseat
	if !wire.Unmarshal(message, &reseat) {
		s.drop(dropMalformed)
		return
	}
	r.reseated = true
	delete(s.ended, r.id)
	if r.roster.Full() && r.roster.Guest != reseat.Guest {
		s.unseatGuest(now, r)
	}
	s.seatGuest(r, reseat.Guest)
}

// unseatGuest forgets the guest and their match, which must not be handed to the next.
func (s *Server) unseatGuest(now time.Time, r *room) {
	s.remove(r.seats[protocol.Guest])
	r.roster.Guest = secure.PublicKey{}
	r.closed, r.left[protocol.Guest] = false, false
	r.startMatch(now, r.match+1)
}

func (s *Server) hearPlayerList(r *room, message []byte) {
	var playerList protocol.PlayerList
	if !wire.Unmarshal(message, &playerList) {
		s.drop(dropMalformed)
		return
	}
	r.playerList = &playerList
}

// showPlayerList sends a spectator the room's player list, if that is new to them. It
// waits for their stream to be idle, so that a host cannot make it overflow.
func (s *Server) showPlayerList(now time.Time, m *member) {
	isNew := m.shown != m.room.playerList
	if isNew && m.stream.Idle() {
		m.shown = m.room.playerList
		s.sendReliably(now, m, m.shown)
	}
}

// hearIntroduction takes what a spectator says of themselves. Only the first counts, since each is sent on to the host.
func (s *Server) hearIntroduction(m *member, message []byte) {
	var introduction protocol.PlayerList
	if m.introduction != nil || !wire.Unmarshal(message, &introduction) {
		s.drop(dropMalformed)
		return
	}
	m.introduction = &introduction
	m.room.listAudience()
}

func (r *room) listAudience() {
	r.audience = new(protocol.Audience)
	listed := 0
	for _, m := range r.watchers {
		if m.introduction != nil && listed < protocol.MaxAudience {
			r.audience.Spectators[listed] = *m.introduction
			listed++
		}
	}
}

// showAudience is showPlayerList the other way round.
func (s *Server) showAudience(now time.Time, m *member) {
	isNew := m.audience != m.room.audience
	if isNew && m.stream.Idle() {
		m.audience = m.room.audience
		s.sendReliably(now, m, m.audience)
	}
}

// GuestChannel is for a host whose own relay this is. It returns the channel to whoever is in the
// guest's place, or nil. That is keyed by the code, so the two players need no second handshake.
func (s *Server) GuestChannel() *secure.Channel {
	if !s.embedded() || len(s.roomList) == 0 || s.roomList[0].seats[protocol.Guest] == nil {
		return nil
	}
	return s.roomList[0].seats[protocol.Guest].channel
}
