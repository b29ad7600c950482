package relay

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/sources"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// A cookie is good in its own period and the next. A client uses it within a round trip.
	cookiePeriod = 10 * time.Second
	// handshakeLife outlasts a guest's patience with a room that is not open yet.
	handshakeLife = 6 * time.Second
	// maxHandshakes bounds those that have not led to a room. Past it the
	// oldest goes, which at the default rate is already four seconds old.
	maxHandshakes = 4096
)

// gate deals with addresses that are not in a room.
type gate struct {
	mac        hash.Hash
	scratch    []byte
	handshakes *rate.Limiter
	pending    map[datagram.Origin]*applicant
	queue      []*applicant // oldest first

	stun *sources.Rate
}

// applicant is a client that has made a handshake but is not in a room.
type applicant struct {
	endpoint
	room           roomkey.RoomID
	hello, welcome secure.Message
	opened         time.Time
	enter          *protocol.Enter // once its signatures have been checked
	refused        protocol.Refusal
}

func newGate(cfg Config) gate {
	var secret [32 + 8]byte
	secure.Fill(cfg.Rand, secret[:])
	return gate{
		mac:        hmac.New(sha256.New, secret[:32]),
		handshakes: perSecond(cfg.Limits.HandshakesPerSecond, 1),
		pending:    map[datagram.Origin]*applicant{},
		stun:       sources.NewRate(cfg.Limits.STUNPerSecond, binary.LittleEndian.Uint64(secret[32:])),
	}
}

// perSecond allows n a second, and as many seconds' worth at once.
func perSecond(n, seconds int) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(max(n, 1)), max(n, 1)*seconds)
}

// token can be recomputed from the address and the time, so it needs no memory.
func (g *gate) token(now time.Time, from datagram.Origin) protocol.Token {
	ip := from.Remote.Addr().As16()
	b := binary.BigEndian.AppendUint64(g.scratch[:0], uint64(now.UnixNano()/int64(cookiePeriod)))
	b = binary.BigEndian.AppendUint16(append(b, ip[:]...), from.Remote.Port())
	b = binary.BigEndian.AppendUint32(b, uint32(from.WebSocket))
	g.mac.Reset()
	g.mac.Write(b)
	g.scratch = g.mac.Sum(b[:0])
	return protocol.Token(g.scratch)
}

func (g *gate) proves(now time.Time, from datagram.Origin, token protocol.Token) bool {
	current, previous := g.token(now, from), g.token(now.Add(-cookiePeriod), from)
	return hmac.Equal(token[:], current[:]) || hmac.Equal(token[:], previous[:])
}

func (g *gate) expire(now time.Time) {
	for len(g.queue) > 0 {
		crowded, stale := len(g.queue) > maxHandshakes, now.Sub(g.queue[0].opened) > handshakeLife
		if !crowded && !stale {
			return
		}
		g.forget(g.queue[0])
		g.queue[0], g.queue = nil, g.queue[1:]
	}
}

func (g *gate) forget(a *applicant) {
	if g.pending[a.origin] == a {
		delete(g.pending, a.origin)
	}
}

// serves reports whether room may be used here, and the code's key if it is known.
func (s *Server) serves(room roomkey.RoomID) (key [32]byte, ok bool) {
	i := slices.IndexFunc(s.cfg.Only, func(k roomkey.Keys) bool { return k.Room == room })
	if i < 0 {
		return key, !s.embedded()
	}
	return s.cfg.Only[i].Shared, true
}

func (s *Server) answerKnock(now time.Time, d datagram.Datagram) {
	var knock protocol.Knock
	if !wire.Unmarshal(d.Data, &knock) {
		s.drop(dropMalformed)
		return
	}
	if _, ok := s.serves(knock.Room); !ok {
		s.drop(dropOtherRoom)
		return
	}
	s.sealed = wire.Marshal(s.sealed[:0], &protocol.Cookie{Version: protocol.Version, Nonce: knock.Nonce, Token: s.gate.token(now, d.Origin())})
	s.send(d.Reply(s.sealed))
	if knock.Version != protocol.Version {
		s.tellTurnedAway(now, knock)
	}
}

// tellTurnedAway lets a host know why its friend does not come.
func (s *Server) tellTurnedAway(now time.Time, knock protocol.Knock) {
	r := s.rooms[knock.Room]
	if r == nil || r.id != knock.Room {
		return
	}
	if host := r.seats[protocol.Host]; host != nil && r.turnedAway.Due(now, warnEvery) {
		s.sendMessage(&host.endpoint, &protocol.TurnedAway{Version: knock.Version})
	}
}

func (s *Server) answerHello(now time.Time, d datagram.Datagram) {
	var hello protocol.Hello
	if !wire.Unmarshal(d.Data, &hello) {
		s.drop(dropMalformed)
		return
	}
	if !s.gate.proves(now, d.Origin(), hello.Token) {
		s.drop(dropBadCookie)
		return
	}
	a := s.gate.pending[d.Origin()]
	if a == nil || a.hello != hello.Noise {
		if a = s.shakeHands(now, d, &hello); a == nil {
			return
		}
	}
	s.send(d.Reply(wire.Marshal(nil, &protocol.Handshake{Step: protocol.KindWelcome, Noise: a.welcome})))
}

func (s *Server) shakeHands(now time.Time, d datagram.Datagram, hello *protocol.Hello) *applicant {
	key, ok := s.serves(hello.Room)
	if !ok {
		s.drop(dropOtherRoom)
		return nil
	}
	if src := s.sources.of(now, d.Remote); src == nil || !src.handshakes.AllowN(now, 1) || !s.gate.handshakes.AllowN(now, 1) {
		s.drop(dropHandshakeRate)
		return nil
	}
	welcome, channel := secure.Accept(protocol.RelayContext(hello.Room), key, hello.Noise, s.cfg.Rand)
	if channel == nil {
		s.drop(dropBadHandshake)
		return nil
	}
	a := &applicant{
		endpoint: endpoint{origin: d.Origin(), local: d.Local, channel: channel},
		room:     hello.Room, hello: hello.Noise, welcome: welcome, opened: now,
	}
	s.gate.pending[a.origin], s.gate.queue = a, append(s.gate.queue, a)
	s.gate.expire(now)
	return a
}

func (s *Server) answerSTUN(now time.Time, d datagram.Datagram) {
	if !s.gate.stun.Allow(now, d.Remote) {
		s.drop(dropSTUNRate)
		return
	}
	answer := binding.Answer(d.Data, d.Remote)
	if answer == nil {
		s.drop(dropMalformed)
		return
	}
	s.send(d.Reply(answer))
}
