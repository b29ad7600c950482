package scenario

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var natKinds = []netsim.NAT{netsim.FullCone, netsim.AddressRestricted, netsim.PortRestricted, netsim.Symmetric}

func punchable(a, b netsim.NAT) bool {
	return max(a, b) < netsim.Symmetric || min(a, b) < netsim.PortRestricted
}

func eachNATPair(t *testing.T, test func(t *testing.T, host, guest netsim.NAT)) {
	for _, host := range natKinds {
		for _, guest := range natKinds {
			t.Run(fmt.Sprint(host, " hosts ", guest), func(t *testing.T) { test(t, host, guest) })
		}
	}
}

func (m *table) on(path p2p.Path) func() bool {
	return func() bool {
		return last[p2p.PathChanged](m.host).Path == path && last[p2p.PathChanged](m.guest).Path == path
	}
}

func TestEveryPairOfNATsPlaysAndThePunchableOnesGoDirect(t *testing.T) {
	eachNATPair(t, func(t *testing.T, host, guest netsim.NAT) {
		m := playing(t, viaRelay, behind(host, guest), lasting(240))
		m.wantSameResult()
		want := p2p.Relayed
		if punchable(host, guest) {
			want = p2p.Direct
		}
		if !m.on(want)() || m.host.Stats().StalledTicks+m.guest.Stats().StalledTicks > 0 {
			t.Errorf("want %s and no stall: %+v", want, events(m.guest))
		}
	})
}

func TestRoutersWithNoFirewallArePunchedToo(t *testing.T) {
	for n := range uint64(20) {
		m := playing(t, viaRelay, seed(n), behind(netsim.Unfirewalled, netsim.Unfirewalled))
		m.within(2*time.Second, "a direct path", m.on(p2p.Direct))
	}
}

func TestPlayersBehindOneRouterMeetByPrivateAddress(t *testing.T) {
	m := playing(t, viaRelay, behind(netsim.Symmetric))
	m.within(2*time.Second, "a direct path", m.on(p2p.Direct))
	m.RelayNode.Replace(nil)
	m.wantSameResult()
}

func TestAnIPv6OnlyPairGoesDirect(t *testing.T) {
	m := newTable(t, viaRelay)
	for i, node := range []*netsim.Node{m.host.Node, m.guest.Node, m.RelayNode} {
		node.Move(netip.MustParseAddrPort(fmt.Sprintf("[2001:db8:%d::1]:7847", i)))
	}
	m.must(m.Meet())
	m.within(2*time.Second, "a direct path", m.on(p2p.Direct))
	m.wantSameResult()
}

func TestADeadDirectPathFallsBackAndReturns(t *testing.T) {
	for _, senders := range [][]int{{0}, {1}, {0, 1}} {
		m := playing(t, viaRelay, lasting(4000), behind(netsim.PortRestricted, netsim.PortRestricted))
		m.runTo(200)
		mend := m.cut(func(from *netsim.Node, d datagram.Datagram) bool {
			return wire.KindOf(d.Data) == protocol.KindPeer && slices.ContainsFunc(senders, func(i int) bool { return from == m.Players[i].Node })
		})
		m.within(time.Second, "the fallback", m.on(p2p.Relayed))
		m.Net.Run(40 * time.Second)
		mend()
		m.within(3*time.Second, "the return", m.on(p2p.Direct))
		m.wantSameResult()
		wantEqual(t, count[p2p.Interrupted](m.host)+count[p2p.Interrupted](m.guest), 0)
	}
}

func TestAPlayerWhoseAddressChangesIsFollowed(t *testing.T) {
	for name, relay := range map[string]option{"direct": viaRelay, "forwarded": relayOnly} {
		for i := range 2 {
			t.Run(fmt.Sprint(name, " player ", i+1), func(t *testing.T) {
				m := playing(t, relay, lasting(900), behind(netsim.PortRestricted, netsim.PortRestricted), corrupt(rollback.Host, 800))
				m.runTo(200)
				path := m.host.Stats().Path
				m.Players[i].Router.Reboot()
				m.wantSameResult()
				m.wantRepairs(p2p.FromRelay, p2p.HostParty)
				if !m.on(path)() {
					t.Errorf("want %s again: %+v", path, events(m.host))
				}
			})
		}
	}
	t.Run("with no relay", func(t *testing.T) {
		m := playing(t)
		m.runTo(200)
		m.guest.Node.Move(netip.MustParseAddrPort("192.0.2.5:5000"))
		m.wantSameResult()
	})
}

