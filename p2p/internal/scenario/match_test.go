package scenario

import (
	"bytes"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/pion/stun/v4"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestConfirmedStatesEqualAnOfflineRunOnEveryProfile(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		for _, p := range netsim.Profiles() {
			t.Run(p.Name, func(t *testing.T) {
				m := playing(t, relay, profile(p), noDelay)
				m.wantSameResult()
				if m.host.Stats().Rollbacks+m.guest.Stats().Rollbacks == 0 {
					t.Error("nothing was rolled back")
				}
				wantEqual(t, last[p2p.Finished](m.host).Tick, 600)
				wantEqual(t, count[p2p.Desync](m.host)+count[p2p.Desync](m.guest), 0)
				wantEqual(t, m.guest.Stats().Path, p2p.Direct)
			})
		}
	})
}

func TestOneSeedGivesOneHistory(t *testing.T) {
	history := func() (all []byte) {
		m := newTable(t, viaRelay, behind(netsim.PortRestricted, netsim.FullCone), corrupt(rollback.Guest, 100))
		m.Net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool { all = append(all, d.Data...); return true }
		m.must(m.Meet())
		m.wantSameResult()
		return all
	}
	if !bytes.Equal(history(), history()) {
		t.Error("two runs sent different datagrams")
	}
}

func TestEarlyMispredictionsAreNoDesyncButAPlantedOneIs(t *testing.T) {
	restless := both(func(c *config) { c.Input = func(s *toy.State) toy.Input { return toy.Input(1 + s.Tick%50) } })
	slow := profile(netsim.Profile{RTT: 300 * time.Millisecond})
	healthy := playing(t, slow, noDelay, restless)
	healthy.wantSameResult()
	wantEqual(t, count[p2p.Desync](healthy.host)+count[p2p.Desync](healthy.guest), 0)

	planted := playing(t, slow, noDelay, restless, corrupt(rollback.Host, 2))
	planted.wantSameResult()
	planted.wantRepairs(p2p.FromSelf, p2p.HostParty)
}

func TestTheGuestMayStartFirst(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay)
		m.must(m.Start(rollback.Guest))
		m.Net.Run(2 * time.Second)
		m.must(m.Start(rollback.Host))
		m.wantSameResult()
	})
}

func TestTheyConnectWhicheverDatagramIsLost(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		for lost, sent := 0, 1; lost < sent; lost++ {
			m := newTable(t, relay, profile(netsim.Profile{RTT: 20 * time.Millisecond}), lasting(10))
			sent = 0
			m.cut(func(*netsim.Node, datagram.Datagram) bool { sent++; return sent-1 == lost })
			start := m.Net.Now()
			m.must(m.Meet())
			if took := m.Net.Now().Sub(start); took > time.Second {
				t.Errorf("with datagram %d lost, meeting took %v", lost, took)
			}
			m.Net.Filter = nil
			m.wantSameResult()
		}
	})
}

// strays returns datagrams that no seat should take: broken ones of every
// kind, a late STUN answer, and all that was sent in an earlier match under the same code.
func strays(t *testing.T) (list [][]byte) {
	earlier := newTable(t, seed(99), lasting(5), viaRelay)
	earlier.Net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		// A knock is answered whoever sends it. It proves and changes nothing.
		if wire.KindOf(d.Data) != protocol.KindKnock {
			list = append(list, slices.Clone(d.Data), slices.Clone(d.Data[:len(d.Data)/2]))
		}
		return true
	}
	earlier.must(earlier.Meet())
	earlier.wantSameResult()
	late := binding.Answer(stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw, netip.MustParseAddrPort("192.0.2.9:9"))
	list = append(list, nil, late)
	for kind := protocol.KindKnock; kind <= protocol.KindPeer; kind++ {
		list = append(list, []byte{byte(kind)}, bytes.Repeat([]byte{byte(kind)}, 2*datagram.MaxSize))
	}
	return list
}

