package relay

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

var relayAddr = netip.MustParseAddrPort("198.51.100.1:7847")

// rig is a relay on a perfect network. Its clients speak the protocol but play no game.
type rig struct {
	*Server
	t     testing.TB
	net   *netsim.Network
	node  *netsim.Node
	ports uint16
}

func newRig(t testing.TB, cfg Config) *rig {
	r := &rig{t: t, net: netsim.New(1, netsim.Clean())}
	r.node = r.net.Add(relayAddr, nil)
	r.restart(cfg)
	return r
}

func (r *rig) restart(cfg Config) {
	cfg.Rand, cfg.Games = r.net.Rand(), []referee.Game{referee.For(toy.Game{})}
	var err error
	if r.Server, err = NewServer(cfg); err != nil {
		r.t.Fatal(err)
	}
	r.node.Replace(r.Server)
}

func keyFor(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

// keysFor stands in for stretching a code.
func keysFor(name string) roomkey.Keys {
	key := keyFor(name)
	public := secure.Public(key)
	return roomkey.Keys{Signing: key, Room: roomkey.RoomOf(public[:])}
}

func rosterFor(room string, key invite.RelayKey) protocol.Roster {
	id := keysFor(room).Room
	return protocol.NewRoster(id, keyFor(room+" host"), keyFor(room+" watch"), roomkey.TicketFor(key, id))
}

type client struct {
	*relayclient.Client
	node *netsim.Node
	out  datagram.Outbox
	got  [][]byte
}

func (c *client) Receive(now time.Time, d datagram.Datagram) { c.Client.Receive(now, d) }

func (c *client) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	c.Client.Advance(&pace.Turn{Now: now})
	return c.out.Take(), now.Add(pace.FirstRetry / 4)
}

func (c *client) forwarded() [][]byte {
	return slices.DeleteFunc(slices.Clone(c.got), func(m []byte) bool { return wire.KindOf(m) != protocol.KindForward })
}

func (c *client) wasTold(why protocol.Refusal) bool {
	return c.Refusal == why || slices.ContainsFunc(c.got, func(m []byte) bool {
		var refused protocol.Refused
		return wire.Unmarshal(m, &refused) && refused.Why == why
	})
}

// enter has a client from 203.0.113.home ask for a place, and gives the relay time to answer.
func (r *rig) enter(home byte, keys roomkey.Keys, role protocol.Role, seat string, roster *protocol.Roster) *client {
	c := &client{}
	cfg := relayclient.Config{
		Keys: keys, Role: role, SeatKey: keyFor(seat), Game: "toy", Relay: []netip.AddrPort{relayAddr}, Rand: r.net.Rand(), Out: &c.out,
		Deliver: func(_ time.Time, message []byte) { c.got = append(c.got, slices.Clone(message)) },
	}
	if c.Client = relayclient.New(cfg); roster != nil {
		c.SetRoster(*roster)
	}
	r.ports++
	c.node = r.net.Add(netip.MustParseAddrPort(fmt.Sprintf("203.0.113.%d:%d", home, r.ports)), c)
	r.net.Run(50 * time.Millisecond)
	return c
}

func (r *rig) host(home byte, room string) *client {
	return r.enter(home, keysFor(room), protocol.Host, room+" host", new(rosterFor(room, invite.RelayKey{})))
}

func (r *rig) guest(home byte, room string) *client {
	return r.enter(home, keysFor(room), protocol.Guest, room+" guest", nil)
}

func (r *rig) watcher(home byte, room string) *client {
	return r.enter(home, keysFor(room+" watch"), protocol.Watcher, "", nil)
}

func (r *rig) wantIn(clients ...*client) {
	r.t.Helper()
	for i, c := range clients {
		if !c.Admitted() {
			r.t.Errorf("client %d is not in: refusal %d, drops %v", i, c.Refusal, r.Stats().Drops)
		}
	}
}

func (r *rig) wantRefused(c *client, why protocol.Refusal) {
	r.t.Helper()
	if c.Admitted() || c.Refusal != why {
		r.t.Errorf("admitted %v with refusal %d, want %d", c.Admitted(), c.Refusal, why)
	}
}

// shortcut admits members with no handshake, for tests that need thousands.
type shortcut struct {
	*Server
	channel *secure.Channel
	count   uint32
}

func newShortcut(r *rig) *shortcut {
	_, channel := secure.Accept(nil, [32]byte{}, secure.Dial(nil, r.net.Rand()).Hello, r.net.Rand())
	return &shortcut{Server: r.Server, channel: channel}
}

func (s *shortcut) applicant(room roomkey.RoomID) *applicant {
	s.count++
	ip := netip.AddrFrom4([4]byte{10, byte(s.count >> 16), byte(s.count >> 8), byte(s.count)})
	return &applicant{endpoint: endpoint{origin: datagram.Origin{Remote: netip.AddrPortFrom(ip, 1)}, channel: s.channel}, room: room}
}

// enter returns the new member, or nil if it was refused.
func (s *shortcut) enter(now time.Time, room uint16, role protocol.Role) *member {
	e := protocol.Enter{Role: role, Game: "toy", HasRoster: role == protocol.Host, Process: uint64(s.count)}
	e.Roster.Watch.Key[0], e.Roster.Watch.Key[1] = byte(room), byte(room>>8)
	a := s.applicant(roomkey.RoomID{byte(room), byte(room >> 8)})
	if a.enter = &e; role == protocol.Watcher {
		a.room = roomkey.RoomOf(e.Roster.Watch.Key[:])
	}
	s.hearApplicant(now, a, []byte{byte(protocol.KindEnter)})
	return s.members[a.origin]
}
