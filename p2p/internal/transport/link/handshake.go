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

// A handshake goes through the relay:
//
//	dialer  -> PeerHello
//	        <- PeerAnswer
//	        -> Greeting
//	        <- Greeting, and whatever else is ready
//
// The Noise messages prove the code, and each Greeting a seat key. With the relay inside the host,
// the guest's handshake with that has done the first two steps already: see [Link.Share].

// pendingLife is how long a handshake may wait for the peer's Greeting.
const pendingLife = 5 * time.Second

// conn is the channel from one handshake.
type conn struct {
	channel       *secure.Channel
	stream        *stream.Stream
	opened        time.Time
	greeted       bool           // this end has sent its Greeting
	hello, answer secure.Message // kept by the side that answered, to repeat it
}

func newConn(now time.Time, channel *secure.Channel) *conn {
	return &conn{channel: channel, stream: stream.New(protocol.MaxPeerBacklog, protocol.MaxPeerMessage), opened: now}
}

func (l *Link) dial() { l.dialer = secure.Dial(protocol.PeerContext(l.cfg.Keys.Room), l.cfg.Rand) }

// finishDial has the dialer speak first. It is in no match, or it would have a channel.
func (l *Link) finishDial(now time.Time, channel *secure.Channel) {
	l.dialer, l.pending = nil, newConn(now, channel)
	l.greet(l.pending, false)
}

// Share offers a channel that leads to the peer and is keyed by the code, or nil. It saves
// a guest who has none the handshake. Its other user must seal other kinds than KindPeer.
func (l *Link) Share(now time.Time, channel *secure.Channel) {
	if channel == nil || channel == l.shared {
		return
	}
	l.shared = channel
	if l.cfg.Player == rollback.Guest && l.current == nil {
		l.finishDial(now, channel)
	} else if l.cfg.Player == rollback.Host {
		l.awaitGreeting(now, channel)
	}
}

// Greet answers the peer's Greeting, unless that was itself the answer. It says whether this side is in a match.
func (l *Link) Greet(playing bool) {
	if l.current != nil && !l.current.greeted {
		l.greet(l.current, playing)
	}
}

func (l *Link) greet(c *conn, playing bool) {
	ours := l.cfg.Greeting
	ours.Seat, ours.Playing = secure.Sign(l.cfg.SeatKey, protocol.SignSeat, c.channel.Binding()), playing
	c.greeted = true
	l.SendReliably(&ours)
}

// speaking returns the channel on which this end has greeted, or nil. A dialer may say more before it has its answer, such as goodbye.
func (l *Link) speaking() *conn {
	if l.current == nil && l.pending != nil && l.pending.greeted {
		return l.pending
	}
	return l.current
}

func (l *Link) advanceHandshake(turn *pace.Turn) {
	if l.pending != nil && turn.Waited(l.pending.opened, pendingLife) {
		l.dropPending()
	}
	if l.dialer != nil && turn.Hurry(&l.dialRetry) {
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
		if channel := l.dialer.Finish(step.Noise, l.cfg.Keys.Shared); channel != nil {
			l.finishDial(now, channel)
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
		answer, channel := secure.Accept(protocol.PeerContext(l.cfg.Keys.Room), l.cfg.Keys.Shared, hello, l.cfg.Rand)
		if channel == nil {
			return false
		}
		l.awaitGreeting(now, channel)
		l.pending.hello, l.pending.answer = hello, answer
	}
	l.forward(wire.Marshal(nil, &protocol.Handshake{Step: protocol.KindPeerAnswer, Noise: l.pending.answer}))
	return true
}

// awaitGreeting is finishDial for the end that answers.
func (l *Link) awaitGreeting(now time.Time, channel *secure.Channel) {
	l.dropPending()
	l.pending = newConn(now, channel)
}

// dropPending gives up the handshake that is under way. If this end had dialled it, it dials again.
func (l *Link) dropPending() {
	if l.pending != nil && l.pending.greeted {
		l.dial()
	}
	l.pending = nil
}

// mayBePeer reports whether the holder of a seat key may take the other seat.
func (l *Link) mayBePeer(key secure.PublicKey) bool {
	if key == secure.Public(l.cfg.SeatKey) {
		return false
	}
	seatIsOpen := l.pinned == secure.PublicKey{}
	return seatIsOpen || key == l.pinned
}

// hearPending waits for the peer's Greeting, and then puts the new channel in use.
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
	var theirs protocol.Greeting
	if !wire.Unmarshal(message, &theirs) || !l.mayBePeer(theirs.Seat.Key) || !theirs.Seat.Verify(protocol.SignSeat, c.channel.Binding()) {
		l.dropPending()
		return false
	}
	l.current, l.pending, l.dialer = c, nil, nil
	l.heard, l.paths = now, paths{heardRelayed: now}
	l.peerKey, l.unread, l.offerOwed = theirs.Seat.Key, message, true
	if l.firstTrip = 0; c.greeted {
		l.firstTrip = now.Sub(c.opened)
	}
	return true
}

// FirstTrip returns how long this end's Greeting took to be answered, a repeat included, or zero if it was itself the answer.
func (l *Link) FirstTrip() time.Duration { return l.firstTrip }
