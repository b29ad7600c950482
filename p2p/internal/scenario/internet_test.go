package scenario

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var (
	dhtAlone     = p2ptest.Internet{DHTNodes: 40, Silent: 0.4}
	mailboxAlone = p2ptest.Internet{Mailbox: true}
	bothServices = p2ptest.Internet{DHTNodes: 40, Silent: 0.4, Mailbox: true}
)

func byCode(internet p2ptest.Internet, nats ...netsim.NAT) option {
	return func(s *setup) { s.Internet, s.NATs, s.ProbePorts = &internet, nats, true }
}

func probing(s *setup) { s.ProbePorts = true }

var twoHomes = []netsim.NAT{netsim.PortRestricted, netsim.PortRestricted}

// published returns a table whose host has its internet code. Its routers pick ports at random.
func published(t *testing.T, options ...option) *table {
	t.Helper()
	m := newTable(t, options...)
	m.host.Router.Scatters, m.guest.Router.Scatters = true, true
	m.must(m.Start(rollback.Host))
	m.within(10*time.Second, "the internet code", func() bool { return last[p2p.Hosting](m.host).InternetCode != "" })
	return m
}

func (m *table) join(limit time.Duration) {
	m.t.Helper()
	before := count[p2p.Started](m.guest)
	m.must(m.Start(rollback.Guest))
	m.within(limit, "the guest to play", func() bool { return count[p2p.Started](m.guest) > before })
}

func stages(p *player) (list []p2p.Stage) {
	for _, event := range p2ptest.Events[p2p.Rendezvous](p) {
		list = append(list, event.Stage)
	}
	return list
}

func TestEitherServiceAloneIntroducesTheFriends(t *testing.T) {
	for name, internet := range map[string]p2ptest.Internet{"the DHT": dhtAlone, "the mailbox": mailboxAlone} {
		t.Run(name, func(t *testing.T) {
			m := published(t, byCode(internet, twoHomes...), lasting(120))
			hosting := last[p2p.Hosting](m.host)
			if to, err := invite.Parse(hosting.InternetCode); err != nil || !to.Extra.Given() || to.Code.String() != hosting.Code {
				t.Errorf("the host is shown %+v", hosting)
			}
			m.join(8 * time.Second)
			m.wantSameResult()
			wantEqual(t, stages(m.host), []p2p.Stage{p2p.Publishing, p2p.Published, p2p.Punching})
			wantEqual(t, stages(m.guest), []p2p.Stage{p2p.Looking, p2p.Punching})
			wantEqual(t, count[p2p.Reply](m.guest)+count[p2p.Notice](m.guest)+count[p2p.Notice](m.host), 0)
		})
	}
}

func TestFifteenPairsOfNATsMeetByCodeAndTheLastIsToldAtOnce(t *testing.T) {
	eachNATPair(t, func(t *testing.T, host, guest netsim.NAT) {
		m := published(t, byCode(bothServices, host, guest), lasting(60))
		if min(host, guest) < netsim.Symmetric {
			m.join(18 * time.Second)
			m.wantSameResult()
			wantEqual(t, min(m.host.Node.Spares()+m.guest.Node.Spares(), 1), map[bool]int{false: 1}[punchable(host, guest)])
			return
		}
		m.must(m.Start(rollback.Guest))
		m.wantFailure(m.guest, 5*time.Second, p2p.NoPath, "UPnP", "relay")
		m.within(3*time.Second, "the host to be told", func() bool { return noticed(m.host, p2p.NoPath) })
	})
}

func TestRoutersWithNoFirewallMeetByCode(t *testing.T) {
	for n := range uint64(10) {
		published(t, byCode(bothServices, netsim.Unfirewalled, netsim.Unfirewalled), seed(n)).join(6 * time.Second)
	}
}

// meter finds the most that one player sends in a second, and the most sessions on a router.
type meter struct {
	sent              map[*netsim.Node][]time.Time
	perSecond, atOnce int
}

