package doctor

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

var (
	relayAt = netip.MustParseAddrPort("198.51.100.1:7847")
	stunAt  = netip.MustParseAddrPort("198.51.100.2:3478")
	stun6At = netip.MustParseAddrPort("[2001:db8::2]:3478")
	homeIP  = netip.MustParseAddr("203.0.113.1")
	private = netip.MustParseAddrPort("192.168.1.20:5000")
)

// world is an internet with 100 ms round trips, on which the patient will be examined.
type world struct {
	*netsim.Network
	t *testing.T
}

func newWorld(t *testing.T, relaysAt ...netip.AddrPort) world {
	t.Helper()
	w := world{netsim.New(1, netsim.Profile{RTT: 100 * time.Millisecond}), t}
	for _, addr := range relaysAt {
		server, err := relay.NewServer(relay.Config{Rand: w.Rand()})
		if err != nil {
			t.Fatal(err)
		}
		w.Add(addr, server)
	}
	return w
}

func named(role role, addr netip.AddrPort) server {
	return server{role: role, host: addr.Addr().String(), port: addr.Port(), addrs: []netip.AddrPort{addr}}
}

func (w world) examineBehind(kind netsim.NAT, servers ...server) *exam {
	return w.examine(w.AddRouter(homeIP, kind).Add, private, servers)
}

func (w world) examine(add func(netip.AddrPort, datagram.Machine) *netsim.Node, at netip.AddrPort, servers []server) *exam {
	w.t.Helper()
	e := newExam([]netip.AddrPort{at}, servers, w.Rand())
	add(at, e)
	if !w.RunUntil(patience+pollEvery, e.done) {
		w.t.Fatal("the examination did not end in time")
	}
	return e
}

// wantProblems also checks that the text for people has each of words.
func wantProblems(t *testing.T, r Report, reasons []p2p.Reason, words ...string) {
	t.Helper()
	var text strings.Builder
	if err := r.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	same := slices.EqualFunc(r.Problems, reasons, func(p Problem, reason p2p.Reason) bool { return p.Reason == reason })
	if !same || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text.String(), word) }) {
		t.Errorf("want problems %v and the words %q; got %v in\n%s", reasons, words, r.Problems, &text)
	}
}

func TestEachKindOfNATIsNamedWithWhatToExpect(t *testing.T) {
	for kind, want := range map[netsim.NAT]struct {
		nat     NAT
		outlook Outlook
		addrs   int
	}{
		netsim.FullCone:          {Cone, MostlyDirect, 1},
		netsim.AddressRestricted: {Cone, MostlyDirect, 1},
		netsim.PortRestricted:    {Cone, MostlyDirect, 1},
		netsim.Symmetric:         {Symmetric, OftenRelayed, 2},
	} {
		r := newWorld(t, relayAt, stunAt).examineBehind(kind, named(relayRole, relayAt), named(namedSTUN, stunAt)).report()
		if r.UDP != Works || r.NAT != want.nat || r.Expect != want.outlook || len(r.Public) != want.addrs || r.Public[0].Addr() != homeIP || r.IPv6 != Absent {
			t.Errorf("%v: got %+v", kind, r)
		}
		wantProblems(t, r, nil, string(want.nat), "protocol version 2, round trip 100.0 ms")
	}
}

func TestAPublicAddressIsNoNATInEitherFamily(t *testing.T) {
	for own, want := range map[string]struct {
		server netip.AddrPort
		ipv6   Outcome
	}{"203.0.113.7:5000": {stunAt, Absent}, "[2001:db8::7]:5000": {stun6At, Works}} {
		w := newWorld(t, want.server)
		r := w.examine(w.Add, netip.MustParseAddrPort(own), []server{named(namedSTUN, want.server)}).report()
		if r.NAT != NoNAT || r.Expect != Direct || r.IPv6 != want.ipv6 {
			t.Errorf("%s: got %+v", own, r)
		}
	}
}

