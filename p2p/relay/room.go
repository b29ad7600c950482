package relay

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// closedLife keeps a room that its players have left, so that spectators
	// can fetch the end of the match.
	closedLife = 3 * time.Second
	// watcherIdle frees the place of a spectator who has vanished.
	watcherIdle = 10 * time.Second
	// forwardingRate is the datagrams in one sweep that mark a match as
	// forwarded. Play makes 120 a second, and a direct match none.
	forwardingRate = 30
	// tickBurstSeconds of allowance let a referee catch up after an outage.
	tickBurstSeconds = 16
)

// room is one code's players and spectators.
type room struct {
	id, watchID   roomkey.RoomID
	serial        uint64
	roster        protocol.Roster
	source        *source
	opened, heard time.Time
	closed        bool // a player has left for good
	reseated      bool // the host has said who has the guest's seat, so no roster's word on that counts
	playerList    *protocol.PlayerList
	audience      *protocol.Audience
	turnedAway    pace.Every

	seats    [2]*member
	left     [2]bool // that player has left, and has not come back
	watchers []*member

	forwarded  int // datagrams since the last sweep
	forwarding bool

	game    *referee.Game // nil if the relay lacks it
	match   protocol.Match
	referee *referee.Referee
	players [2]secure.PublicKey // who last had each seat, and so whose word the referee has
	last    lastMatch
	strays  int
	ticks   *rate.Limiter
}

func (s *Server) openRoom(now time.Time, a *applicant, src *source) (*room, protocol.Refusal) {
	if why := s.mayOpen(a, src); why != granted {
		return nil, why
	}
	s.serial++
	src.rooms++
	r := &room{
		id: a.room, watchID: roomkey.RoomOf(a.enter.Roster.Watch.Key[:]), serial: s.serial,
		roster: a.enter.Roster, source: src, opened: now, heard: now, game: s.gameOf(a.enter),
	}
	r.ticks = perSecond(r.tickAllowance(s.cfg.Limits), tickBurstSeconds)
	s.rooms[r.id], s.roomList = r, append(s.roomList, r)
	if s.rooms[r.watchID] == nil {
		s.rooms[r.watchID] = r
	}
	s.observe(RoomOpened, r, "")
	return r, granted
}

// tickAllowance is greater for a game that is faster than the usual.
func (r *room) tickAllowance(limits Limits) int {
	if r.game == nil {
		return limits.TicksPerSecond
	}
	return max(limits.TicksPerSecond, limits.TicksPerSecond*r.game.TicksPerSecond()/rollback.TickRate)
}

// refereed reports whether the relay has r's game, and can hold its state.
func (r *room) refereed() bool { return r.game != nil && !r.game.Large() }

// gameOf returns the game that a client names, or nil if the relay lacks it.
func (s *Server) gameOf(client *protocol.Enter) *referee.Game {
	for i := range slices.Backward(s.cfg.Games) {
		if game := &s.cfg.Games[i]; plays(game, client) {
			return game
		}
	}
	return nil
}

func plays(game *referee.Game, client *protocol.Enter) bool {
	name, rules := game.ID()
	return name == client.Game && rules == client.Rules
}

func (r *room) members() []*member {
	return slices.DeleteFunc(slices.Concat(r.seats[:], r.watchers), func(m *member) bool { return m == nil })
}

func (r *room) watcher(process uint64) *member {
	for _, m := range r.watchers {
		if m.process == process {
			return m
		}
	}
	return nil
}

// remove takes m, which may be nil, out of its room.
func (s *Server) remove(m *member) {
	if m == nil || m.room == nil {
		return
	}
	if m.role == protocol.Watcher {
		m.room.watchers = slices.DeleteFunc(m.room.watchers, func(w *member) bool { return w == m })
		if m.introduction != nil {
			m.room.listAudience()
		}
	} else {
		m.room.seats[m.role] = nil
	}
	delete(s.members, m.origin)
	m.room = nil
}

// deserted reports whether nobody is left to hear how a closed room's match ended.
func (r *room) deserted(idle time.Duration) bool { return idle > closedLife || len(r.members()) == 0 }

// sweepRoom expires what is due in r, and reports whether it closed r.
func (s *Server) sweepRoom(now time.Time, r *room) bool {
	r.forwarding, r.forwarded = r.forwarded >= forwardingRate, 0
	if now.Sub(r.last.ended) > closedLife {
		r.last = lastMatch{}
	}
	for _, m := range slices.Clone(r.watchers) {
		if now.Sub(m.heard) > watcherIdle {
			s.remove(m)
		}
	}
	switch idle := now.Sub(r.heard); {
	case now.Sub(r.opened) > s.cfg.Limits.RoomAge:
		s.closeRoom(r, protocol.RoomTooOld, refusalReasons[protocol.RoomTooOld])
	case idle > s.cfg.Limits.RoomIdle:
		s.closeRoom(r, protocol.RoomIdle, refusalReasons[protocol.RoomIdle])
	case r.closed && r.deserted(idle):
		s.rememberEnd(now, r)
		s.closeRoom(r, protocol.UnknownRoom, closedEmpty)
	default:
		return false
	}
	return true
}

func (s *Server) closeRoom(r *room, why protocol.Refusal, reason Reason) {
	for _, m := range r.members() {
		s.sendMessage(&m.endpoint, &protocol.Refused{Why: why})
		s.remove(m)
	}
	delete(s.rooms, r.id)
	if s.rooms[r.watchID] == r {
		delete(s.rooms, r.watchID)
	}
	r.source.rooms--
	s.observe(RoomClosed, r, reason)
}
