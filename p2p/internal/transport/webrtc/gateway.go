//go:build !js

package webrtc

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pion/stun/v4"
	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

const (
	// Each code has its own allowance of sessions, so that spectators cannot crowd out a player.
	maxPlayers, maxWatchers = 4, 20
	// newPerSecond bounds the handshakes for each code.
	newPerSecond = 10
	// yieldAfter is the silence at which a session gives way to a new one, if there is no room for both.
	yieldAfter = 2 * time.Second
	// A browser cannot set a TTL. So for primingTime after hearing of one, this side's
	// checks only open its own router, and cannot use up the port of a far one with no firewall.
	primingTime = 2 * time.Second
	// maxAddrs bounds those that one browser checks from.
	maxAddrs = 16
)

// Socket is what a gateway needs of the game's.
type Socket interface {
	// Deliver hands the machine a datagram, and SendPlain sends one past the gateway.
	Deliver(datagram.Datagram)
	SendPlain(datagram.Datagram)
}

// Gateway lets browsers in by the game's socket, as an ICE-lite agent. An address that has not
// passed a check, whose password comes from the code, never reaches the DTLS or SCTP parsers.
type Gateway struct {
	socket  Socket
	pools   []*pool
	running sync.WaitGroup

	mutex     sync.Mutex
	byAddress map[netip.AddrPort]*session
	closed    bool
	other     peer
}

// peer is the other player, as the seat knows them.
type peer struct {
	ice.Description
	addrs []netip.AddrPort
	metAt time.Time
}

// pool has the sessions of those who hold one code.
type pool struct {
	identity func() identity
	limit    int
	arrivals *rate.Limiter
	sessions map[string]*session // by ICE user name
}

func (p *pool) holds(s *session) bool {
	return slices.Contains(slices.Collect(maps.Values(p.sessions)), s)
}

// NewGateway takes browsers that hold one of these codes. The first is the other player's.
func NewGateway(socket Socket, codes ...roomkey.Keys) *Gateway {
	g := &Gateway{socket: socket, byAddress: map[netip.AddrPort]*session{}}
	for _, keys := range codes {
		p := &pool{limit: maxPlayers, arrivals: rate.NewLimiter(newPerSecond, newPerSecond), sessions: map[string]*session{}}
		p.identity = sync.OnceValue(func() identity { return identityOf(keys) }) // most games never meet a browser
		if keys.Code.WatchOnly() {
			p.limit = maxWatchers
		}
		g.pools = append(g.pools, p)
	}
	return g
}

// Receive reports whether d is WebRTC's and not the machine's, which the first byte tells (RFC 7983).
// A STUN request that names no user is no ICE check, and is left for the host's own relay to answer.
func (g *Gateway) Receive(d datagram.Datagram) bool {
	const firstDTLS, lastDTLS = 20, 63
	switch {
	case len(d.Data) > 0 && d.Data[0] >= firstDTLS && d.Data[0] <= lastDTLS:
		if s := g.sessionAt(d.Remote); s != nil {
			s.receive(d)
		}
		return true
	case binding.IsRequest(d.Data):
		var check stun.Message
		var user stun.Username
		if stun.Decode(d.Data, &check) == nil && user.GetFrom(&check) == nil {
			g.answerCheck(d, &check, user.String())
			return true
		}
	}
	return false
}

func (g *Gateway) sessionAt(addr netip.AddrPort) *session {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.byAddress[addr]
}

func (g *Gateway) answerCheck(d datagram.Datagram, check *stun.Message, user string) {
	for _, at := range g.pools {
		integrity := stun.NewShortTermIntegrity(at.identity().password)
		if integrity.Check(check) != nil || !g.admit(at, user, d) {
			continue
		}
		seen := &stun.XORMappedAddress{IP: d.Remote.Addr().AsSlice(), Port: int(d.Remote.Port())}
		if answer, err := stun.Build(check, stun.BindingSuccess, seen, integrity, stun.Fingerprint); err == nil {
			g.socket.SendPlain(d.Reply(answer.Raw))
		}
	}
}

