// Package link is an encrypted channel to the other player, over whichever
// path works. It starts through the relay, punches a direct path when it can,
// and falls back when that dies, or when the relay proves to be the better way.
// The channel's keys stay the same throughout.
//
// It is a state machine. It must never send more than probes to an address
// that has not answered one, nor probe an address that the authenticated peer
// did not name or send from.
package link

import (
	"crypto/ed25519"
	"io"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// heartbeatAfter keeps a path's health known when no match is sending.
	heartbeatAfter = 50 * time.Millisecond
	// payloadGrace is added to that after a payload, since the next may be 50 ms away.
	payloadGrace = 25 * time.Millisecond
	// deafBit, in a frame's first byte, says "nothing is reaching me directly", or
	// during a detour "by the relay". It lets a path that is dead one way be noticed at no cost in bytes.
	deafBit = 0x80
)

// Config describes one end of a link.
type Config struct {
	Keys    roomkey.Keys
	Player  rollback.Player
	SeatKey ed25519.PrivateKey
	// Greeting is what this end says of itself after each handshake.
	Greeting protocol.Greeting
	// Dial makes this end open the handshake.
	Dial bool
	// RelayOnly keeps this end's addresses from the peer.
	RelayOnly bool

	Rand io.Reader
	Lie  wire.Rewrite
}

// Link is one end of a link.
type Link struct {
	cfg             Config
	pinned, peerKey secure.PublicKey

	dialer    *secure.Dialer
	dialRetry pace.Retry
	answered  pace.Every
	// current is the channel in use. A new handshake waits in pending until
	// the peer proves itself, so a replayed one cannot disturb the match.
	current, pending *conn
	shared           *secure.Channel // the last that was offered
	firstTrip        time.Duration

	paths paths

	offer protocol.Offer
	heard time.Time
	// heartbeat is when one is due, if nothing else is sent.
	heartbeat time.Time

	// unread is the frame or Greeting that Next has yet to return.
	unread []byte
	// offerOwed says that the present channel has not been sent the offer.
	offerOwed bool

	out                  datagram.Outbox
	plain, frame, sealed []byte
}

// New returns a link that is not yet connected.
func New(cfg Config) *Link {
	l := &Link{cfg: cfg, plain: make([]byte, 0, datagram.MaxSize)}
	if cfg.Dial {
		l.dial()
	}
	return l
}

// Pin refuses every later handshake but those of this seat key.
func (l *Link) Pin(peer secure.PublicKey) { l.pinned = peer }

// Connected reports whether there is a channel.
func (l *Link) Connected() bool { return l.current != nil }

// PeerKey returns the seat key that the peer proved in the last handshake.
func (l *Link) PeerKey() secure.PublicKey { return l.peerKey }

// Outgoing returns what to send, which is valid until the link is next used. A
// datagram with no Remote is for the relay to forward.
func (l *Link) Outgoing() []datagram.Datagram { return l.out.Take() }

// Disconnect drops the channel, to wait for another handshake.
func (l *Link) Disconnect() { l.current, l.paths = nil, paths{} }

// Heard returns when the peer was last heard from.
func (l *Link) Heard() time.Time { return l.heard }

// Idle reports whether all that was sent reliably has arrived.
func (l *Link) Idle() bool { return l.speaking() == nil || l.speaking().stream.Idle() }

// Busy reports whether so much is on its way that a message which can wait should.
func (l *Link) Busy() bool { return l.current != nil && l.current.stream.Backlog() > protocol.MaxState }

// Broken reports whether the peer has overrun the stream's bounds.
func (l *Link) Broken() bool { return l.current != nil && l.current.stream.Broken() }

// Advance sends what is due.
func (l *Link) Advance(turn *pace.Turn) {
	now := turn.Now
	l.advanceHandshake(turn)
	if l.current == nil {
		return
	}
	l.advanceRace(turn)
	l.advanceDetour(turn)
	l.advancePaths(turn)
	l.current.stream.Flush(turn, func(frame []byte) { l.send(now, frame) })
	if turn.Reached(l.heartbeat) {
		l.frame = append(l.frame[:0], byte(protocol.KindHeartbeat))
		l.send(now, l.frame)
		turn.WakeBy(now.Add(heartbeatAfter))
	}
}

// SendPayload sends one of rollback's payloads, once.
func (l *Link) SendPayload(now time.Time, payload []byte) {
	if l.current != nil {
		l.frame = append(append(l.frame[:0], byte(protocol.KindPayload)), payload...)
		l.send(now, l.frame)
		l.heartbeat = l.heartbeat.Add(payloadGrace)
	}
}

