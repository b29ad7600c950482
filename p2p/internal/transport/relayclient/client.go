// Package relayclient keeps one player or spectator in a relay's room. It
// finds the relay, makes the handshake, asks for its place, and does all that
// again whenever the relay falls silent, which is how it survives a restarted
// relay and a changed address alike. It is a state machine, and it never gives
// up: how long to wait is its owner's choice.
package relayclient

import (
	"crypto/ed25519"
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// pingAfter is the longest the client stays quiet, or lets the relay. It
	// holds the seat and the NAT's mapping.
	pingAfter = 500 * time.Millisecond
	// redialAfter is the silence at which a new handshake starts. The old
	// channel stays in use until that succeeds, so a false alarm costs nothing.
	redialAfter = time.Second
	// unheardAfter is the same for a relay that only passes on the other player's
	// frames, and answers nothing: the way there may be dead while the way back is not.
	unheardAfter = 2 * time.Second
	// maxEarly is a greeting, a set-up and a first payload or two.
	maxEarly = 4
	// farewells is how often Leave is sent. Nothing answers it; if all are
	// lost, the room expires.
	farewells = 3
)

// Config describes a client.
type Config struct {
	Keys    roomkey.Keys
	Role    protocol.Role
	SeatKey ed25519.PrivateKey // nil for a watcher
	Game    string
	Rules   uint16

	// Relay lists the addresses of a public relay.
	Relay []netip.AddrPort
	// WebSocket says that what is sent to [datagram.WebRelay] reaches that relay too.
	WebSocket bool
	// Hosts are where a relay inside the host may be, and Broadcasts are tried
	// too if none answers at once. Such a relay must prove that it knows the code.
	Hosts, Broadcasts []netip.AddrPort
	// Neighbours are each knocked at once, if that does not find the room either.
	Neighbours []netip.AddrPort

	Lie  wire.Rewrite
	Rand io.Reader
	Out  *datagram.Outbox
	// Deliver is given each of the relay's messages that the client does not
	// use up itself, Admitted and Refused included. The message is valid only
	// for the call. After each Admitted, what was sent reliably may have been lost.
	Deliver func(now time.Time, message []byte)
}

// Client is a relay's client.
type Client struct {
	cfg     Config
	process uint64
	roster  *protocol.Roster
	dial    *dial
	conn    *conn
	heard   time.Time
	left    bool
	web     fallback
	// named are the host's addresses as SetHosts last gave them. Knocks at primed go no further than this side's router.
	named, primed []netip.AddrPort

	// Refusal is the relay's last answer to a request for a place, if that was no.
	Refusal protocol.Refusal
	// Answered says whether any relay has answered a knock, and Version is the
	// protocol that the last one spoke. Neither is authenticated.
	Answered bool
	Version  uint16

	plain, frame, sealed []byte
}

// conn is the channel from one handshake.
type conn struct {
	addr        netip.AddrPort
	channel     *secure.Channel
	stream      *stream.Stream
	enter       protocol.Enter // repeated until admitted
	early       [][]byte       // Forwards that have overtaken the first admission
	enterRetry  pace.Retry
	admitted    bool
	public      bool // not keyed by the code
	heard, sent time.Time
	answered    time.Time // when the relay last said anything of its own
	ping        pace.Retry
	// movedTo is where a relay inside a host was last heard from, if not at addr. Only a handshake can prove it.
	movedTo netip.AddrPort
}

// New returns a client that starts knocking at its first Advance.
func New(cfg Config) *Client {
	return &Client{cfg: cfg, process: secure.Uint64(cfg.Rand), plain: make([]byte, 0, datagram.MaxSize)}
}

// SetRoster gives the client the roster with which to open the room, now or
// after the relay restarts.
func (c *Client) SetRoster(roster protocol.Roster) { c.roster = &roster }

// SetHosts replaces the addresses that a host has published, and knocks at them at once if the client is knocking.
func (c *Client) SetHosts(open, primed []netip.AddrPort) {
	c.named, c.primed = open, primed
	c.knockSoon()
}

// SetRelay replaces the relay's addresses, as when its name has come to mean others.
func (c *Client) SetRelay(addrs []netip.AddrPort) {
	c.cfg.Relay = addrs
	c.knockSoon()
}

// SetLAN replaces the Broadcasts and Neighbours, as when the machine has joined another network.
func (c *Client) SetLAN(broadcasts, neighbours []netip.AddrPort) {
	c.cfg.Broadcasts, c.cfg.Neighbours = broadcasts, neighbours
	c.knockSoon()
}

// Admitted reports whether the client has its place, as far as it knows.
func (c *Client) Admitted() bool { return c.conn != nil && c.conn.admitted }

// Heard returns when the relay last spoke to the client in its room, or the
// zero time if it never has.
func (c *Client) Heard() time.Time { return c.heard }

// Addr returns the relay's address, once there is a channel to it.
func (c *Client) Addr() netip.AddrPort {
	if c.conn == nil {
		return netip.AddrPort{}
	}
	return c.conn.addr
}

// Connected reports whether there is a channel to a relay, with a place or without.
func (c *Client) Connected() bool { return c.conn != nil }

// HostChannel returns the channel if it is keyed by the code, as only that to a relay inside the host can be, or else nil.
func (c *Client) HostChannel() *secure.Channel {
	if c.conn == nil || c.conn.public {
		return nil
	}
	return c.conn.channel
}