// admit gives the sender of a genuine check to the session that it names, and opens that if need be.
func (g *Gateway) admit(at *pool, user string, check datagram.Datagram) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	s := at.sessions[user]
	if s == nil {
		if g.closed || !at.arrivals.Allow() || !g.makeRoom(at) {
			return false
		}
		ours, _, _ := strings.Cut(user, ":")
		s = newSession(g.socket, at.identity(), ours)
		at.sessions[user] = s
		g.running.Go(func() {
			s.run()
			g.mutex.Lock()
			defer g.mutex.Unlock()
			g.forget(at, s)
		})
	}
	if holder := g.byAddress[check.Remote]; holder != s {
		// A check's source can be forged, so a spectator's must not take a player's address.
		isPlayers := holder != nil && g.pools[0].holds(holder)
		if s.addrs == maxAddrs || isPlayers && at != g.pools[0] {
			return false
		}
		g.byAddress[check.Remote] = s
		s.addrs++
	}
	return true
}

func (g *Gateway) makeRoom(at *pool) bool {
	for _, s := range at.sessions {
		if len(at.sessions) >= at.limit && s.silentFor() >= yieldAfter {
			g.forget(at, s)
		}
	}
	return len(at.sessions) < at.limit
}

func (g *Gateway) forget(at *pool, s *session) {
	s.end()
	maps.DeleteFunc(at.sessions, func(_ string, other *session) bool { return other == s })
	maps.DeleteFunc(g.byAddress, func(_ netip.AddrPort, other *session) bool { return other == s })
}

// Meet implements [ice.Agent].
func (g *Gateway) Meet(theirs ice.Description, addrs []netip.AddrPort) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if theirs.Tag() != g.other.Tag() {
		g.other.metAt = time.Now()
	}
	g.other.Description, g.other.addrs = theirs, addrs
}

// Send reports whether d is for a browser. It then goes over that one's channel, if there is one yet.
func (g *Gateway) Send(d datagram.Datagram) bool {
	if d.WebSocket != 0 || d.Spare != 0 {
		return false
	}
	g.mutex.Lock()
	s, other := g.byAddress[d.Remote], g.other
	g.mutex.Unlock()
	switch {
	case s != nil:
		s.send(d.Data)
	case d.Remote == ice.Channel: // which is no address
	case other.Browser() && slices.Contains(other.addrs, d.Remote):
		g.sendCheck(other, d)
	default:
		return false
	}
	return true
}

// sendCheck sends an ICE check in place of a punch, which a browser would not understand. It opens
// this side's router just as well, and if that is strict, the browser learns its port from it.
func (g *Gateway) sendCheck(to peer, punch datagram.Datagram) {
	user := stun.NewUsername(to.User + ":" + g.pools[0].identity().user(to.Fingerprint))
	priority := stun.RawAttribute{Type: stun.AttrPriority, Value: []byte{0, 0, 0, 1}}
	controlled := stun.RawAttribute{Type: stun.AttrICEControlled, Value: make([]byte, 8)}
	check, err := stun.Build(stun.TransactionID, stun.BindingRequest, user, priority, controlled, stun.NewShortTermIntegrity(to.Password), stun.Fingerprint)
	if err != nil {
		return
	}
	if punch.Data = check.Raw; time.Since(to.metAt) < primingTime {
		punch.TTL = protocol.PrimingTTL
	}
	g.socket.SendPlain(punch)
}

// Close ends every session, once its last datagrams have had time to leave.
func (g *Gateway) Close() {
	g.mutex.Lock()
	g.closed = true
	for _, at := range g.pools {
		for _, s := range at.sessions {
			s.end()
		}
	}
	g.mutex.Unlock()
	g.running.Wait()
}
