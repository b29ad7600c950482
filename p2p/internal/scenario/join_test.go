package scenario

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const joinTrip = 200 * time.Millisecond

// waitingHost returns a table with no loss or jitter, whose guest is yet to start.
func waitingHost(t *testing.T, options ...option) *table {
	m := newTable(t, append(options, profile(netsim.Profile{RTT: joinTrip}))...)
	m.must(m.Start(rollback.Host))
	m.Net.Run(3 * time.Second)
	return m
}

// timeJoin starts the guest, and returns how long each player then took to its first tick.
func (m *table) timeJoin() (took [2]time.Duration) {
	began := m.Net.Now()
	m.must(m.Start(rollback.Guest))
	m.within(10*time.Second, "the first ticks", func() bool { return m.host.Tick() > 0 && m.guest.Tick() > 0 })
	for i, p := range m.Players {
		took[i] = p.Log[slices.IndexFunc(p.Log, func(l p2ptest.Logged) bool { _, ok := l.Event.(p2p.Started); return ok })].At.Sub(began)
	}
	return took
}

// byAddress has the guest name the host as it would a relay, as with CODE@ADDRESS.
func byAddress(s *setup) {
	var host []netip.AddrPort
	s.Route = func(player rollback.Player, r *route.Route) {
		if player == rollback.Host {
			host = r.Local
		} else {
			r.Relay, r.RelayName, r.Broadcasts = host, host[0].String(), nil
		}
	}
}

func TestHowManyRoundTripsAJoinTakes(t *testing.T) {
	for name, c := range map[string]struct {
		way   option
		trips float64
	}{"on the LAN": {func(*setup) {}, 3.7}, "by address": {byAddress, 3.7}, "through a relay, a forward being two": {viaRelay, 8.2}} {
		took := waitingHost(t, c.way).timeJoin()
		if max(took[0], took[1]) > time.Duration(c.trips*float64(joinTrip)) || (took[0]-took[1]).Abs() > time.Millisecond {
			t.Errorf("%s: the first ticks came after %v", name, took)
		}
	}
}

func TestAnyOneLostDatagramCostsAJoinLittle(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		usual := waitingHost(t, relay).timeJoin()[0]
		for lost := range 40 {
			m, sent := waitingHost(t, relay), 0
			m.Net.Filter = func(*netsim.Node, datagram.Datagram) bool { sent++; return sent-1 != lost }
			if took := m.timeJoin(); max(took[0], took[1]) > usual+3*rollback.TickPeriod || (took[0]-took[1]).Abs() > rollback.TickPeriod {
				t.Errorf("with datagram %d lost the first ticks came after %v, and otherwise %v", lost, took, usual)
			}
		}
	})
}

func TestAReplayedJoinDisturbsNoMatch(t *testing.T) {
	m := waitingHost(t)
	var join [][]byte
	m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if from == m.guest.Node {
			join = append(join, slices.Clone(d.Data))
		}
		return true
	}
	m.timeJoin()
	m.Net.Filter = nil
	for _, data := range join {
		m.Net.Inject(m.guest.Node.Addr(), m.host.Node.Addr(), data)
	}
	m.wantSameResult()
	wantEqual(t, count[p2p.Met](m.host)+count[p2p.Interrupted](m.host), 1)
}

func TestAGuestWhoLeavesBeforeItsGreetingIsAnsweredStillSaysGoodbye(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := waitingHost(t, relay)
		m.must(m.Start(rollback.Guest))
		m.within(5*time.Second, "the greeting", func() bool { return count[p2p.Met](m.host) == 1 })
		m.guest.Leave()
		m.wantFailure(m.host, 3*time.Second, p2p.PeerQuit)
	})
}
