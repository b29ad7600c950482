package relayclient

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// broadcastAfter gives a host on this machine time to answer before the second knock asks the LAN.
	broadcastAfter = 10 * time.Millisecond
	// A firewall lets in answers only from where something was sent, and so none
	// to a broadcast. After sweepAfter the neighbours are asked, sweepSize to a round.
	sweepAfter = time.Second
	sweepSize  = 32
	// maxHellos bounds the cookies answered for one round of knocks.
	maxHellos = 8
	// maxOpeners bounds the addresses learnt from a host's openers.
	maxOpeners = 4
)

// dial is a handshake under way. Only the knock is repeated: each cookie that
// comes back is answered with the same Hello, so one timer covers every step.
type dial struct {
	noise   *secure.Dialer
	nonce   [8]byte
	started time.Time
	retry   pace.Retry
	hellos  int
	openers []netip.AddrPort
}

func (c *Client) knock(turn *pace.Turn, byWebSocket bool) {
	now := turn.Now
	if c.dial == nil {
		c.dial = &dial{started: now, noise: secure.Dial(protocol.RelayContext(c.cfg.Keys.Room), c.cfg.Rand)}
		secure.Fill(c.cfg.Rand, c.dial.nonce[:])
	}
	d := c.dial
	if !turn.Hurry(&d.retry) {
		return
	}
	d.hellos = 0
	targets := slices.Concat(c.cfg.Hosts, c.named, d.openers)
	asked := c.lookingElsewhere() && !c.conn.stream.Broken() && now.Sub(c.conn.heard) < redialAfter
	if !asked {
		targets = append(targets, c.cfg.Relay...)
	}
	if !asked && byWebSocket {
		targets = append(targets, datagram.WebRelay)
	}
	if last := c.Addr(); last.IsValid() && !c.conn.public && !slices.Contains(targets, last) {
		targets = append(targets, last)
	}
	if c.conn != nil && c.conn.movedTo.IsValid() && !slices.Contains(targets, c.conn.movedTo) {
		targets = append(targets, c.conn.movedTo)
	}
	if len(c.cfg.Hosts) == 0 || now.Sub(d.started) >= broadcastAfter {
		targets = append(targets, c.cfg.Broadcasts...)
	}
	if neverIn := c.heard.IsZero(); neverIn && now.Sub(d.started) >= sweepAfter {
		n := min(len(c.cfg.Neighbours), sweepSize)
		targets, c.cfg.Neighbours = append(targets, c.cfg.Neighbours[:n]...), c.cfg.Neighbours[n:]
	}
	knock := wire.Marshal(nil, &protocol.Knock{Version: protocol.Version, Nonce: d.nonce, Room: c.cfg.Keys.Room})
	for _, target := range targets {
		c.cfg.Out.Add(datagram.Datagram{Remote: target, Data: knock})
	}
	for _, target := range c.primed {
		c.cfg.Out.Add(datagram.Datagram{Remote: target, TTL: protocol.PrimingTTL, Data: knock})
	}
}

func (c *Client) knockSoon() {
	if c.dial != nil {
		c.dial.retry = pace.Retry{}
	}
}

// mayBe says what may answer from addr: a relay inside the host, which must prove that
// it knows the code, or a separate one. Only the named relay is so taken on trust.
func (c *Client) mayBe(addr netip.AddrPort) (inHost, separate bool) {
	separate = slices.Contains(c.cfg.Relay, addr) || addr == datagram.WebRelay
	inHost = separate || len(c.cfg.Hosts)+len(c.cfg.Broadcasts)+len(c.named)+len(c.primed) > 0
	// A room never moves between a separate relay and the host's own, though a roster would open it at either.
	if foundRoom := !c.heard.IsZero(); foundRoom {
		return inHost && !c.conn.public, separate && c.conn.public
	}
	return inHost, separate
}

func (c *Client) hearDial(now time.Time, in datagram.Datagram) bool {
	var (
		d       = c.dial
		cookie  protocol.Cookie
		opener  protocol.Opener
		welcome = protocol.Handshake{Step: protocol.KindWelcome}
	)
	inHost, separate := c.mayBe(in.Remote)
	switch {
	case !inHost && !separate:
		return false
	case wire.Unmarshal(in.Data, &cookie) && cookie.Nonce == d.nonce:
		c.Answered, c.Version = true, cookie.Version
		if d.hellos++; cookie.Version == protocol.Version && d.hellos <= maxHellos {
			hello := protocol.Hello{Token: cookie.Token, Room: c.cfg.Keys.Room, Noise: d.noise.Hello}
			c.cfg.Out.Add(in.Reply(wire.Marshal(nil, &hello)))
		}
		return true
	case wire.Unmarshal(in.Data, &opener) && opener.Room == c.cfg.Keys.Room:
		// A strict NAT sends the host's opener from a port that no invite could name.
		if !slices.Contains(slices.Concat(d.openers, c.cfg.Hosts, c.named), in.Remote) {
			d.openers = append(d.openers[max(len(d.openers)+1-maxOpeners, 0):], in.Remote)
		}
		return true
	case c.Answered && wire.Unmarshal(in.Data, &welcome):
		if separate && c.connect(now, in.Remote, d.noise.Finish(welcome.Noise, [32]byte{}), true) {
			return true
		}
		return inHost && c.connect(now, in.Remote, d.noise.Finish(welcome.Noise, c.cfg.Keys.Shared), false)
	}
	return false
}

// connect puts channel in use, unless it is nil.
func (c *Client) connect(now time.Time, addr netip.AddrPort, channel *secure.Channel, public bool) bool {
	if channel == nil {
		return false
	}
	enter := protocol.Enter{
		Role: c.cfg.Role, Process: c.process, Game: c.cfg.Game, Rules: c.cfg.Rules,
		Room: secure.Sign(c.cfg.Keys.Signing, protocol.SignRoom, channel.Binding()),
	}
	if c.cfg.SeatKey != nil {
		enter.Seat = secure.Sign(c.cfg.SeatKey, protocol.SignSeat, channel.Binding())
	}
	if c.roster != nil {
		enter.HasRoster, enter.Roster = true, *c.roster
	}
	c.noteWay(now, addr)
	c.dial = nil
	c.conn = &conn{addr: addr, channel: channel, stream: stream.New(protocol.MaxRelayMessage, protocol.MaxRelayMessage), enter: enter, heard: now, answered: now, public: public}
	return true
}
