package reach

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var (
	keys    = roomkey.Of(invite.Code{})
	private = netip.MustParseAddrPort("192.168.1.10:7847")
	public  = netip.MustParseAddr("203.0.113.1")
	servers = []netip.AddrPort{netip.MustParseAddrPort("198.51.100.1:1"), netip.MustParseAddrPort("198.51.100.2:1")}
)

// home is a reach behind a router, and all that it has had to say.
type home struct {
	*Reach
	net         *netsim.Network
	router      *netsim.Router
	at          Situation
	invitations []Invitation
	replies     []string
	troubles    []string // the reason of each notice or failure
	openers     int
}

func newHome(t *testing.T, nat netsim.NAT, cfg Config) *home {
	h := &home{net: netsim.New(1, netsim.Profile{RTT: 20 * time.Millisecond}), at: Situation{Entered: cfg.Player == rollback.Host}}
	for _, addr := range servers {
		server, err := relay.NewServer(relay.Config{Rand: h.net.Rand()})
		if err != nil {
			t.Fatal(err)
		}
		h.net.Add(addr, server)
	}
	cfg.Keys, cfg.Local, cfg.Rand = keys, []netip.AddrPort{private}, h.net.Rand()
	h.Reach, h.router = New(cfg), h.net.AddRouter(public, nat)
	h.router.Add(private, h)
	return h
}

func (h *home) Receive(now time.Time, d datagram.Datagram) { h.Reach.Receive(now, d) }

func (h *home) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	turn := pace.NewTurn(now, time.Minute)
	ready := h.Reach.Advance(&turn, h.at)
	if ready.Invitation != nil {
		h.invitations = append(h.invitations, *ready.Invitation)
	}
	if ready.Reply != "" {
		h.replies = append(h.replies, ready.Reply)
	}
	for _, finding := range append(ready.Notices, ready.Failure) {
		if finding.Reason != "" {
			h.troubles = append(h.troubles, finding.Reason)
		}
	}
	for _, d := range ready.Send {
		if wire.KindOf(d.Data) == protocol.KindOpener {
			h.openers++
		}
	}
	return ready.Send, turn.Wake
}

func TestAnInvitationComesOnceAndAgainWhenTheAddressChanges(t *testing.T) {
	h := newHome(t, netsim.PortRestricted, Config{Internet: true, STUN: servers})
	h.net.Run(time.Minute)
	h.router.Reboot()
	h.net.Run(time.Minute)
	first, last := h.invitations[0], h.invitations[len(h.invitations)-1]
	to, err := invite.Parse(last.Join)
	if err != nil || first == last || last.Extent != Internet || to.Strict || to.Addrs[0].Addr() != public || !slices.Contains(to.Addrs, private) {
		t.Errorf("the invitations are %+v; the last holds %+v (%v)", h.invitations, to, err)
	}
}

func TestAnInvitationSaysHowFarItWorks(t *testing.T) {
	for name, c := range map[string]struct {
		cfg      Config
		relay    string
		extent   Extent
		troubles []string
	}{
		"no relay":                       {Config{}, "[100::1]:1", LAN, nil},
		"a public relay":                 {Config{HasRelay: true}, "198.51.100.1:1", Internet, nil},
		"a relay on the LAN":             {Config{HasRelay: true}, "192.168.1.2:1", LAN, nil},
		"a relay behind a carrier's NAT": {Config{HasRelay: true}, "100.64.0.9:1", LAN, nil},
		"a relay here":                   {Config{HasRelay: true}, "127.0.0.1:1", Machine, nil},
		"no STUN server":                 {Config{Internet: true}, "[100::1]:1", LAN, []string{diagnosis.NoPublicAddress}},
	} {
		h := newHome(t, netsim.FullCone, c.cfg)
		h.at.Relay = netip.MustParseAddrPort(c.relay)
		if h.net.Run(time.Minute); len(h.invitations) != 1 || h.invitations[0].Extent != c.extent || !slices.Equal(h.troubles, c.troubles) {
			t.Errorf("%s: %+v with troubles %v", name, h.invitations, h.troubles)
		}
	}
}

func TestAGuestWhoIsNotInGetsOneReplyCodeIfThatCanHelp(t *testing.T) {
	for name, c := range map[string]struct {
		nat        netsim.NAT
		hostStrict bool
		replies    int
		troubles   []string
	}{
		"two cones":       {netsim.PortRestricted, false, 1, nil},
		"a strict host":   {netsim.PortRestricted, true, 1, []string{diagnosis.NoPath}},
		"two strict NATs": {netsim.Symmetric, true, 0, []string{diagnosis.NoPath}},
	} {
		h := newHome(t, c.nat, Config{Player: rollback.Guest, Internet: true, HostAddrs: servers, HostStrict: c.hostStrict, STUN: servers})
		if h.net.Run(time.Minute); len(h.replies) != c.replies || !slices.Equal(h.troubles, c.troubles) {
			t.Errorf("%s: %q with troubles %v", name, h.replies, h.troubles)
		}
	}
}

func TestOpenersStopWhenTheGuestIsInOrTheTimeIsUp(t *testing.T) {
	for _, guestGetsIn := range []bool{true, false} {
		h := newHome(t, netsim.PortRestricted, Config{Internet: true, STUN: servers})
		if err := h.AcceptReply(invite.Reply{Room: keys.Room, Addrs: []netip.AddrPort{netip.MustParseAddrPort("203.0.113.2:5")}}.String()); err != nil {
			t.Fatal(err)
		}
		h.net.Run(time.Second)
		h.at.InTouch = guestGetsIn
		h.net.Run(ReplyPatience)
		sent := h.openers
		if h.net.Run(time.Minute); sent == 0 || h.openers != sent || slices.Contains(h.troubles, diagnosis.NoPath) == guestGetsIn {
			t.Errorf("in %v: %d openers and then %d, with troubles %v", guestGetsIn, sent, h.openers, h.troubles)
		}
	}
}

func TestAnAddressInACarriersRangeIsNotPublic(t *testing.T) {
	if found := gather(nil, netip.Addr{}, netip.MustParseAddrPort("100.64.0.9:7847"), []netip.AddrPort{private}); found.public {
		t.Error("a mapping there was taken for public")
	}
}

func TestTheGuestIsToldOfTwoIPv4ServersFirst(t *testing.T) {
	var results []binding.Result
	for _, server := range []string{"198.51.100.1:1", "[2001:db8::1]:1", "198.51.100.1:2", "198.51.100.2:1", "[2001:db8::2]:1"} {
		results = append(results, binding.Result{Server: netip.MustParseAddrPort(server), Public: netip.AddrPortFrom(public, 1)})
	}
	if got := gather(results, netip.Addr{}, netip.AddrPort{}, nil).servers; !slices.Equal(got[:2], servers) {
		t.Errorf("the order is %v", got)
	}
}
