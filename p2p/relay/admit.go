package relay

import (
	"crypto/hmac"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// seatHold is how long a silent player keeps their seat against another
// program. Clients speak twice a second, so it takes three losses in a row.
const seatHold = 1600 * time.Millisecond

// granted is the refusal of a request that is not refused.
const granted protocol.Refusal = 0

// hearApplicant takes a frame from a client that is not in a room. A refused
// client may ask again, since the room may open or the seat fall free.
func (s *Server) hearApplicant(now time.Time, a *applicant, frame []byte) {
	if wire.KindOf(frame) != protocol.KindEnter {
		s.drop(dropNotAllowed)
		return
	}
	if a.enter == nil {
		if a.enter = verifyEnter(a, frame); a.enter == nil {
			s.drop(dropBadProof)
			s.gate.forget(a)
			return
		}
	}
	r, why := s.findRoom(now, a)
	if why == granted {
		why = r.vacancy(now, a, s.cfg.Limits)
	}
	if why == granted {
		s.admit(now, a, r)
		return
	}
	if a.refused != why {
		a.refused = why
		s.drop(refusalReasons[why])
		s.observe(Refused, r, refusalReasons[why])
	}
	s.sendMessage(&a.endpoint, &protocol.Refused{Why: why})
}

// verifyEnter returns the request, or nil unless every signature in it holds.
func verifyEnter(a *applicant, frame []byte) *protocol.Enter {
	var e protocol.Enter
	ok := wire.Unmarshal(frame, &e) &&
		invite.RoomOf(e.Room.Key[:]) == a.room && e.Room.Verify(protocol.SignRoom, a.channel.Binding())
	switch {
	case !ok:
	case e.Role == protocol.Watcher:
		ok = !e.HasRoster
	case e.HasRoster:
		ok = e.Seat.Verify(protocol.SignSeat, a.channel.Binding()) && e.Roster.Verify(a.room) && e.Roster.Keys()[e.Role] == e.Seat.Key
	default:
		ok = e.Role == protocol.Guest && e.Seat.Verify(protocol.SignSeat, a.channel.Binding())
	}
	if !ok {
		return nil
	}
	return &e
}

// findRoom returns the room that a asks for, which a roster opens if need be.
func (s *Server) findRoom(now time.Time, a *applicant) (*room, protocol.Refusal) {
	r, src := s.rooms[a.room], s.sources.of(now, a.addr)
	switch {
	case src == nil:
		return nil, protocol.TooManyRooms
	case a.enter.HasRoster && r == nil:
		return s.openRoom(now, a, src)
	// A guest who comes back with the seat's key is not guessing, whatever the neighbours have tried.
	case r != nil && r.id == a.room && a.enter.Role == protocol.Guest && r.roster.Guest == a.enter.Seat.Key && r.roster.Full():
		return r, granted
	// A source that is out of guesses must not learn whether this one was
	// right. One handshake names one room, so asking again is no new guess.
	case !a.enter.HasRoster && a.refused != protocol.UnknownRoom && src.guesses.TokensAt(now) < 1:
		return nil, protocol.TooManyGuesses
	case r != nil && (r.id == a.room) == (a.enter.Role != protocol.Watcher):
		return r, granted
	case a.refused != protocol.UnknownRoom:
		src.guesses.AllowN(now, 1)
	}
	return nil, protocol.UnknownRoom
}

func (s *Server) mayOpen(a *applicant, src *source) protocol.Refusal {
	ticket := s.cfg.Key.Ticket(a.room)
	switch {
	case s.cfg.Key != invite.RelayKey{} && !hmac.Equal(ticket[:], a.enter.Roster.Ticket[:]):
		return protocol.NeedsKey
	case s.draining:
		return protocol.Draining
	case len(s.roomList) >= s.cfg.Limits.Rooms:
		return protocol.TooManyRooms
	case src.rooms >= s.cfg.Limits.RoomsPerSource:
		return protocol.TooManyRoomsHere
	}
	return granted
}

// vacancy says whether a may have the place it asks for.
func (r *room) vacancy(now time.Time, a *applicant, limits Limits) protocol.Refusal {
	e := a.enter
	if e.Role == protocol.Watcher {
		switch {
		case !r.refereed() || !plays(r.game, e):
			return protocol.NoReferee
		case len(r.watchers) >= limits.Spectators && r.watcher(e.Process) == nil:
			return protocol.TooManyWatchers
		}
		return granted
	}
	pinned := e.Role == protocol.Host || r.roster.Full()
	if pinned && r.roster.Keys()[e.Role] != e.Seat.Key || e.HasRoster && e.Roster.Host.Key != r.roster.Host.Key {
		return protocol.SeatTaken
	}
	// A guest with a roster outranks one who took the open seat of a restarted relay.
	outranks := !pinned && e.HasRoster
	if held := r.seats[e.Role]; held != nil && held.process != e.Process && now.Sub(held.heard) < seatHold && !outranks {
		return protocol.SeatTaken
	}
	return granted
}

func (s *Server) admit(now time.Time, a *applicant, r *room) {
	e := a.enter
	m := &member{
		endpoint: a.endpoint,
		room:     r, role: e.Role, process: e.Process, key: e.Seat.Key, heard: now, seating: s.seating(r),
		newest: max(e.Rules, e.Newest),
		stream: s.newStream(r, e.Role),
		bytes:  perSecond(max(s.cfg.Limits.BytesPerSecond, minCharge), 2),
	}
	s.gate.forget(a)
	s.remove(s.members[m.addr])
	if e.Role == protocol.Watcher {
		s.remove(r.watcher(e.Process))
		r.watchers = append(r.watchers, m)
	} else {
		s.remove(r.seats[e.Role])
		r.seats[e.Role], r.heard, r.closed = m, now, false
		r.left[e.Role] = false
		if r.referee != nil {
			r.referee.Forget(rollback.Player(e.Role))
		}
	}
	if e.HasRoster {
		s.pin(r, e.Roster)
	}
	s.members[m.addr] = m
	s.observe(Entered, r, "")
	s.sendAdmitted(m)
}

// newStream holds no more than the largest message that role has reason to send or get.
func (s *Server) newStream(r *room, role protocol.Role) *stream.Stream {
	const fetchSize = 16
	largest := protocol.MessageRoom
	if r.game != nil {
		largest += s.cfg.MaxState
	}
	if role == protocol.Watcher {
		return stream.New(largest, fetchSize)
	}
	return stream.New(largest, largest)
}

func (s *Server) sendAdmitted(m *member) {
	admitted := protocol.Admitted{Embedded: len(s.cfg.Only) > 0, Referees: m.room.game != nil, Can: protocol.Ours, Seating: m.seating}
	if allowance := s.cfg.Limits.BytesPerSecond; allowance != protocol.UsualAllowance {
		admitted.Allowance = uint32(min(allowance, math.MaxInt32))
	}
	if game := m.room.game; game != nil {
		_, oldest := game.ID()
		admitted.Newest = protocol.Newest(oldest, game.NewestRules())
	}
	s.sendMessage(&m.endpoint, &admitted)
}

// pin takes a verified roster from the room's host. Once it names a guest, the
// seat is theirs for the life of the room.
func (s *Server) pin(r *room, roster protocol.Roster) {
	if r.roster.Full() || !roster.Full() {
		return
	}
	r.roster = roster
	if guest := r.seats[protocol.Guest]; guest != nil && guest.key != roster.Guest {
		s.remove(guest)
	}
}
