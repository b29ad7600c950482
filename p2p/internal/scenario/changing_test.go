package scenario

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox/mailboxsim"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// These are networks that are slow, or that change while a player waits.

func routed(change func(rollback.Player, *route.Route)) option {
	return func(s *setup) { s.Route = change }
}

var stays = func(s *setup) { s.Players[0].Stay = true }

// clockAhead runs a machine on a clock that is wrong by a fixed time.
type clockAhead struct {
	datagram.Machine
	by time.Duration
}

func (c clockAhead) Receive(now time.Time, d datagram.Datagram) { c.Machine.Receive(now.Add(c.by), d) }

func (c clockAhead) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := c.Machine.Advance(now.Add(c.by))
	return send, wake.Add(-c.by)
}

func TestNoPlayersClockKeepsTheNextOneOut(t *testing.T) {
	for _, internet := range []p2ptest.Internet{dhtAlone, mailboxAlone, bothServices} {
		m := published(t, byCode(internet, twoHomes...), stays, lasting(0))
		for _, by := range []time.Duration{2 * time.Minute, 0, -24 * time.Hour} {
			m.must(m.StartNewGuest())
			m.guest.Node.Replace(clockAhead{m.guest.Seat, by})
			m.within(10*time.Second, "the guest to play", func() bool { return m.guest.Tick() > 0 })
			m.guest.Leave()
			m.Net.Run(5 * time.Second)
		}
		m.must(m.StartNewGuest())
		m.within(10*time.Second, "the guest to play", func() bool { return m.guest.Tick() > 100 })
		m.must(m.Start(rollback.Host))
		m.host.Router.Reboot()
		m.host.Node.Replace(clockAhead{m.host.Seat, -time.Hour})
		m.within(15*time.Second, "the host to resume", func() bool { return m.host.Tick() > 200 })
	}
}

func TestAHostWhoStartsOfflineIsToldSoAndIsReadyOnceOnline(t *testing.T) {
	for _, internet := range []p2ptest.Internet{dhtAlone, mailboxAlone} {
		var stun []netip.AddrPort
		m := newTable(t, byCode(internet, twoHomes...), routed(func(who rollback.Player, r *route.Route) {
			if who == rollback.Host {
				stun, r.STUN, r.Uplink.NoRoute = r.STUN, nil, true
				r.Local = []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:7847")}
			}
		}))
		m.SetServices(false, false)
		m.must(m.Start(rollback.Host))
		m.Net.Run(20 * time.Minute)
		if hosting := last[p2p.Hosting](m.host); hosting.Problem.Reason != p2p.NoInternet || count[p2p.Notice](m.host) != 1 || !m.host.Silent().STUN {
			t.Fatalf("offline, the host has been told %+v", events(m.host))
		}
		m.SetServices(true, true)
		m.host.HearNews(route.News{Link: &route.Link{Local: []netip.AddrPort{m.host.Node.Addr()}}, STUN: &route.STUN{Addrs: stun}})
		m.within(8*time.Second, "the code to be ready", func() bool {
			hosting := last[p2p.Hosting](m.host)
			return hosting.InternetCode != "" && hosting.Problem == p2p.Notice{}
		})
		to, err := invite.Parse(last[p2p.Hosting](m.host).ByAddress)
		if err != nil || !slices.Contains(to.Addrs, m.host.Node.Addr()) || count[p2p.Notice](m.host) != 1 {
			t.Errorf("online, the host has been told %+v", events(m.host))
		}
		m.join(8 * time.Second)
	}
}

func TestAHostWhoStaysWaitsToBeOnlineForItsRelay(t *testing.T) {
	m := newTable(t, viaRelay, stays, routed(func(who rollback.Player, r *route.Route) {
		if who == rollback.Host {
			r.Relay, r.WebSocket, r.Uplink.NoRoute, r.RelayState.Name = nil, true, true, diagnosis.NoNameServer
		}
	}))
	m.host.Node.SetWebRelay(nil)
	m.must(m.Start(rollback.Host))
	m.Net.Run(time.Minute)
	wantEqual(t, events(m.host), []p2p.Event{p2p.Notice{Reason: p2p.NameUnresolved, Message: "you are offline; connect to a network"}})
	m.host.HearNews(route.News{Link: &route.Link{}})
	m.Net.Run(time.Second)
	m.host.HearNews(route.News{Relay: m.Route().Relay, RelayState: &diagnosis.Relay{}})
	m.join(3 * time.Second)
}

func TestASlowNameServerOnlyDelays(t *testing.T) {
	const lookUp = 25 * time.Second
	t.Run("a mailbox", func(t *testing.T) {
		m := newTable(t, byCode(mailboxAlone, twoHomes...), routed(func(_ rollback.Player, r *route.Route) {
			r.Services[0].(*mailboxsim.Service).LookUp = lookUp
		}))
		m.must(m.Start(rollback.Host))
		m.join(lookUp + 5*time.Second)
		wantEqual(t, count[p2p.Notice](m.host)+count[p2p.Notice](m.guest), 0)
	})
	t.Run("a relay", func(t *testing.T) {
		m := newTable(t, viaRelay, routed(func(_ rollback.Player, r *route.Route) {
			r.Relay, r.WebSocket, r.RelayState.Resolving = nil, true, true
		}))
		for who, p := range m.Players {
			p.Node.SetWebRelay(nil)
			m.must(m.Start(rollback.Player(who)))
		}
		m.Net.Run(lookUp)
		for _, p := range m.Players {
			p.HearNews(route.News{Relay: m.Route().Relay, RelayState: &diagnosis.Relay{}})
		}
		m.wantSameResult()
	})
}

