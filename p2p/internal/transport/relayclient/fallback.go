package relayclient

import (
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

// UDP is preferred, since on TCP one loss holds up all that follows it. The WebSocket is only
// another address to knock at, which is tried when UDP is slow to answer and left when it does.

const (
	// udpHeadStart is three knocks, and so spares most players a TLS handshake.
	udpHeadStart = 250 * time.Millisecond
	// UDP is tried again after a rest. Some firewalls pass the start of a flow and then cut
	// it, so the rest doubles, from firstRest to longestRest, each time that UDP has failed.
	firstRest   = 2 * time.Second
	longestRest = 4 * time.Minute
)

// fallback decides when the WebSocket is used.
type fallback struct {
	// lostAt is when the client began to look for the relay, and zero while it hears one.
	lostAt time.Time
	// takenAt is when it last moved to the WebSocket, and rest how long it then leaves UDP alone.
	takenAt time.Time
	rest    time.Duration
}

// ByWebSocket reports whether that is how the client reaches its relay.
func (c *Client) ByWebSocket() bool { return c.Addr() == datagram.WebRelay }

func (c *Client) triesWebSocket(turn *pace.Turn, lost bool) bool {
	if !lost || !c.cfg.WebSocket {
		return false
	}
	if c.web.lostAt.IsZero() {
		c.web.lostAt = turn.Now
	}
	return len(c.cfg.Relay) == 0 || turn.Waited(c.web.lostAt, udpHeadStart)
}

func (c *Client) seeksUDP(turn *pace.Turn) bool {
	return c.ByWebSocket() && len(c.cfg.Relay) > 0 && turn.Waited(c.web.takenAt, c.web.rest)
}

// noteWay is told of each new channel, before it replaces the old one.
func (c *Client) noteWay(now time.Time, addr netip.AddrPort) {
	c.web.lostAt = time.Time{}
	if addr == datagram.WebRelay && !c.ByWebSocket() {
		c.web.takenAt, c.web.rest = now, min(max(2*c.web.rest, firstRest), longestRest)
	}
}