func TestAnAddressGetsOnlyProbesUntilItAnswers(t *testing.T) {
	victim := netip.MustParseAddrPort("192.0.2.200:9")
	var bogus []netip.AddrPort
	for i := range uint16(100) {
		bogus = append(bogus, netip.AddrPortFrom(victim.Addr(), 1+i))
	}
	m := newTable(t, viaRelay, lasting(1200), behind(netsim.Symmetric, netsim.Symmetric), func(s *setup) {
		s.Route = func(p rollback.Player, r *route.Route) {
			if p == rollback.Guest {
				r.Local = append([]netip.AddrPort{netip.MustParseAddrPort("224.0.0.1:1"), netip.MustParseAddrPort("127.0.0.1:1")}, bogus...)
			}
		}
	})
	probes := map[netip.AddrPort]int{}
	m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if from == m.host.Node && d.Remote != m.RelayNode.Addr() {
			probes[d.Remote]++
		}
		return true
	}
	m.must(m.Meet())
	m.wantSameResult()
	if len(probes) > protocol.MaxOffer || probes[victim] == 0 {
		t.Errorf("probed %v", probes)
	}
	for addr, n := range probes {
		if n > 40 || !addr.Addr().IsGlobalUnicast() {
			t.Errorf("%v got %d datagrams in 20 s", addr, n)
		}
	}
}

func TestRelayOnlySendsNothingButToTheRelay(t *testing.T) {
	m := newTable(t, viaRelay, func(s *setup) {
		s.Route = func(p rollback.Player, r *route.Route) { r.RelayOnly = p == rollback.Guest }
	})
	m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if from != m.RelayNode && d.Remote != m.RelayNode.Addr() {
			t.Errorf("%v sent to %v", from.Addr(), d.Remote)
		}
		return true
	}
	m.must(m.Meet())
	m.wantSameResult()
	wantEqual(t, m.Relay.Stats().Forwarded, 1)
}

func TestAHostCanWaitForAnHour(t *testing.T) {
	for name, relay := range map[string]option{"on a relay": viaRelay, "on a long invite": func(*setup) {}} {
		t.Run(name, func(t *testing.T) {
			m := newTable(t, relay, behind(netsim.FullCone, netsim.PortRestricted))
			m.must(m.Start(rollback.Host))
			m.Net.Run(time.Hour)
			wantEqual(t, count[p2p.Hosting](m.host), 1)
			m.must(m.Start(rollback.Guest))
			m.wantSameResult()
		})
	}
}

func TestAWaitingHostsCodeSurvivesARelayRestart(t *testing.T) {
	m := newTable(t, viaRelay)
	m.must(m.Start(rollback.Host))
	m.Net.Run(5 * time.Second)
	m.must(m.StartRelay())
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
}

func TestAWaitingHostIsToldWhyARestartedRelayRefusesIt(t *testing.T) {
	var restarted *relay.Config
	m := newTable(t, viaRelay, func(s *setup) { restarted = s.Relay })
	m.must(m.Start(rollback.Host))
	m.Net.Run(2 * time.Second)
	restarted.Key = invite.RelayKey{1}
	m.must(m.StartRelay())
	m.Net.Run(20 * time.Second)
	wantEqual(t, p2ptest.Events[p2p.Notice](m.host), []p2p.Notice{{Reason: p2p.RelayRefused, Message: "the relay needs a key to host; ask whoever runs it"}})
}

func TestAForwardedMatchResumesAfterARelayRestart(t *testing.T) {
	m := playing(t, relayOnly)
	m.runTo(200)
	m.RelayNode.Replace(nil)
	m.Net.Run(10 * time.Second)
	m.must(m.StartRelay())
	m.wantSameResult()
	wantEqual(t, count[p2p.Resumed](m.guest), 1)
}

func TestALongInviteAndItsReplyMeetOrSayWhyNot(t *testing.T) {
	eachNATPair(t, func(t *testing.T, host, guest netsim.NAT) {
		m := newTable(t, behind(host, guest), lasting(120))
		m.must(m.Start(rollback.Host))
		m.within(2*time.Second, "the invite", func() bool { return count[p2p.Hosting](m.host) > 0 })
		wantEqual(t, last[p2p.Hosting](m.host).Reach, p2p.ReachInternet)
		m.must(m.Start(rollback.Guest))
		m.Net.Run(40 * time.Second)
		replies := p2ptest.Events[p2p.Reply](m.guest)
		wantEqual(t, len(replies) == 0, host == netsim.FullCone || min(host, guest) == netsim.Symmetric)
		for _, reply := range replies {
			m.must(m.host.AcceptReply("here you go: " + strings.ToLower(reply.Code) + "!"))
		}
		if punchable(host, guest) {
			m.wantSameResult()
			wantEqual(t, m.guest.Stats().Path, p2p.Direct)
			return
		}
		m.wantFailure(m.guest, 3*time.Minute, p2p.NoPath, "use a relay")
		wantEqual(t, noticed(m.host, p2p.NoPath), len(replies) > 0)
	})
}

