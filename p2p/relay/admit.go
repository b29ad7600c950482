package relay

import (
	"crypto/hmac"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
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
		s.answerEnter(s.admit(now, a, r), frame)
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
	if !wire.Unmarshal(frame, &e) || !provesCode(a, &e) || !provesRole(a, &e) {
		return nil
	}
	return &e
}

func provesCode(a *applicant, e *protocol.Enter) bool {
	return roomkey.RoomOf(e.Room.Key[:]) == a.room && e.Room.Verify(protocol.SignRoom, a.channel.Binding())
}

// provesRole holds a player to its seat key, and to any roster that it brings. A host must bring one.
func provesRole(a *applicant, e *protocol.Enter) bool {
	if e.Role == protocol.Watcher {
		return !e.HasRoster
	}
	if !e.Seat.Verify(protocol.SignSeat, a.channel.Binding()) {
		return false
	}
	if !e.HasRoster {
		return e.Role == protocol.Guest
	}
	return e.Roster.Verify(a.room) && e.Roster.Keys()[e.Role] == e.Seat.Key
}

// findRoom returns the room that a asks for, which a roster opens if need be.
func (s *Server) findRoom(now time.Time, a *applicant) (*room, protocol.Refusal) {
	r, src := s.rooms[a.room], s.sources.of(now, a.origin.Remote)
	if src == nil {
		return nil, protocol.TooManyRooms
	}
	if r == nil && a.enter.HasRoster {
		return s.openRoom(now, a, src)
	}
	found := r != nil && r.namedBy(a)
	// A guest who comes back with the seat's key is not guessing, whatever the neighbours have tried.
	if found && r.awaitsGuest(a.enter) {
		return r, granted
	}
	// One handshake names one room, so asking again is no new guess.
	newGuess := a.refused != protocol.UnknownRoom
	// A source that is out of guesses must not learn whether this one was right.
	if newGuess && !a.enter.HasRoster && src.guesses.TokensAt(now) < 1 {
		return nil, protocol.TooManyGuesses
	}
	if found {
		return r, granted
	}
	if newGuess {
		src.guesses.AllowN(now, 1)
	}
	return nil, protocol.UnknownRoom
}

// namedBy reports whether a has the right one of the room's two codes for its role.
func (r *room) namedBy(a *applicant) bool {
	if a.enter.Role == protocol.Watcher {
		return a.room != r.id
	}
	return a.room == r.id
}

// awaitsGuest reports whether e is from the guest whose seat the room holds.
func (r *room) awaitsGuest(e *protocol.Enter) bool {
	return e.Role == protocol.Guest && r.roster.Full() && r.roster.Guest == e.Seat.Key
}

func (s *Server) mayOpen(a *applicant, src *source) protocol.Refusal {
	ticket := roomkey.TicketFor(s.cfg.Key, a.room)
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
	if a.enter.Role == protocol.Watcher {
		return r.watcherVacancy(a.enter, limits)
	}
	if !r.seatIsFor(a.enter) || r.seatIsInUse(now, a.enter) {
		return protocol.SeatTaken
	}
	return granted
}

func (r *room) watcherVacancy(e *protocol.Enter, limits Limits) protocol.Refusal {
	if !r.refereed() || !plays(r.game, e) {
		return protocol.NoReferee
	}
	newcomer := r.watcher(e.Process) == nil
	if newcomer && len(r.watchers) >= limits.Spectators {
		return protocol.TooManyWatchers
	}
	return granted
}

// pinned reports whether a seat belongs to one key.
func (r *room) pinned(seat protocol.Role) bool { return seat == protocol.Host || r.roster.Full() }

// seatIsFor reports whether the player who sent e has a right to the seat.
func (r *room) seatIsFor(e *protocol.Enter) bool {
	if anotherHost := e.HasRoster && e.Roster.Host.Key != r.roster.Host.Key; anotherHost {
		return false
	}
	if r.pinned(e.Role) {
		return r.roster.Keys()[e.Role] == e.Seat.Key
	}
	formerGuest := r.reseated && e.HasRoster
	return !formerGuest
}

// seatIsInUse reports whether another program has the seat, and is still heard.
func (r *room) seatIsInUse(now time.Time, e *protocol.Enter) bool {
	// A guest with a roster outranks one who took the open seat of a restarted relay.
	if outranks := !r.pinned(e.Role) && e.HasRoster; outranks {
		return false
	}
	held := r.seats[e.Role]
	return held != nil && held.process != e.Process && now.Sub(held.heard) < seatHold
}

func (s *Server) admit(now time.Time, a *applicant, r *room) *member {
	e := a.enter
	m := &member{
		endpoint: a.endpoint,
		room:     r, role: e.Role, process: e.Process, key: e.Seat.Key, heard: now, seating: s.seating(r),
		sharesRules: r.game != nil && plays(r.game, e),
		stream:      s.newStream(r, e.Role),
		bytes:       perSecond(max(s.cfg.Limits.BytesPerSecond, minCharge), 2),
	}
	s.gate.forget(a)
	s.remove(s.members[m.origin])
	if e.Role == protocol.Watcher {
		s.remove(r.watcher(e.Process))
		r.watchers = append(r.watchers, m)
	} else {
		s.remove(r.seats[e.Role])
		r.seats[e.Role], r.heard, r.closed = m, now, false
		r.left[e.Role] = false
		r.introduce(m)
	}
	if e.HasRoster {
		s.pin(r, e.Roster)
	}
	s.members[m.origin] = m
	s.observe(Entered, r, "")
	return m
}

// newStream holds no more than the largest message that role has reason to send or get.
func (s *Server) newStream(r *room, role protocol.Role) *stream.Stream {
	largest := protocol.MessageRoom
	if r.game != nil {
		largest += s.cfg.MaxState
	}
	if role == protocol.Watcher {
		return stream.New(largest, protocol.MessageRoom)
	}
	return stream.New(largest+protocol.CheckpointRoom, largest)
}

// answerEnter tells a member that it is in, and passes on what came with this copy of its request,
// which may be more than came with the copy that was verified.
func (s *Server) answerEnter(m *member, frame []byte) {
	s.sendMessage(&m.endpoint, &protocol.Admitted{
		Embedded: s.embedded(), Referees: m.sharesRules, Seating: m.seating,
		WebPort: s.cfg.WebPort, ServesPage: s.cfg.ServesPage, Allowance: uint32(min(s.cfg.Limits.BytesPerSecond, math.MaxInt32)),
	})
	if enter := new(protocol.Enter); m.role != protocol.Watcher && wire.Unmarshal(frame, enter) && len(enter.Forward) > 0 {
		s.forward(m, append([]byte{byte(protocol.KindForward)}, enter.Forward...))
	}
}

// pin takes a verified roster from the room's host. Once it names a guest, the
// seat is theirs until the host reseats it.
func (s *Server) pin(r *room, roster protocol.Roster) {
	if !r.roster.Full() && !r.reseated {
		s.seatGuest(r, roster.Guest)
	}
}

// seatGuest keeps the guest's seat for one key, or for none if that is zero.
func (s *Server) seatGuest(r *room, key secure.PublicKey) {
	r.roster.Guest = key
	if guest := r.seats[protocol.Guest]; r.roster.Full() && guest != nil && guest.key != key {
		s.remove(guest)
	}
}