func (m *table) meter() *meter {
	peak := &meter{sent: map[*netsim.Node][]time.Time{}}
	m.Net.Filter = func(from *netsim.Node, _ datagram.Datagram) bool {
		for _, p := range m.Players {
			if from == p.Node {
				lately := slices.DeleteFunc(append(peak.sent[from], m.Net.Now()), func(at time.Time) bool { return m.Net.Now().Sub(at) >= time.Second })
				peak.sent[from], peak.perSecond, peak.atOnce = lately, max(peak.perSecond, len(lately)), max(peak.atOnce, p.Router.Sessions())
			}
		}
		return true
	}
	return peak
}

func TestProbingJoinsASymmetricNATToAPortRestrictedOne(t *testing.T) {
	for _, strict := range []rollback.Player{rollback.Host, rollback.Guest} {
		nats := slices.Clone(twoHomes)
		nats[strict] = netsim.Symmetric
		for name, way := range map[string][]option{"by code": {byCode(mailboxAlone, nats...)}, "by a relay": {viaRelay, probing, behind(nats...)}} {
			for _, doubled := range []bool{false, true} {
				t.Run(fmt.Sprint(name, ", player ", strict+1, ", double NAT ", doubled), func(t *testing.T) {
					m := newTable(t, append(way, lasting(0))...)
					m.Players[strict].Router.Scatters, m.Players[strict].Router.Doubled = true, doubled
					m.must(m.Meet())
					m.within(20*time.Second, "a direct path", m.on(p2p.Direct))
					m.Net.Run(time.Minute)
					spares := [2]int{m.Players[strict].Node.Spares(), m.Players[strict.Other()].Node.Spares()}
					if !m.on(p2p.Direct)() || spares != [2]int{1, 0} || count[p2p.Interrupted](m.host) > 0 {
						t.Errorf("with %v spare sockets open: %+v", spares, events(m.guest))
					}
				})
			}
		}
	}
}

func TestProbingThatFailsIsOneBoundedAttempt(t *testing.T) {
	m := newTable(t, viaRelay, probing, behind(netsim.Symmetric, netsim.Symmetric), lasting(0), profile(netsim.Profile{RTT: 50 * time.Millisecond}))
	m.must(m.Meet())
	m.Net.Run(time.Second)
	peak := m.meter()
	m.Net.Run(25 * time.Second)
	if peak.perSecond >= 200 || peak.atOnce >= 2000 || peak.atOnce < 1500 || m.host.Node.Spares()+m.guest.Node.Spares() > 0 {
		t.Errorf("%d datagrams a second, %d sessions, and %d spare sockets left", peak.perSecond, peak.atOnce, m.host.Node.Spares())
	}
	if m.Net.Run(time.Minute); m.host.Router.Sessions() > 10 || m.host.Stats().StalledTicks > 0 {
		t.Errorf("a minute later there are %d sessions", m.host.Router.Sessions())
	}
}

func TestNobodyProbesUnlessBothPlayersDo(t *testing.T) {
	m := newTable(t, viaRelay, probing, behind(netsim.Symmetric, netsim.PortRestricted), func(s *setup) {
		s.Route = func(player rollback.Player, r *route.Route) { r.Spares *= int(player) }
	})
	peak := m.meter()
	m.must(m.Meet())
	if m.wantSameResult(); peak.atOnce > 10 || !m.on(p2p.Relayed)() {
		t.Errorf("%d sessions", peak.atOnce)
	}
}