func TestOneServerCannotTellTheKindOfNATEvenOnTwoPorts(t *testing.T) {
	otherPort := netip.AddrPortFrom(stunAt.Addr(), 3479)
	r := newWorld(t, stunAt, otherPort).examineBehind(netsim.PortRestricted,
		named(namedSTUN, stunAt), named(namedSTUN, stunAt), named(namedSTUN, otherPort)).report()
	if r.NAT != UnknownNAT || r.Expect != Uncertain {
		t.Errorf("got %+v", r)
	}
	wantProblems(t, r, nil)
}

func TestAMappingCountsOnlyOnTheOutermostRouter(t *testing.T) {
	mapped := func(addr string) *portmap.Status {
		return &portmap.Status{Protocol: portmap.UPnP, Public: netip.MustParseAddrPort(addr)}
	}
	for words, want := range map[string]struct {
		status  *portmap.Status
		outcome Outcome
		outlook Outlook
	}{
		"UPnP granted 203.0.113.1:5000": {mapped("203.0.113.1:5000"), Works, Direct},
		"a second NAT":                  {mapped("100.64.0.9:5000"), Works, OftenRelayed},
		"neither UPnP nor NAT-PMP":      {&portmap.Status{Err: portmap.ErrNoAnswer}, Absent, OftenRelayed},
		"none: refused":                 {&portmap.Status{Err: errors.New("refused")}, Fails, OftenRelayed},
	} {
		e := newWorld(t, relayAt, stunAt).examineBehind(netsim.Symmetric, named(relayRole, relayAt), named(namedSTUN, stunAt))
		e.mapping = want.status
		r := e.report()
		if r.Mapping.Outcome != want.outcome || r.Expect != want.outlook {
			t.Errorf("%s: got %+v", words, r)
		}
		wantProblems(t, r, nil, words)
	}
}

func TestASilentRelayIsNamedWithItsPortAndProtocol(t *testing.T) {
	r := newWorld(t, stunAt).examineBehind(netsim.PortRestricted, named(relayRole, relayAt), named(defaultSTUN, stunAt)).report()
	if r.UDP != Works {
		t.Errorf("UDP is %s, though a STUN server answered", r.UDP)
	}
	wantProblems(t, r, []p2p.Reason{p2p.RelayUnreachable}, "UDP port 7847", "TCP is not enough")
}

func TestANamedSTUNServerMustAnswerButOneDefaultMayNot(t *testing.T) {
	for role, want := range map[role][]p2p.Reason{namedSTUN: {STUNUnreachable}, defaultSTUN: nil} {
		r := newWorld(t, relayAt).examineBehind(netsim.FullCone, named(relayRole, relayAt), named(role, stunAt)).report()
		wantProblems(t, r, want, "198.51.100.2:3478 did not answer")
	}
}

func TestBlockedUDPIsToldFromBeingOffline(t *testing.T) {
	r := newWorld(t).examineBehind(netsim.FullCone, named(defaultSTUN, stunAt)).report()
	wantProblems(t, r, []p2p.Reason{p2p.UDPBlocked}, "blocks UDP", "nothing beyond it was reached")

	unresolved := server{role: defaultSTUN, host: "stun.invalid", err: &udp.ResolveError{Host: "stun.invalid"}}
	e := newWorld(t).examineBehind(netsim.FullCone, unresolved)
	wantProblems(t, e.report(), []p2p.Reason{p2p.NoPublicAddress}, "--stun")
	e.uplink.NoRoute = true
	wantProblems(t, e.report(), []p2p.Reason{p2p.NoInternet}, "you are offline")
}