func TestStrayDatagramsAreDroppedAndCountedInEveryPhase(t *testing.T) {
	junk := strays(t)
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay, profile(netsim.Clean()))
		spray := func(phase string, players ...*player) {
			for _, p := range players {
				before := p.Stats().Dropped
				for _, data := range junk {
					p.Receive(m.Net.Now(), datagram.Datagram{Remote: m.Players[p.Player().Other()].Node.Addr(), Data: data})
				}
				if dropped := p.Stats().Dropped - before; dropped != int64(len(junk)) {
					t.Errorf("%s: player %d dropped %d of %d", phase, p.Player()+1, dropped, len(junk))
				}
			}
		}
		m.must(m.Start(rollback.Host))
		spray("opening", m.host)
		m.Net.Run(time.Second)
		m.must(m.Start(rollback.Guest))
		spray("waiting", m.host, m.guest)
		m.runTo(100)
		spray("playing", m.host, m.guest)
		m.wantSameResult()
		spray("finished", m.host, m.guest)
	})
}

func TestReplayedDatagramsRefreshNoTimer(t *testing.T) {
	m := playing(t, lasting(0), profile(netsim.Clean()))
	var recorded [][]byte
	m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if from == m.guest.Node {
			recorded = append(recorded, slices.Clone(d.Data))
		}
		return true
	}
	m.runTo(120)
	m.Kill(rollback.Guest)
	for second := time.Second; second <= p2p.OutageLimit; second += time.Second {
		for _, data := range recorded {
			m.Net.Inject(m.guest.Node.Addr(), m.host.Node.Addr(), data)
		}
		m.Net.Run(time.Second)
	}
	m.wantFailure(m.host, 200*time.Millisecond, p2p.Timeout)
}

func TestForgedAlteredAndReplayedDatagramsChangeNothing(t *testing.T) {
	stranger := netip.MustParseAddrPort("192.0.2.66:66")
	for name, relay := range map[string]option{"direct": viaRelay, "forwarded": relayOnly, "inside the host": func(*setup) {}} {
		t.Run(name, func(t *testing.T) {
			m := newTable(t, relay, profile(netsim.Profile{RTT: 40 * time.Millisecond}))
			sent := 0
			m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
				// The altered copy leaves first, so it is the one that arrives first.
				if kind := wire.KindOf(d.Data); kind == protocol.KindPeer || kind == protocol.KindToRelay || kind == protocol.KindFromRelay {
					altered := slices.Clone(d.Data)
					sent++
					altered[sent%len(altered)] ^= 1 << (sent % 8)
					m.Net.Inject(from.Addr(), d.Remote, altered)
				}
				m.Net.Profile.RTT *= 3
				m.Net.Inject(from.Addr(), d.Remote, d.Data)
				m.Net.Inject(stranger, d.Remote, d.Data)
				m.Net.Profile.RTT /= 3
				return true
			}
			m.must(m.Meet())
			m.wantSameResult()
			for _, p := range m.Players {
				if stats := p.Stats(); stats.StalledTicks+stats.Desyncs > 0 || stats.Loss > 0 || stats.Dropped < 600 {
					t.Errorf("player %d: %+v", p.Player()+1, stats)
				}
			}
		})
	}
}

func TestNothingOnTheWireIsReadable(t *testing.T) {
	const name = "a-name-that-would-stand-out"
	m := newTable(t, relayOnly, both(func(c *config) { c.Name = name + "\x1b[2J\n\u202e" }))
	keys := m.Route().Keys
	m.Net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		for _, secret := range [][]byte{[]byte(name), []byte(keys.Code.String()), keys.Shared[:], keys.Signing[32:], []byte("toy\x00")} {
			if bytes.Contains(d.Data, secret) {
				t.Errorf("%q was sent in the clear", secret)
			}
		}
		return true
	}
	m.must(m.Meet())
	wantEqual(t, last[p2p.Started](m.guest).PeerName, name+"[2J")
}

