package relay

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// minCharge is the least that a datagram counts for against
	// Limits.BytesPerSecond, which therefore bounds datagrams too.
	minCharge = 64
	// warnEvery spaces the notices to a member who is over a limit.
	warnEvery = time.Second
)

// endpoint is an encrypted channel to a proven address.
type endpoint struct {
	origin  datagram.Origin
	local   netip.Addr
	channel *secure.Channel
}

// member is a player or spectator in a room.
type member struct {
	endpoint
	room    *room // nil once removed
	role    protocol.Role
	process uint64
	key     secure.PublicKey
	seating protocol.Seating // as it was at admission
	heard   time.Time
	bytes   *rate.Limiter
	warned  pace.Every

	sharesRules  bool                 // with the room's game
	introduction *protocol.PlayerList // a spectator's

	stream  *stream.Stream
	sending bool // listed in Server.sending

	ruled    *referee.Ruling      // the last one sent
	shown    *protocol.PlayerList // likewise
	audience *protocol.Audience   // likewise
	fetching bool
	fetched  pace.Every
}

func (s *Server) sendFrame(to *endpoint, frame []byte) {
	s.sealed = to.channel.Seal(s.sealed[:0], protocol.KindFromRelay, frame)
	s.send(datagram.Datagram{Remote: to.origin.Remote, WebSocket: to.origin.WebSocket, Local: to.local, Data: s.sealed})
}

func (s *Server) sendMessage(to *endpoint, message wire.Message) {
	s.sendFrame(to, wire.Marshal(nil, message))
}

// sendReliably repeats message until m has it.
func (s *Server) sendReliably(now time.Time, m *member, message wire.Message) {
	m.stream.Send(message)
	if !m.sending {
		m.sending, s.sending = true, append(s.sending, m)
	}
	s.flush(now, m)
}

func (s *Server) flush(now time.Time, m *member) {
	if m.stream.Broken() && m.room != nil {
		s.drop(dropBrokenStream)
		s.remove(m)
	}
	// Repeating to a silent member is wasted; it says something when it is back.
	if now.Sub(m.heard) < seatHold {
		m.stream.Flush(&pace.Turn{Now: now}, func(frame []byte) { s.sendFrame(&m.endpoint, frame) })
	}
}

func (s *Server) warn(now time.Time, m *member, why protocol.Refusal) {
	s.drop(refusalReasons[why])
	if m.warned.Due(now, warnEvery) {
		s.sendMessage(&m.endpoint, &protocol.Refused{Why: why})
		s.observe(Refused, m.room, refusalReasons[why])
	}
}

// hearMember takes a frame that m's channel has opened.
func (s *Server) hearMember(now time.Time, m *member, frame []byte) {
	m.heard = now
	player := m.role != protocol.Watcher
	if player {
		m.room.heard = now
	}
	if !m.bytes.AllowN(now, max(len(frame)+secure.Overhead, minCharge)) {
		s.warn(now, m, protocol.TooManyBytes)
		return
	}
	switch kind := wire.KindOf(frame); {
	case kind == protocol.KindForward && player:
		s.forward(m, frame)
	case kind == protocol.KindReport && player:
		s.hearReport(now, m, frame)
	case kind == protocol.KindFollow && !player:
		s.feed(now, m, frame)
		s.showPlayerList(now, m)
	case kind == protocol.KindSegment:
		s.hearSegment(now, m, frame)
	case kind == protocol.KindPing:
		s.sendMessage(&m.endpoint, protocol.Signal(protocol.KindPing))
	case kind == protocol.KindEnter:
		s.answerEnter(m, frame)
	case kind == protocol.KindLeave:
		s.leave(m)
	default:
		s.drop(dropNotAllowed)
	}
	if m.role == protocol.Host && m.room != nil {
		s.showAudience(now, m)
	}
	if m.fetching && m.room != nil {
		s.serveCheckpoint(now, m)
	}
}

// forward passes a frame to the other seat. Its content is sealed between the
// players, so the relay can neither read nor forge it.
func (s *Server) forward(m *member, frame []byte) {
	peer := m.room.seats[protocol.Guest-m.role]
	if peer == nil {
		s.drop(dropNoPeer)
		return
	}
	m.room.forwarded++
	s.totals.ForwardedBytes += uint64(len(frame) + secure.Overhead)
	s.sendFrame(&peer.endpoint, frame)
}

func (s *Server) hearSegment(now time.Time, m *member, frame []byte) {
	m.stream.Receive(frame)
	for m.room != nil {
		message, ok := m.stream.Next()
		if !ok {
			break
		}
		switch kind := wire.KindOf(message); {
		case kind == protocol.KindFetch:
			m.fetching = true
		case kind == protocol.KindCheckpoint && m.role != protocol.Watcher:
			s.hearCheckpoint(now, m, message)
		case kind == protocol.KindVouch && m.role != protocol.Watcher:
			s.hearVouch(m, message)
		case kind == protocol.KindWish && m.role == protocol.Host:
			s.deal(now, m, message)
		case kind == protocol.KindReseat && m.role == protocol.Host:
			s.hearReseat(now, m.room, message)
		case kind == protocol.KindPlayerList && m.role == protocol.Host:
			s.hearPlayerList(m.room, message)
		case kind == protocol.KindPlayerList && m.role == protocol.Watcher:
			s.hearIntroduction(m, message)
		default:
			s.drop(dropNotAllowed)
		}
	}
	s.flush(now, m)
}

// leave frees m's place. A guest who never got to play leaves the room open for another.
func (s *Server) leave(m *member) {
	seatedGuest := m.role == protocol.Guest && m.room.roster.Full()
	if m.role == protocol.Host || seatedGuest {
		m.room.closed, m.room.left[m.role] = true, true
	}
	s.remove(m)
}