func TestTheWayToARelayIsUDPWheneverThatWorks(t *testing.T) {
	for words, c := range map[string]struct {
		blocksUDP, hasHTTPS bool
		way                 Way
		problems            []p2p.Reason
	}{
		"to fall back on":          {false, true, ByUDP, nil},
		"no WebSocket answers":     {false, false, ByUDP, nil},
		"UDP does not get there":   {true, true, ByWebSocket, nil},
		"does not answer on HTTPS": {true, false, "", []p2p.Reason{p2p.RelayUnreachable}},
	} {
		w := newWorld(t, stunAt)
		relayServer, err := relay.NewServer(relay.Config{Rand: w.Rand()})
		if err != nil {
			t.Fatal(err)
		}
		e := newExam([]netip.AddrPort{private}, []server{named(relayRole, relayAt), named(defaultSTUN, stunAt)}, w.Rand())
		e.tryWebSocket(func() diagnosis.Web { return diagnosis.Web{Failed: !c.hasHTTPS} })
		relayNode, patient := w.Add(relayAt, relayServer), w.AddRouter(homeIP, netsim.PortRestricted).Add(private, e)
		if patient.BlockUDP(c.blocksUDP); c.hasHTTPS {
			patient.SetWebRelay(relayNode)
		}
		w.RunUntil(patience+pollEvery, e.done)
		r := e.report()
		if wantProblems(t, r, c.problems, words); r.Relay.Way != c.way || (r.Expect == RelayedOnly) != (c.way == ByWebSocket) {
			t.Errorf("%s: expect %s, with the relay %+v", words, r.Expect, r.Relay)
		}
	}
}

// impostor answers STUN, and answers a knock with whatever cookie returns.
type impostor struct {
	cookie func(protocol.Knock) *protocol.Cookie
	out    datagram.Outbox
}

func (m *impostor) Receive(_ time.Time, d datagram.Datagram) {
	var knock protocol.Knock
	if wire.Unmarshal(d.Data, &knock) {
		m.out.Add(d.Reply(wire.Marshal(nil, m.cookie(knock))))
	} else {
		m.out.Add(d.Reply(binding.Answer(d.Data, d.Remote)))
	}
}

func (m *impostor) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	return m.out.Take(), now.Add(time.Hour)
}

func TestARelayOfAnotherVersionOrNoRelayAtAllIsCalledThat(t *testing.T) {
	for words, want := range map[string]struct {
		version    uint16
		wrongNonce bool
		reason     p2p.Reason
	}{
		"you need to update":        {protocol.Version + 1, false, p2p.VersionMismatch},
		"the relay needs to update": {protocol.Version - 1, false, p2p.VersionMismatch},
		"not a Backtrack relay":     {protocol.Version, true, p2p.RelayUnreachable},
	} {
		w := newWorld(t)
		w.Add(relayAt, &impostor{cookie: func(knock protocol.Knock) *protocol.Cookie {
			if want.wrongNonce {
				knock.Nonce[0]++
			}
			return &protocol.Cookie{Version: want.version, Nonce: knock.Nonce}
		}})
		wantProblems(t, w.examineBehind(netsim.FullCone, named(relayRole, relayAt)).report(), []p2p.Reason{want.reason}, words)
	}
}

func TestHeavyLossIsNotMistakenForAClosedPort(t *testing.T) {
	w := newWorld(t, relayAt)
	w.Profile = netsim.Profile{RTT: 300 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.4, Duplicate: 0.2}
	r := w.examineBehind(netsim.PortRestricted, named(relayRole, relayAt)).report()
	if wantProblems(t, r, nil); r.Relay.RTTMillis < 220 || r.Relay.RTTMillis > 380 {
		t.Errorf("the round trip is %v ms, want 300 ± 80", r.Relay.RTTMillis)
	}
}

func TestAnOperatorWhoseUDPWorksIsToldWhatIsWrongOnPort443(t *testing.T) {
	for words, web := range map[string]diagnosis.Web{
		"on port 443, its web server answers 502": {Failed: true, Unreached: "its web server answers 502"},
		"cannot prove that name":                  {Failed: true, Intercepted: true},
	} {
		e := newWorld(t, relayAt).examineBehind(netsim.FullCone, named(relayRole, relayAt))
		e.tryWebSocket(func() diagnosis.Web { return web })
		wantProblems(t, e.report(), nil, words)
	}
}