// Advance sends what is due.
func (c *Client) Advance(turn *pace.Turn) {
	if c.left {
		return
	}
	conn := c.conn
	lost := conn == nil || turn.Waited(conn.heard, redialAfter) || turn.Waited(conn.answered, unheardAfter) || c.lookingElsewhere()
	if lost || c.seeksUDP(turn) {
		c.knock(turn, c.triesWebSocket(turn, lost))
	}
	if conn == nil {
		return
	}
	if conn.admitted {
		c.keepAlive(turn)
	} else if turn.Hurry(&conn.enterRetry) {
		c.sendFrame(turn.Now, wire.Marshal(nil, &conn.enter))
	}
}

func (c *Client) keepAlive(turn *pace.Turn) {
	conn := c.conn
	conn.stream.Flush(turn, func(frame []byte) { c.sendFrame(turn.Now, frame) })
	quiet := turn.Waited(conn.answered, pingAfter) || turn.Waited(conn.sent, pingAfter)
	if quiet && turn.Retry(&conn.ping) {
		c.Send(turn.Now, protocol.Signal(protocol.KindPing))
	}
}

// Receive reports whether d was a genuine datagram for this client.
func (c *Client) Receive(now time.Time, d datagram.Datagram) bool {
	switch kind := wire.KindOf(d.Data); {
	case c.left:
		return false
	case kind == protocol.KindFromRelay && c.conn != nil:
		frame, ok := c.conn.channel.Open(c.plain, d.Data)
		if ok {
			c.hear(now, d.Remote, frame)
		}
		return ok
	case c.dial != nil:
		return c.hearDial(now, d)
	}
	return false
}

func (c *Client) hear(now time.Time, from netip.AddrPort, frame []byte) {
	conn := c.conn
	// A host with a new address can still be heard, but no longer hears. That must lead to a new dial, as silence does.
	moved := !conn.public && from != conn.addr
	if moved {
		conn.movedTo = from
	} else {
		conn.heard = now
	}
	isAnswer := !moved && wire.KindOf(frame) != protocol.KindForward
	if isAnswer {
		conn.answered, conn.ping = now, pace.Retry{}
	}
	if conn.admitted || wire.KindOf(frame) == protocol.KindAdmitted {
		c.heard = now
	}
	var refused protocol.Refused
	switch kind := wire.KindOf(frame); {
	case kind == protocol.KindPing:
		// Being heard is all that it is for.
	case kind == protocol.KindAdmitted:
		c.hearAdmitted(now, frame)
	case kind == protocol.KindForward && c.heard.IsZero():
		if len(conn.early) < maxEarly {
			conn.early = append(conn.early, slices.Clone(frame))
		}
	case kind == protocol.KindSegment:
		conn.stream.Receive(frame)
		for message, ok := conn.stream.Next(); ok; message, ok = conn.stream.Next() {
			c.cfg.Deliver(now, message)
		}
	case !conn.admitted && kind == protocol.KindRefused && wire.Unmarshal(frame, &refused):
		c.Refusal = refused.Why
	default:
		c.cfg.Deliver(now, frame)
	}
	if isAnswer && !c.lookingElsewhere() {
		c.web.lostAt = time.Time{}
		if !c.ByWebSocket() {
			c.dial = nil
		}
	}
}

func (c *Client) hearAdmitted(now time.Time, frame []byte) {
	conn := c.conn
	if conn.admitted {
		return
	}
	conn.admitted, c.Refusal = true, 0
	c.cfg.Deliver(now, frame)
	for _, forward := range conn.early {
		c.cfg.Deliver(now, forward)
	}
	conn.early = nil
}

// lookingElsewhere reports whether a channel that still answers is of no use:
// its stream is broken, or the relay lacks the room, which may be on the LAN.
func (c *Client) lookingElsewhere() bool {
	if c.conn == nil {
		return false
	}
	refusedByRelay := !c.conn.admitted && c.conn.public && c.Refusal != 0
	mayBeOnLAN := refusedByRelay && len(c.cfg.Hosts) > 0
	return c.conn.stream.Broken() || mayBeOnLAN
}

func (c *Client) sendFrame(now time.Time, frame []byte) {
	c.conn.sent = now
	c.sealed = c.conn.channel.Seal(c.sealed[:0], protocol.KindToRelay, frame)
	c.cfg.Out.Add(datagram.Datagram{Remote: c.conn.addr, Data: c.sealed})
}

// Send sends m once, if the client is in its room.
func (c *Client) Send(now time.Time, m wire.Message) {
	if c.Admitted() {
		c.cfg.Lie.Send(m, func(m wire.Message) {
			c.frame = wire.Marshal(c.frame[:0], m)
			c.sendFrame(now, c.frame)
		})
	}
}

// SendReliably repeats m until this channel has carried it, if the client is in its room.
func (c *Client) SendReliably(m wire.Message) {
	if c.Admitted() {
		c.cfg.Lie.Send(m, c.conn.stream.Send)
	}
}

// Idle reports whether all that was sent reliably has arrived.
func (c *Client) Idle() bool { return c.conn == nil || c.conn.stream.Idle() }

// Forward asks the relay to pass data to the other player. The first of it need not wait for a place: it goes with the request.
func (c *Client) Forward(now time.Time, data []byte) {
	switch conn := c.conn; {
	case c.Admitted():
		c.frame = append(append(c.frame[:0], byte(protocol.KindForward)), data...)
		c.sendFrame(now, c.frame)
	case conn != nil && c.heard.IsZero() && len(data) <= protocol.MaxEnterForward:
		conn.enter.Forward = slices.Clone(data)
	}
}

// Leave gives up the client's place, and stops it for good.
func (c *Client) Leave(now time.Time) {
	for range farewells {
		c.Send(now, protocol.Signal(protocol.KindLeave))
	}
	c.conn, c.dial, c.left = nil, nil, true
}