func TestAHostWhoseSTUNServersAreBlockedBorrowsTheGuests(t *testing.T) {
	var stun []netip.AddrPort
	m := published(t, byCode(mailboxAlone, twoHomes...), routed(func(who rollback.Player, r *route.Route) {
		if who == rollback.Host {
			stun, r.STUN = r.STUN, nil
		}
		r.STUNInReserve = who == rollback.Guest
	}))
	m.must(m.Start(rollback.Guest))
	m.within(2*time.Second, "the guest to want servers of its own", func() bool { return m.guest.Silent().STUN })
	m.Net.Run(20 * time.Second) // its name server is slow too
	m.guest.HearNews(route.News{STUN: &route.STUN{Addrs: stun}})
	m.wantSameResult()
}

func TestAGuestAsksNoSTUNServerOfItsOwnWhileTheHostsAnswer(t *testing.T) {
	m := published(t, byCode(dhtAlone, twoHomes...))
	m.must(m.Start(rollback.Guest))
	m.within(8*time.Second, "play", func() bool { return m.guest.Tick() > 0 || m.guest.Silent().STUN })
	wantEqual(t, m.guest.Tick() > 0, true)
}

func TestBlockedUDPOnBothSidesIsToldToBoth(t *testing.T) {
	var stun []netip.AddrPort
	m := newTable(t, byCode(mailboxAlone, twoHomes...), routed(func(_ rollback.Player, r *route.Route) {
		stun = append(stun, r.STUN...)
		r.STUN = stun
	}))
	for who, p := range m.Players {
		p.Node.BlockUDP(true)
		m.must(m.Start(rollback.Player(who)))
	}
	m.wantFailure(m.guest, 10*time.Second, p2p.UDPBlocked, "both block UDP", string(diagnosis.UseWebRelay), string(diagnosis.ChangeBoth))
	m.Net.Run(5 * time.Second)
	wantEqual(t, diagnosis.Offered(last[p2p.Notice](m.host).Message), []diagnosis.Remedy{diagnosis.UseWebRelay, diagnosis.ChangeBoth})
	wantEqual(t, slices.Contains(stages(m.host), p2p.Published), false)
}

func TestAHostStillHearsAfterAnotherGuestHasClosedTheMailbox(t *testing.T) {
	m := published(t, byCode(mailboxAlone, twoHomes...), stays, lasting(0))
	tryAndThen := func(end func()) {
		m.guest.Node.BlockUDP(true)
		m.must(m.StartNewGuest())
		m.Net.Run(2 * time.Second)
		end()
		m.guest.Node.BlockUDP(false)
		m.Net.Run(3 * time.Second)
	}
	tryAndThen(func() { m.Kill(rollback.Guest) })

	// A guest on the host's LAN plays, and so the host closes its side. The killed guest's keeps the mailbox.
	r := m.Route()
	r.Hosts, r.Internet = []netip.AddrPort{m.host.Node.Addr()}, false
	neighbour, err := p2ptest.NewSeat(config{Game: toy.Game{}, Input: toy.Random(1)}, rollback.Guest, r)
	m.must(err)
	m.host.Router.Add(netip.MustParseAddrPort("192.168.1.99:1"), neighbour)
	m.within(3*time.Second, "the neighbour to play", func() bool { return neighbour.Tick() > 0 })
	neighbour.Leave()
	m.Net.Run(8 * time.Second)

	tryAndThen(func() { m.guest.Leave() })
	m.must(m.StartNewGuest())
	m.within(5*time.Second, "the next guest to play", func() bool { return m.guest.Tick() > 0 })
}

func TestAMailboxThatRefusesIsQuotedOnceAndTheDHTServes(t *testing.T) {
	m := published(t, byCode(bothServices, twoHomes...), routed(func(_ rollback.Player, r *route.Route) {
		r.Services[1].(*mailboxsim.Service).Server.Welcome.Error = "closed"
	}))
	m.join(8 * time.Second)
	want := p2p.Notice{Reason: p2p.ServiceRefused, Message: `the mailbox server says "closed", so it is no longer used`}
	wantEqual(t, p2ptest.Events[p2p.Notice](m.host), []p2p.Notice{want})
}

func TestAGuestSearchesALANThatItJoinsLater(t *testing.T) {
	var broadcasts []netip.AddrPort
	m := newTable(t, behind(netsim.PortRestricted), routed(func(_ rollback.Player, r *route.Route) {
		broadcasts, r.Broadcasts, r.Internet = r.Broadcasts, nil, false
		r.Hosts = []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:7847")}
	}))
	m.must(m.Start(rollback.Host))
	m.must(m.Start(rollback.Guest))
	m.Net.Run(3 * time.Second)
	wantEqual(t, m.guest.Phase(), "entering")
	m.guest.HearNews(route.News{Link: &route.Link{Broadcasts: broadcasts}})
	m.wantSameResult()
}