func TestAMappedPortLeadsTheInvite(t *testing.T) {
	m := newTable(t, behind(netsim.PortRestricted, netsim.PortRestricted), func(s *setup) {
		s.Route = func(_ rollback.Player, r *route.Route) { r.AwaitMapping = true }
	})
	m.must(m.Start(rollback.Host))
	m.Net.Run(2 * time.Second)
	wantEqual(t, count[p2p.Hosting](m.host), 0)
	m.host.SetMapping(netip.MustParseAddrPort("10.0.0.2:5555"))
	m.Net.Run(time.Second)
	to, err := invite.Parse(last[p2p.Hosting](m.host).Invite)
	m.must(err)
	wantEqual(t, to.Addrs[0].String(), "203.0.113.1:5555")
}

func TestEachWayOfNotGettingInHasItsOwnMessage(t *testing.T) {
	const patience = 4500 * time.Millisecond
	t.Run("the relay is down", func(t *testing.T) {
		m := newTable(t, viaRelay)
		m.RelayNode.Replace(nil)
		for _, p := range []rollback.Player{rollback.Host, rollback.Guest} {
			m.must(m.Start(p))
			m.wantFailure(m.Players[p], patience, p2p.RelayUnreachable, "UDP port 7847")
		}
	})
	t.Run("the code is unknown to the relay", func(t *testing.T) {
		m := newTable(t, viaRelay)
		m.must(m.Start(rollback.Guest))
		m.wantFailure(m.guest, patience, p2p.UnknownCode, "the relay has no game")
	})
	t.Run("the code is unknown on the LAN", func(t *testing.T) {
		m := newTable(t)
		m.must(m.Start(rollback.Guest))
		m.wantFailure(m.guest, patience, p2p.UnknownCode, "ask for their full invite")
	})
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay)
		third := m.stranger(toy.Game{}, m.Route())
		m.within(patience, "the refusal", func() bool { return third.Err() != nil })
		wantReason(t, third.Err(), p2p.RoomFull)
		m.wantSameResult()
	})
}

func TestLeavingCancelsAnAttemptAtOnce(t *testing.T) {
	m := newTable(t, viaRelay)
	m.RelayNode.Replace(nil)
	m.must(m.Start(rollback.Guest))
	m.Net.Run(time.Second)
	m.guest.Leave()
	m.within(100*time.Millisecond, "the seat to be done", m.guest.Done)
	m.must(m.guest.Err())
}

func TestADefaultRelayDoesNotHideAHostOnTheLAN(t *testing.T) {
	m := newTable(t, viaRelay, func(s *setup) {
		s.Route = func(p rollback.Player, r *route.Route) {
			if p == rollback.Host {
				r.Relay, r.RelayName = nil, ""
			} else {
				r.Hosts = []netip.AddrPort{netip.MustParseAddrPort("203.0.113.1:7847")}
			}
		}
	})
	m.must(m.Start(rollback.Guest))
	m.Net.Run(time.Second) // the relay answers first, and has no such room
	m.must(m.Start(rollback.Host))
	m.wantSameResult()
}

func TestAnOutageOnTheLANDoesNotMoveAGuestToTheirDefaultRelay(t *testing.T) {
	m := playing(t, viaRelay, func(s *setup) {
		s.Route = func(p rollback.Player, r *route.Route) {
			if p == rollback.Host {
				r.Relay, r.RelayName = nil, ""
			} else {
				r.Hosts = []netip.AddrPort{netip.MustParseAddrPort("203.0.113.1:7847")}
			}
		}
	})
	m.runTo(100)
	mend := m.cutOff(m.host)
	m.Net.Run(3 * time.Second)
	mend()
	m.runTo(200)
	m.Kill(rollback.Guest)
	m.Net.Run(2 * time.Second)
	wantEqual(t, m.Relay.Stats().Rooms, 0)
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
}