func TestDifferentRulesAreRefusedBeforeTickZero(t *testing.T) {
	for _, c := range []struct {
		host, guest uint16
		update      string
	}{{2, 1, "you need to update"}, {1, 2, "the other player needs to update"}} {
		m := newTable(t, func(s *setup) {
			s.Players[0].Game, s.Players[1].Game = toy.Game{Version: c.host}, toy.Game{Version: c.guest}
		})
		wantReason(t, m.Meet(), p2p.VersionMismatch, fmt.Sprintf("rules version %d and you have version %d", c.host, c.guest), c.update)
		m.Net.Run(time.Second)
		if m.host.Err() != nil || !noticed(m.host, p2p.VersionMismatch) || m.host.State() != nil || m.guest.State() != nil {
			t.Errorf("the host should be told, and go on waiting: %+v", events(m.host))
		}
	}
}

func TestADifferentProtocolIsRefusedByName(t *testing.T) {
	for version, want := range map[byte]string{
		1: "the host has protocol version 1 and you have version 2; the host needs to update",
		7: "the host has protocol version 7 and you have version 2; you need to update",
	} {
		m := newTable(t)
		m.Net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
			if wire.KindOf(d.Data) == protocol.KindCookie {
				d.Data[2] = version
			}
			return true
		}
		began := m.Net.Now()
		wantReason(t, m.Meet(), p2p.VersionMismatch, want)
		wantEqual(t, m.Net.Now().Sub(began) < 2*time.Second, true)
	}
}

func TestAHostIsToldOnceOfAVisitorWithAnotherProtocol(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay)
		m.must(m.Start(rollback.Host))
		m.Net.Run(2 * time.Second)
		m.Net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
			if wire.KindOf(d.Data) == protocol.KindKnock {
				d.Data[2] = 1
			}
			return wire.KindOf(d.Data) != protocol.KindCookie
		}
		m.must(m.Start(rollback.Guest))
		m.Net.Run(4 * time.Second)
		wantEqual(t, p2ptest.Events[p2p.Notice](m.host), []p2p.Notice{{
			Reason:  p2p.VersionMismatch,
			Message: "someone could not join: the other player has protocol version 1 and you have version 2; the other player needs to update",
		}})
	})
}

func TestARefusedGuestLeavesTheSeatOpen(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay)
		m.must(m.Start(rollback.Host))
		m.Net.Run(time.Second)
		outdated := m.stranger(toy.Game{Version: 9}, m.Route())
		m.within(5*time.Second, "the refusal", outdated.Done)
		wantReason(t, outdated.Err(), p2p.VersionMismatch)
		m.must(m.Start(rollback.Guest))
		m.wantSameResult()
	})
}

// stranger adds a third player.
func (m *table) stranger(game toy.Game, r route.Route) *p2ptest.Seat[toy.State, toy.Input] {
	m.t.Helper()
	seat, err := p2ptest.NewSeat(config{Game: game, Input: toy.Random(9)}, rollback.Guest, r)
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("192.0.2.77:7777"), seat)
	return seat
}

func TestRematchesReuseTheLink(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, lasting(120), corrupt(rollback.Guest, 50), func(s *setup) {
			if s.Relay != nil {
				s.Relay.Limits.TicksPerSecond = 1000 // a deal and a repair every two seconds are more than a stock one allows
			}
		})
		if m.host.Rematch(nil) == nil {
			t.Error("a rematch was accepted in mid-match")
		}
		for match := 2; match <= 10; match++ {
			m.wantSameResult()
			asker, other := m.Players[match%2], m.Players[1-match%2]
			m.must(asker.Rematch(toy.Lasting(int32(100 + match))))
			m.within(time.Second, "the offer", func() bool { return count[p2p.RematchOffered](other) == match-1 })
			m.must(other.Rematch(toy.Lasting(int32(100 + match))))
			m.within(2*time.Second, "the rematch", func() bool { return count[p2p.Started](m.host)+count[p2p.Started](m.guest) == 2*match })
			wantEqual(t, last[p2p.Started](m.guest).Match, match)
		}
		m.wantSameResult()
		wantEqual(t, last[p2p.Finished](m.guest).Tick, 110)
		for _, resync := range p2ptest.Events[p2p.Resync](m.host) {
			wantEqual(t, resync.Source, m.usualSource())
		}
		wantEqual(t, count[p2p.Resync](m.host), 10)
	})
}

