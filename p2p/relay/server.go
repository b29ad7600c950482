// Package relay is the third party of every match. On one UDP port it keeps
// rooms, answers STUN, forwards between two players who cannot reach each
// other, deals set-ups, referees desyncs and feeds spectators.
//
// A [Server] is a state machine; run it with package udp or netsim. It faces
// strangers, so it must never keep state or compute a key for an address that
// has not shown it can receive, never answer one with more than it sent (STUN
// apart), and never let anything grow without a bound from [Limits].
package relay

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// ProtocolVersion is that of package p2p. It stands here too, so that a relay need not link a player's code.
const ProtocolVersion = protocol.Version

// sweepEvery is how often rooms, handshakes and sources are checked for expiry.
const sweepEvery = time.Second

// Server is a relay. It is not safe for concurrent use.
type Server struct {
	cfg      Config
	out      datagram.Outbox
	gate     gate
	sources  sourceTable
	draining bool
	totals   Stats

	members map[datagram.Origin]*member
	// rooms is indexed by room id and watch id alike. roomList has each room
	// once, in a fixed order, so that a seeded run repeats.
	rooms    map[roomkey.RoomID]*room
	roomList []*room
	serial   uint64
	// ended has the time at which each room closed whose host may not know that it has.
	ended map[roomkey.RoomID]time.Time
	// sending holds the members whose streams await an acknowledgement.
	sending []*member

	nextResend, nextSweep time.Time
	plain, sealed         []byte
}

// NewServer returns a relay with no rooms.
func NewServer(cfg Config) (*Server, error) {
	var ok bool
	if cfg.Limits, ok = cfg.Limits.orDefault(); !ok {
		return nil, errors.New("a relay's limits cannot be negative")
	}
	if cfg.MaxState = cmp.Or(cfg.MaxState, protocol.MaxState); cfg.MaxState < 0 || cfg.MaxState > protocol.MaxState {
		return nil, fmt.Errorf("a relay's MaxState is %d; it must be at most %d", cfg.MaxState, protocol.MaxState)
	}
	for i, game := range cfg.Games {
		if name, _ := game.ID(); name == "" || name != plain.Fit(name, protocol.MaxName) {
			return nil, fmt.Errorf("game %d needs a name of 1 to %d printable bytes; make it with referee.For", i, protocol.MaxName)
		}
		if err := game.Check(); err != nil {
			return nil, fmt.Errorf("game %d: %w", i, err)
		}
	}
	if cfg.Rand == nil {
		cfg.Rand = rand.Reader
	}
	return &Server{
		cfg:     cfg,
		gate:    newGate(cfg),
		sources: sourceTable{limits: cfg.Limits, known: map[netip.Prefix]*source{}},
		totals:  Stats{Drops: map[Reason]uint64{}},
		members: map[datagram.Origin]*member{},
		rooms:   map[roomkey.RoomID]*room{},
		ended:   map[roomkey.RoomID]time.Time{},
		plain:   make([]byte, 0, datagram.MaxSize),
	}, nil
}

// Drain makes the relay refuse new rooms. Those that are open carry on.
func (s *Server) Drain() { s.draining = true }

// Receive implements [datagram.Machine].
func (s *Server) Receive(now time.Time, d datagram.Datagram) {
	s.totals.BytesIn += uint64(len(d.Data))
	switch kind := wire.KindOf(d.Data); {
	case len(d.Data) > datagram.MaxSize:
		s.drop(dropMalformed)
	case kind == protocol.KindToRelay:
		s.receiveSealed(now, d)
	case kind == protocol.KindKnock:
		s.answerKnock(now, d)
	case kind == protocol.KindHello:
		s.answerHello(now, d)
	case binding.IsRequest(d.Data) && d.WebSocket == 0:
		s.answerSTUN(now, d)
	default:
		s.drop(dropMalformed)
	}
}

// receiveSealed tries the address's member and then its handshake. It may have
// both, so that a replayed Hello cannot unseat anyone.
func (s *Server) receiveSealed(now time.Time, d datagram.Datagram) {
	if m := s.members[d.Origin()]; m != nil {
		if frame, ok := m.channel.Open(s.plain, d.Data); ok {
			s.hearMember(now, m, frame)
			return
		}
	}
	if h := s.gate.pending[d.Origin()]; h != nil {
		if frame, ok := h.channel.Open(s.plain, d.Data); ok {
			s.hearApplicant(now, h, frame)
			return
		}
	}
	s.drop(dropUnauthentic)
}

// Advance implements [datagram.Machine].
func (s *Server) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	if !now.Before(s.nextSweep) {
		s.nextSweep = now.Add(sweepEvery)
		s.gate.expire(now)
		s.sources.expire(now)
		s.forgetEnds(now)
		s.roomList = slices.DeleteFunc(s.roomList, func(r *room) bool { return s.sweepRoom(now, r) })
	}
	if len(s.sending) == 0 {
		return s.out.Take(), s.nextSweep
	}
	if !now.Before(s.nextResend) {
		s.nextResend = now.Add(pace.FirstRetry / 2)
		s.sending = slices.DeleteFunc(s.sending, func(m *member) bool {
			m.sending = m.room != nil && !m.stream.Idle()
			if m.sending {
				s.flush(now, m)
			}
			return !m.sending
		})
	}
	return s.out.Take(), pace.Earlier(s.nextResend, s.nextSweep)
}

func (s *Server) send(d datagram.Datagram) {
	s.totals.BytesOut += uint64(len(d.Data))
	s.out.Add(d)
}
