package relayclient_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

var (
	keys      = roomkey.Of(invite.Code{})
	relayAddr = netip.MustParseAddrPort("192.0.2.9:1")
)

// member runs a client, and counts what it is told.
type member struct {
	*relayclient.Client
	node  *netsim.Node
	out   datagram.Outbox
	heard map[wire.Kind]int
}

func (m *member) Receive(now time.Time, d datagram.Datagram) { m.Client.Receive(now, d) }

func (m *member) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	turn := pace.NewTurn(now, time.Hour)
	m.Client.Advance(&turn)
	return m.out.Take(), turn.Wake
}

type rig struct {
	*netsim.Network
	t      *testing.T
	node   *netsim.Node
	server *relay.Server
}

func newRig(t *testing.T) *rig {
	r := &rig{Network: netsim.New(1, netsim.WiFi()), t: t}
	r.node = r.Add(relayAddr, nil)
	r.restartRelay()
	return r
}

func (r *rig) restartRelay() {
	var err error
	if r.server, err = relay.NewServer(relay.Config{Rand: r.Rand()}); err != nil {
		r.t.Fatal(err)
	}
	r.node.Replace(r.server)
}

func (r *rig) start(cfg relayclient.Config) *member {
	m := &member{heard: map[wire.Kind]int{}}
	cfg.Keys, cfg.Rand, cfg.SeatKey, cfg.Out = keys, r.Rand(), secure.NewKey(r.Rand()), &m.out
	cfg.Deliver = func(_ time.Time, message []byte) { m.heard[wire.KindOf(message)]++ }
	m.Client = relayclient.New(cfg)
	if cfg.Role == protocol.Host {
		m.SetRoster(protocol.NewRoster(keys.Room, cfg.SeatKey, secure.NewKey(r.Rand()), roomkey.Ticket{}))
	}
	m.node = r.Add(netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), 1+uint16(cfg.Role)), m)
	return m
}

func (r *rig) enter(role protocol.Role) *member {
	return r.start(relayclient.Config{Role: role, Relay: []netip.AddrPort{relayAddr}})
}

func TestARefusedGuestGetsInOnceTheRoomOpens(t *testing.T) {
	r := newRig(t)
	guest := r.enter(protocol.Guest)
	if r.Run(2 * time.Second); guest.Admitted() || guest.Refusal != protocol.UnknownRoom {
		t.Fatalf("the refusal is %d", guest.Refusal)
	}
	r.enter(protocol.Host)
	if !r.RunUntil(2*time.Second, guest.Admitted) || guest.Refusal != 0 {
		t.Errorf("the refusal is still %d", guest.Refusal)
	}
}

func TestAnIdleClientKeepsItsPlaceWithoutDiallingAgain(t *testing.T) {
	r := newRig(t)
	r.Profile.Loss = 0
	host := r.enter(protocol.Host)
	r.Run(5 * time.Minute)
	if host.heard[protocol.KindAdmitted] != 1 || r.Now().Sub(host.Heard()) > time.Second {
		t.Errorf("admitted %d times, and last heard at %v", host.heard[protocol.KindAdmitted], host.Heard())
	}
}

func TestTheClientComesBackAfterARestartOrAMove(t *testing.T) {
	for name, fault := range map[string]func(*rig, *member){
		"the relay restarts": func(r *rig, _ *member) { r.restartRelay() },
		"the client moves":   func(_ *rig, m *member) { m.node.Move(netip.MustParseAddrPort("192.0.2.77:7")) },
	} {
		r := newRig(t)
		host := r.enter(protocol.Host)
		r.Run(2 * time.Second)
		fault(r, host)
		if r.Run(3 * time.Second); host.heard[protocol.KindAdmitted] != 2 || r.server.Stats().Players != 1 {
			t.Errorf("%s: admitted %d times", name, host.heard[protocol.KindAdmitted])
		}
	}
}

func TestOnlyTheNamedRelayNeedNotKnowTheCode(t *testing.T) {
	r := newRig(t)
	r.enter(protocol.Host)
	guest := r.start(relayclient.Config{Role: protocol.Guest, Hosts: []netip.AddrPort{relayAddr}})
	if r.RunUntil(5*time.Second, guest.Admitted) {
		t.Error("a stranger was taken for the host")
	}
}

func TestAClientThatHasLeftSendsNothingMore(t *testing.T) {
	r := newRig(t)
	host := r.enter(protocol.Host)
	r.Run(2 * time.Second)
	host.Leave(r.Now())
	r.Run(time.Second)
	r.Filter = func(from *netsim.Node, _ datagram.Datagram) bool {
		t.Errorf("%v still sends", from.Addr())
		return false
	}
	if r.Run(10 * time.Second); r.server.Stats().Players != 0 {
		t.Error("the place was not given up")
	}
}

func TestAGuestWhoStillHearsAHostThatHasMovedFollowsIt(t *testing.T) {
	r := newRig(t)
	inHost, err := relay.NewServer(relay.Config{Rand: r.Rand(), Only: []roomkey.Keys{keys}})
	if err != nil {
		t.Fatal(err)
	}
	r.node.Replace(inHost)
	host := r.start(relayclient.Config{Role: protocol.Host, Hosts: []netip.AddrPort{relayAddr}})
	guest := r.start(relayclient.Config{Role: protocol.Guest, Hosts: []netip.AddrPort{relayAddr}})
	r.Run(3 * time.Second)

	newAddr := netip.MustParseAddrPort("192.0.2.9:2")
	r.node.Move(newAddr)
	host.SetHosts([]netip.AddrPort{newAddr}, nil)
	for range 60 {
		host.Forward(r.Now(), []byte("still here"))
		r.Run(100 * time.Millisecond)
	}
	if guest.Addr() != newAddr || !guest.Admitted() {
		t.Errorf("the guest sends to %v, and heard %d datagrams forwarded", guest.Addr(), guest.heard[protocol.KindForward])
	}
}