func TestEachWayInWhichACodeFailsHasItsOwnMessage(t *testing.T) {
	const limit = 20 * time.Second
	t.Run("no service answers", func(t *testing.T) {
		m := newTable(t, byCode(bothServices, twoHomes...))
		m.SetServices(false, false)
		m.must(m.Start(rollback.Host))
		m.must(m.Start(rollback.Guest))
		m.wantFailure(m.guest, limit, p2p.NoRendezvous, "long invite")
		m.within(time.Second, "the host's notice", func() bool { return noticed(m.host, p2p.NoRendezvous) })
		if hosting := last[p2p.Hosting](m.host); hosting.InternetCode != "" || hosting.Invite == hosting.Code {
			t.Errorf("the host is shown %+v", hosting)
		}
		m.SetServices(true, false)
		m.within(time.Minute, "the code after all", func() bool { return last[p2p.Hosting](m.host).InternetCode != "" })
	})
	t.Run("no game has the code", func(t *testing.T) {
		for _, dhtUp := range []bool{true, false} {
			m := newTable(t, byCode(bothServices, twoHomes...))
			m.SetServices(dhtUp, true)
			m.must(m.Start(rollback.Guest))
			m.wantFailure(m.guest, limit, p2p.UnknownCode, "no game has that code")
		}
	})
	t.Run("the game has ended", func(t *testing.T) {
		m := published(t, byCode(dhtAlone, twoHomes...))
		m.Kill(rollback.Host)
		m.must(m.Start(rollback.Guest))
		m.wantFailure(m.guest, limit, p2p.NoAnswer, "has ended")
	})
	t.Run("the routers cannot meet", func(t *testing.T) {
		m := published(t, byCode(dhtAlone, netsim.Symmetric, netsim.PortRestricted), func(s *setup) { s.ProbePorts = false })
		m.must(m.Start(rollback.Guest))
		m.wantFailure(m.guest, limit, p2p.NoPath, "cannot meet", "port probing")
		m.within(5*time.Second, "the host to be ready again", func() bool { return noticed(m.host, p2p.NoPath) && last[p2p.Rendezvous](m.host).Stage == p2p.Published })
	})
}

func TestAGuestOnTheHostsLANNeedsNoService(t *testing.T) {
	m := newTable(t, byCode(bothServices, netsim.Symmetric))
	m.SetServices(false, false)
	m.must(m.Start(rollback.Host))
	m.join(2 * time.Second)
}

// elsewhere counts the datagrams that go to neither player nor a STUN server.
func (m *table) elsewhere() *int {
	dht, sent := netip.MustParsePrefix("198.18.0.0/15"), new(int)
	m.Net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		if dht.Contains(d.Remote.Addr()) {
			*sent++
		}
		return true
	}
	return sent
}

func TestAHostWaitsTwoHoursAndIsSilentOnceItPlays(t *testing.T) {
	m := published(t, byCode(dhtAlone, twoHomes...), lasting(0))
	m.Net.Run(2*time.Hour + 10*time.Minute)
	m.join(8 * time.Second)
	sent := m.elsewhere()
	if m.Net.Run(time.Minute); *sent > 0 {
		t.Errorf("%d queries went to the DHT in a match", *sent)
	}
}

func TestACrashedPlayerRejoinsByTheSameCode(t *testing.T) {
	for who := range rollback.Player(2) {
		for _, nats := range [][]netsim.NAT{twoHomes, {netsim.Symmetric, netsim.PortRestricted}, {netsim.PortRestricted, netsim.Symmetric}} {
			t.Run(fmt.Sprintf("player %d, %v", who+1, nats), func(t *testing.T) {
				m := published(t, byCode(bothServices, nats...), lasting(400))
				m.join(18 * time.Second)
				m.runTo(200)
				m.Kill(who)
				m.Players[who].Router.Reboot()
				m.Net.Run(5 * time.Second)
				m.must(m.Start(who))
				m.wantSameResult()
				wantEqual(t, last[p2p.Started](m.Players[who]).Tick >= 190, true)
			})
		}
	}
}