// SendFrame sends a piece of a transfer, or a receipt for one, once. It may change frame.
func (l *Link) SendFrame(now time.Time, frame []byte) {
	if l.current == nil {
		return
	}
	// A transfer needs room more than speed, and the relay's is rationed. So it takes no detour.
	if l.paths.detour.taken() && l.paths.bestWorks(now) {
		l.sendDirect(now, l.paths.best, frame)
	} else {
		l.send(now, frame)
	}
}

// ForwardsFrames reports whether SendFrame now sends through the relay, whether or not directly too.
func (l *Link) ForwardsFrames(now time.Time) bool { return !l.paths.bestWorks(now) }

// SendReliably repeats m until this channel has carried it.
func (l *Link) SendReliably(m wire.Message) {
	if c := l.speaking(); c != nil {
		l.cfg.Lie.Send(m, c.stream.Send)
	}
}

// send uses the chosen path. While that is in doubt both carry every frame, so
// falling back loses nothing.
func (l *Link) send(now time.Time, frame []byte) {
	l.heartbeat = now.Add(heartbeatAfter)
	inDoubt, detour := !l.paths.healthy(now), l.paths.detour.taken()
	wantsDirect := inDoubt || !detour
	if wantsDirect && l.HasDirect() {
		l.sendDirect(now, l.paths.best, frame)
	}
	if inDoubt || detour {
		l.forward(l.seal(now, frame))
	}
}

func (l *Link) forward(data []byte) { l.out.Add(datagram.Datagram{Data: data}) }

func (l *Link) sendDirect(now time.Time, to datagram.Datagram, frame []byte) {
	to.Data = l.seal(now, frame)
	l.out.Add(to)
}

func (l *Link) seal(now time.Time, frame []byte) []byte {
	if l.paths.deaf(now) {
		frame[0] |= deafBit
	}
	l.sealed = l.current.channel.Seal(l.sealed[:0], protocol.KindPeer, frame)
	return l.sealed
}

// Receive takes a datagram from the peer and reports whether it was genuine.
// One that the relay forwarded has no Remote. Call Next until it reports false
// before the next Receive.
func (l *Link) Receive(now time.Time, d datagram.Datagram) bool {
	direct := d.Remote.IsValid()
	if direct && l.cfg.RelayOnly {
		return false
	}
	if l.current != nil && wire.KindOf(d.Data) == protocol.KindPeer {
		if frame, ok := l.current.channel.Open(l.plain, d.Data); ok && len(frame) > 0 {
			l.hear(now, d, frame)
			return true
		}
	}
	return !direct && l.hearHandshake(now, d.Data)
}

func (l *Link) hear(now time.Time, from datagram.Datagram, frame []byte) {
	l.heard = now
	l.paths.peerDeaf = frame[0]&deafBit != 0
	frame[0] &^= deafBit
	if from.Remote.IsValid() {
		l.paths.heard = now
		l.learn(from)
		// The peer has taken a direct path, and will give it up unless this end follows soon.
		if !l.HasDirect() && wire.KindOf(frame) != protocol.KindProbe {
			l.paths.probeSoon()
		}
	} else {
		l.paths.heardRelayed = now
	}
	switch wire.KindOf(frame) {
	case protocol.KindPayload, protocol.KindPiece, protocol.KindReceipt:
		l.unread = frame
	case protocol.KindProbe, protocol.KindProbeAnswer:
		l.hearProbe(now, from, frame)
	case protocol.KindSegment:
		l.current.stream.Receive(frame)
	}
}

// Next returns the peer's next payload or message, which is valid until the
// next Receive. A Greeting marks a new handshake: nothing that was sent or
// received before it is delivered after it.
func (l *Link) Next(now time.Time) ([]byte, bool) {
	if message := l.unread; message != nil {
		l.unread = nil
		return message, true
	}
	// The offer follows whatever the caller has said in answer to the Greeting.
	if l.offerOwed {
		l.offerOwed = false
		l.sendOffer()
	}
	for l.current != nil {
		message, ok := l.current.stream.Next()
		if !ok {
			break
		}
		if !l.useUp(now, message) {
			return message, true
		}
	}
	return nil, false
}

// useUp reports whether message was for the link itself.
func (l *Link) useUp(now time.Time, message []byte) bool {
	switch wire.KindOf(message) {
	case protocol.KindOffer:
		l.hearOffer(now, message)
		return true
	case protocol.KindSwitch:
		l.hearSwitch(now, message)
		return true
	case protocol.KindPrimed:
		l.paths.unprimed = max(l.paths.unprimed-1, 0)
		l.paths.probeSoon()
		return true
	}
	// A second Greeting proves nothing.
	return wire.KindOf(message) == protocol.KindGreeting
}
