// Package room is a seat's or spectator's place at the relay, and the relay
// itself for a host that runs its own. Every datagram of a seat leaves through
// it. It says what stands in the way, and never gives up by itself.
package room

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

// inMemory is where a host and the relay inside it see each other. The prefix
// is reserved for discarding, so no real datagram has reason to come from it.
var inMemory = netip.MustParseAddrPort("[100::1]:1")

// Room is one place in a room. Each turn opens with Begin and closes with Exchange and Outgoing.
type Room struct {
	*relayclient.Client
	server *relay.Server // nil unless the relay is in this process
	grant  protocol.Admitted

	opened, newWay, entered time.Time
	// ran is the last turn, and woke the first after this process was paused.
	ran, woke time.Time
	silent    bool
	faltered  time.Time

	// out has all that is sent. It is sorted into outward, for the socket, and
	// the relay in this process, whose answers to the client wait in inward.
	out, outward datagram.Outbox
	inward       queue
	inbox        queue // the relay's messages
}

// queue is an outbox that is read one datagram at a time. Nothing may be added until all are read.
type queue struct {
	datagram.Outbox
	unread []datagram.Datagram
}

func (q *queue) next() (d datagram.Datagram, ok bool) {
	if len(q.unread) == 0 {
		q.unread = q.Take()
	}
	if len(q.unread) == 0 {
		return d, false
	}
	d, q.unread = q.unread[0], q.unread[1:]
	return d, true
}

// New returns a room whose client is described by cfg, less its Out and
// Deliver. If own is not nil, the client talks to that relay, in memory.
func New(cfg relayclient.Config, own *relay.Server) *Room {
	r := &Room{server: own}
	cfg.Out, cfg.Deliver = &r.out, r.hear
	if own != nil {
		cfg.Hosts = []netip.AddrPort{inMemory}
	}
	r.Client = relayclient.New(cfg)
	return r
}

func (r *Room) hear(now time.Time, message []byte) {
	if wire.KindOf(message) == protocol.KindAdmitted {
		// A host must not pass for a third party, so a relay that was once inside it always is.
		embedded := r.grant.Embedded || r.HostChannel() != nil
		wire.Unmarshal(message, &r.grant)
		r.grant.Embedded = r.grant.Embedded || embedded
		r.falter(now)
		r.entered = cmp.Or(r.entered, now)
	}
	r.inbox.Add(datagram.Datagram{Data: message})
}

// Next returns the relay's next message. Call it until there is none. The client
// reads no datagram until the caller has acted on the messages of the last.
func (r *Room) Next(now time.Time) (message []byte, ok bool) {
	for {
		if message, ok := r.inbox.next(); ok {
			return message.Data, true
		}
		answer, ok := r.inward.next()
		if !ok {
			return nil, false
		}
		r.Client.Receive(now, answer)
	}
}

// Begin notes the time, and whether the relay has fallen silent.
func (r *Room) Begin(turn *pace.Turn) {
	// A process that was stopped has not been listening, which is no fault of the relay's.
	paused := turn.Now.Sub(r.ran) > protocol.RelayPatience/2
	if paused && !r.silent {
		r.woke = turn.Now
	}
	r.opened, r.ran = cmp.Or(r.opened, turn.Now), turn.Now
	r.silent = turn.Waited(r.Heard(), protocol.RelayPatience) && turn.Waited(r.woke, protocol.RelayPatience)
	if r.silent {
		r.falter(turn.Now)
	}
}

func (r *Room) falter(now time.Time) {
	if hadPlace := !r.entered.IsZero(); hadPlace {
		r.faltered = now
	}
}

// Receive reports whether d was for the relay's client, or the relay in this process.
func (r *Room) Receive(now time.Time, d datagram.Datagram) bool {
	switch wire.KindOf(d.Data) {
	case protocol.KindCookie, protocol.KindWelcome, protocol.KindFromRelay, protocol.KindOpener:
		return r.server == nil && r.Client.Receive(now, d)
	case protocol.KindKnock, protocol.KindHello, protocol.KindToRelay:
		if r.server != nil && d.Remote != inMemory {
			r.server.Receive(now, d)
			r.carry(&pace.Turn{Now: now})
			return true
		}
	}
	return false
}

// Post queues datagrams for the socket. One with no Remote goes to the other
// player by way of the relay.
func (r *Room) Post(now time.Time, datagrams []datagram.Datagram) {
	for _, d := range datagrams {
		if d.Remote.IsValid() || d.Closes() {
			r.out.Add(d)
		} else {
			r.Forward(now, d.Data)
		}
	}
}

// Exchange lets the client and any relay in this process do what is due.
func (r *Room) Exchange(turn *pace.Turn) {
	r.Advance(turn)
	r.carry(turn)
}

// carry takes datagrams once each way between the client and the relay in this process.
func (r *Room) carry(turn *pace.Turn) {
	for _, d := range r.out.Take() {
		if d.Remote == inMemory && r.server != nil {
			r.server.Receive(turn.Now, d)
		} else {
			r.outward.Add(d)
		}
	}
	if r.server == nil {
		return
	}
	send, wake := r.server.Advance(turn.Now)
	turn.WakeBy(wake)
	for _, d := range send {
		if d.Remote == inMemory {
			r.inward.Add(d)
			turn.WakeBy(turn.Now)
		} else {
			r.outward.Add(d)
		}
	}
}

// Outgoing returns what to send, as [datagram.Machine]'s Advance does.
func (r *Room) Outgoing() []datagram.Datagram { return r.outward.Take() }

// Grant returns what the relay said of itself when it last gave the place.
func (r *Room) Grant() protocol.Admitted { return r.grant }

// Opened returns the time of the first turn.
func (r *Room) Opened() time.Time { return r.opened }

// Entered returns when the relay first gave the place, or the zero time.
func (r *Room) Entered() time.Time { return r.entered }

// Silent reports whether the relay has stopped answering.
func (r *Room) Silent() bool { return r.silent }

// Faltered returns when the relay was last silent or had to give the place again, or the zero time.
func (r *Room) Faltered() time.Time { return r.faltered }

// OwnRelay reports whether the relay is in this process.
func (r *Room) OwnRelay() bool { return r.server != nil }

// PeerChannel returns a channel to the other player that the room has already, or nil. There is one if the relay is inside the host.
func (r *Room) PeerChannel() *secure.Channel {
	if r.server != nil {
		return r.server.GuestChannel()
	}
	return r.HostChannel()
}

// OwnStats returns the figures of the relay in this process, or none.
func (r *Room) OwnStats() relay.Stats {
	if r.server == nil {
		return relay.Stats{}
	}
	return r.server.Stats()
}