func TestPlayersFindEachOtherAgainWhenAnAddressChanges(t *testing.T) {
	byLongInvite := func(s *setup) {
		s.Route = func(player rollback.Player, r *route.Route) {
			if player == rollback.Guest {
				r.Extra, r.RendezvousKey = invite.Extra{}, roomkey.Rendezvous{}
				r.Hosts, r.STUN = []netip.AddrPort{netip.MustParseAddrPort("203.0.113.1:40001")}, []netip.AddrPort{netip.MustParseAddrPort("198.51.100.10:7847")}
			}
		}
	}
	for who := range rollback.Player(2) {
		for name, options := range map[string][]option{
			"the DHT":            {byCode(dhtAlone, twoHomes...)},
			"the mailbox":        {byCode(mailboxAlone, twoHomes...)},
			"one symmetric NAT":  {byCode(bothServices, netsim.PortRestricted, netsim.Symmetric)},
			"from a long invite": {byCode(mailboxAlone, netsim.FullCone, netsim.PortRestricted), byLongInvite},
		} {
			t.Run(fmt.Sprint(name, ", player ", who+1), func(t *testing.T) {
				m := playing(t, append(options, lasting(400))...)
				m.runTo(200)
				m.Players[who].Router.Move(netip.MustParseAddr("203.0.113.99"))
				m.wantSameResult()
			})
		}
	}
}

func TestPlayersInALobbyFindEachOtherAgainWhenAnAddressChanges(t *testing.T) {
	for who := range rollback.Player(2) {
		t.Run(fmt.Sprint("player ", who+1), func(t *testing.T) {
			m := gathered(t, byCode(mailboxAlone, twoHomes...), lasting(100))
			m.Players[who].Router.Move(netip.MustParseAddr("203.0.113.99"))
			m.Net.Run(time.Second)
			m.must(m.host.Send([]byte("still there?")))
			m.within(8*time.Second, "the message", func() bool { return count[p2p.Message](m.guest) > 0 })
			m.must(m.host.Start(nil))
			m.wantSameResult()
		})
	}
}

func TestASeatThatHasEndedUsesNoService(t *testing.T) {
	m := newTable(t, byCode(dhtAlone, twoHomes...))
	m.must(m.Start(rollback.Guest))
	m.within(30*time.Second, "the guest to give up", m.guest.Done)
	sent := m.elsewhere()
	m.Net.Run(time.Minute)
	wantEqual(t, *sent, 0)
}

func TestAHostWhoLeavesWhileProbingClosesItsSpareSockets(t *testing.T) {
	m := published(t, byCode(mailboxAlone, netsim.Symmetric, netsim.PortRestricted))
	m.must(m.Start(rollback.Guest))
	m.within(9*time.Second, "probing", func() bool { return m.host.Node.Spares() > 1 })
	m.host.Leave()
	m.within(9*time.Second, "the host to end", m.host.Done)
	wantEqual(t, m.host.Node.Spares(), 0)
}

func TestAMappingBehindACarriersNATRaisesNoHope(t *testing.T) {
	m := published(t, byCode(bothServices, netsim.Symmetric, netsim.Symmetric))
	m.host.SetMapping(netip.MustParseAddrPort("100.64.0.9:7847"))
	m.Net.Run(3 * time.Second)
	m.must(m.Start(rollback.Guest))
	m.wantFailure(m.guest, 5*time.Second, p2p.NoPath, "new port for every destination")
}

func TestAWaitingHostIsToldWhenItsCodeStopsWorkingAndWhenItWorksAgain(t *testing.T) {
	for _, internet := range []p2ptest.Internet{dhtAlone, mailboxAlone} {
		m := published(t, byCode(internet, twoHomes...))
		m.SetServices(false, false)
		m.within(2*time.Minute, "the notice", func() bool { return noticed(m.host, p2p.NoRendezvous) })
		m.SetServices(true, true)
		m.Net.Run(3 * time.Minute)
		wantEqual(t, stages(m.host), []p2p.Stage{p2p.Publishing, p2p.Published, p2p.Publishing, p2p.Published})
		m.join(8 * time.Second)
	}
}

func TestAHostWhoResumesAMatchLooksForItsGuest(t *testing.T) {
	m := published(t, byCode(bothServices, twoHomes...), lasting(0))
	m.join(8 * time.Second)
	m.Kill(rollback.Guest)
	before := len(stages(m.host))
	m.must(m.Start(rollback.Host))
	m.wantFailure(m.host, p2p.OutageLimit+time.Second, p2p.NoAnswer, "the match is over")
	wantEqual(t, stages(m.host)[before:], []p2p.Stage{p2p.Looking})
}
