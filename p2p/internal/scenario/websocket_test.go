package scenario

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var (
	byWebSocket = p2p.PathChanged{Path: p2p.Relayed, WebSocket: true}
	nearRelay   = profile(netsim.Profile{RTT: 60 * time.Millisecond})
)

func viaWebRelay(s *setup) {
	viaRelay(s)
	s.WebSockets = true
}

func TestPlayersWhoseNetworksPassNoUDPPlayByWebSocket(t *testing.T) {
	t.Parallel()
	for name, blocked := range map[string][2]bool{"host": {true, false}, "guest": {false, true}, "both": {true, true}} {
		t.Run(name, func(t *testing.T) {
			m := newTable(t, viaWebRelay, behind(netsim.PortRestricted, netsim.PortRestricted), corrupt(rollback.Guest, 200))
			for i, p := range m.Players {
				p.Node.BlockUDP(blocked[i])
			}
			m.must(m.Meet())
			m.wantMatchOf(600)
			for i, p := range m.Players {
				wantEqual(t, p2ptest.Events[p2p.PathChanged](p), []p2p.PathChanged{{Path: p2p.Relayed, WebSocket: blocked[i]}})
			}
			wantEqual(t, last[p2p.Resync](m.guest).Source, p2p.FromRelay)
		})
	}
}

func TestNoWebSocketIsOpenedWhileUDPWorks(t *testing.T) {
	t.Parallel()
	m := newTable(t, viaWebRelay, nearRelay)
	m.cut(func(_ *netsim.Node, d datagram.Datagram) bool {
		if d.Remote == datagram.WebRelay {
			t.Fatal("a datagram was sent by WebSocket")
		}
		return false
	})
	m.must(m.Meet())
	m.wantMatchOf(600)
}

func TestAMatchMovesToTheWebSocketWhenUDPDiesAndBackWhenItReturns(t *testing.T) {
	t.Parallel()
	m := playing(t, viaWebRelay, nearRelay, lasting(1200))
	m.runTo(120)
	m.guest.Node.BlockUDP(true)
	m.within(2500*time.Millisecond, "the WebSocket", func() bool { return last[p2p.PathChanged](m.guest) == byWebSocket })
	m.runTo(600)
	wantEqual(t, m.Relay.Stats().ByWebSocket, 1)

	stalls := m.guest.Stats().StalledTicks
	m.guest.Node.BlockUDP(false)
	m.within(2*time.Second, "UDP", func() bool { return m.Relay.Stats().ByWebSocket == 0 && m.guest.Stats().Path == p2p.Direct })
	m.wantMatchOf(1200)
	wantEqual(t, m.guest.Stats().StalledTicks, stalls)
}

func TestAFirewallThatCutsEachFlowSoonIsTriedEverMoreRarely(t *testing.T) {
	t.Parallel()
	m := playing(t, relayOnly, viaWebRelay, nearRelay, lasting(5*60*rollback.TickRate))
	// It passes twenty datagrams, and forgets a flow five seconds after it began.
	var passed int
	var began time.Time
	m.cut(func(from *netsim.Node, d datagram.Datagram) bool {
		if from != m.guest.Node || d.Remote == datagram.WebRelay {
			return false
		}
		if m.Net.Now().Sub(began) > 5*time.Second {
			passed, began = 0, m.Net.Now()
		}
		passed++
		return passed > 20
	})
	m.Net.Run(4 * time.Minute)
	if outages := len(p2ptest.Events[p2p.Interrupted](m.guest)); outages < 2 || outages > 8 {
		t.Errorf("play was interrupted %d times", outages)
	}
}

func TestAWebSocketOutlivesARestartedRelayANewAddressAndACrash(t *testing.T) {
	t.Parallel()
	m := newTable(t, viaWebRelay, behind(netsim.Symmetric, netsim.Symmetric), lasting(1500))
	m.host.Node.BlockUDP(true)
	m.guest.Node.BlockUDP(true)
	m.must(m.Meet())
	m.runTo(200)
	m.must(m.StartRelay())
	m.runTo(500)
	m.host.Router.Move(netip.MustParseAddr("203.0.113.77"))
	m.runTo(900)
	m.must(m.Start(rollback.Guest))
	m.wantMatchOf(1500)
}

func TestASpectatorWhoseNetworkPassesNoUDPWatchesByWebSocket(t *testing.T) {
	t.Parallel()
	m := playing(t, viaWebRelay)
	spectator, node, err := m.Watch(netip.MustParseAddrPort("192.0.2.1:1"))
	m.must(err)
	node.BlockUDP(true)
	m.wantMatchOf(600)
	m.within(5*time.Second, "the spectator", func() bool { return spectator.Tick() == 600 })
}