func TestMisuseIsAnError(t *testing.T) {
	type pointy struct{ Items [2]struct{ List []int } }
	r := newTable(t).Route()
	good := config{Game: toy.Game{}, Input: toy.Random(1)}
	change := func(f func(*config, *route.Route)) error {
		cfg, r := good, r
		f(&cfg, &r)
		_, err := p2ptest.NewSeat(cfg, rollback.Host, r)
		return err
	}
	_, notFlat := p2ptest.NewSeat(p2p.Config[pointy, toy.Input]{
		Game: struct {
			rollback.Game[pointy, toy.Input]
		}{},
		Input: func(*pointy) toy.Input { return 0 },
	}, rollback.Host, r)
	for want, err := range map[string]error{
		"no Game":                       change(func(c *config, _ *route.Route) { c.Game = nil }),
		"no Input":                      change(func(c *config, _ *route.Route) { c.Input = nil }),
		"input delay is 99":             change(func(c *config, _ *route.Route) { c.Delay = rollback.FixedDelay(99) }),
		"prediction limit is 61":        change(func(c *config, _ *route.Route) { c.MaxRollback = 61 }),
		"set-up is four bytes":          change(func(c *config, _ *route.Route) { c.Wish = []byte{1} }),
		"no Keys":                       change(func(_ *config, r *route.Route) { *r = route.Route{} }),
		"can only watch":                change(func(_ *config, r *route.Route) { r.Keys = r.WatchKeys }),
		"need a separate relay":         change(func(_ *config, r *route.Route) { r.RelayOnly = true }),
		"needs its Ed25519 private key": change(func(_ *config, r *route.Route) { r.Resume = true }),
		"state.Items[].List is a slice": notFlat,
	} {
		if err == nil || !bytes.Contains([]byte(err.Error()), []byte(want)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// counted counts the turns of a machine.
type counted struct {
	datagram.Machine
	turns *int
}

func (c counted) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	*c.turns++
	return c.Machine.Advance(now)
}

func TestAWaitingHostSleepsUntilItHasSomethingToDo(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m, turns := newTable(t, relay), 0
		m.must(m.Start(rollback.Host))
		m.Net.Run(5 * time.Second)
		m.host.Node.Replace(counted{m.host.Seat, &turns})
		// Two pings a second, their answers, and the few that are lost.
		if m.Net.Run(time.Minute); turns > 8*60 {
			t.Errorf("%d turns in a minute", turns)
		}
	})
}

func TestEachMatchStartsCleanWithOldDatagramsStillArriving(t *testing.T) {
	type sent struct {
		from, to netip.AddrPort
		data     []byte
	}
	var old []sent
	for n := range uint64(20) {
		m := newTable(t, seed(n), lasting(30))
		for i, d := range old {
			m.Net.Profile.RTT = time.Duration(i) * 4 * time.Second / time.Duration(len(old))
			m.Net.Inject(d.from, d.to, d.data)
		}
		m.Net.Profile, old = netsim.WiFi(), nil
		m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
			old = append(old, sent{from.Addr(), d.Remote, slices.Clone(d.Data)})
			return true
		}
		m.must(m.Meet())
		m.wantSameResult()
		m.host.Leave()
		m.within(3*time.Second, "both to be done", func() bool { return m.host.Done() && m.guest.Done() })
		wantEqual(t, count[p2p.Desync](m.host)+count[p2p.PeerLeft](m.guest), 1)
	}
}
