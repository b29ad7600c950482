package link

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A handshake always goes through the relay:
//
//	dialer  -> PeerHello
//	        <- PeerAnswer, then Identity
//	        -> Identity
//
// The Noise messages prove the code. Each Identity proves a seat key.

// pendingLife is how long a handshake may wait for the peer's Identity.
const pendingLife = 5 * time.Second

// conn is the channel from one handshake.
type conn struct {
	channel       *secure.Channel
	stream        *stream.Stream
	opened        time.Time
	dialled       bool
	hello, answer secure.Message // kept by the side that answered, to repeat it
}

func (l *Link) newConn(now time.Time, channel *secure.Channel) *conn {
	c := &conn{channel: channel, stream: stream.New(protocol.MaxPeerBacklog, protocol.MaxPeerMessage), opened: now}
	c.stream.Send(&protocol.Identity{Proof: secure.Sign(l.cfg.SeatKey, protocol.SignSeat, channel.Binding())})
	return c
}

func (l *Link) dial() { l.dialer = secure.Dial(protocol.PeerSecret(l.cfg.Keys), l.cfg.Rand) }

// halfOpen reports whether this end dialled and finished a handshake that the peer may not have.
func (l *Link) halfOpen() bool {
	return l.current != nil && l.current.dialled && !l.current.stream.Acknowledged()
}

func (l *Link) advanceHandshake(turn *pace.Turn) {
	if l.pending != nil && turn.Waited(l.pending.opened, pendingLife) {
		l.pending = nil
		if l.cfg.Dial && l.current == nil {
			l.dial()
		}
	}
	// By now the peer has given up waiting for this end's Identity, and cannot read the channel.
	if l.halfOpen() && turn.Waited(l.current.opened, pendingLife) {
		l.Disconnect()
		l.dial()
	}
	if l.dialer != nil && turn.Retry(&l.dialRetry) {
		l.forward(wire.Marshal(nil, &protocol.Handshake{Step: protocol.KindPeerHello, Noise: l.dialer.Hello}))
	}
	if c := l.pending; c != nil {
		c.stream.Flush(turn, func(frame []byte) { l.forward(c.channel.Seal(nil, protocol.KindPeer, frame)) })
	}
}

func (l *Link) hearHandshake(now time.Time, data []byte) bool {
	step := protocol.Handshake{Step: wire.KindOf(data)}
	switch {
	case step.Step == protocol.KindPeer:
		return l.pending != nil && l.hearPending(now, data)
	case !wire.Unmarshal(data, &step):
		return false
	case step.Step == protocol.KindPeerHello:
		return l.answer(now, step.Noise)
	case step.Step == protocol.KindPeerAnswer && l.dialer != nil:
		if channel := l.dialer.Finish(step.Noise); channel != nil {
			l.dialer, l.pending = nil, l.newConn(now, channel)
			l.pending.dialled = true
			return true
		}
	}
	return false
}

func (l *Link) answer(now time.Time, hello secure.Message) bool {
	// If both ends dial, the guest's handshake is the one that goes ahead.
	oursGoesAhead := l.cfg.Player == rollback.Guest && l.current == nil
	alreadyInUse := l.current != nil && l.current.hello == hello
	if oursGoesAhead || alreadyInUse {
		return false
	}
	if l.pending == nil || l.pending.hello != hello {
		if !l.answered.Due(now, pace.FirstRetry/2) {
			return false
		}
		answer, channel := secure.Accept(protocol.PeerSecret(l.cfg.Keys), hello, l.cfg.Rand)
		if channel == nil {
			return false
		}
		l.dialer, l.pending = nil, l.newConn(now, channel)
		l.pending.hello, l.pending.answer = hello, answer
	}
	l.forward(wire.Marshal(nil, &protocol.Handshake{Step: protocol.KindPeerAnswer, Noise: l.pending.answer}))
	return true
}

// mayBePeer reports whether the holder of a seat key may take the other seat.
func (l *Link) mayBePeer(key secure.PublicKey) bool {
	if key == secure.Public(l.cfg.SeatKey) {
		return false
	}
	seatIsOpen := l.pinned == secure.PublicKey{}
	return seatIsOpen || key == l.pinned
}

// hearPending waits for the peer's Identity, and then puts the new channel in use.
func (l *Link) hearPending(now time.Time, data []byte) bool {
	c := l.pending
	frame, ok := c.channel.Open(l.plain, data)
	if !ok || len(frame) == 0 {
		return false
	}
	frame[0] &^= deafBit
	c.stream.Receive(frame)
	message, ok := c.stream.Next()
	if !ok {
		return true
	}
	l.pending = nil
	var id protocol.Identity
	if !wire.Unmarshal(message, &id) || !l.mayBePeer(id.Key) || !id.Verify(protocol.SignSeat, c.channel.Binding()) {
		return false
	}
	l.current, l.heard, l.paths = c, now, paths{heardRelayed: now}
	l.peerKey, l.unread, l.offerOwed = id.Key, message, true
	return true
}
