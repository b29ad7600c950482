package rollback

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// freezes are ways to stop a match for a second.
var freezes = map[string]func(m *pair[toy.State]){
	"the guest is not heard": func(m *pair[toy.State]) { m.mute(m.guest) },
	"the host is not heard":  func(m *pair[toy.State]) { m.mute(m.host) },
	"the host is suspended":  func(m *pair[toy.State]) { m.host.node.Suspend() },
	"neither is heard": func(m *pair[toy.State]) {
		m.net.Filter = func(*netsim.Node, datagram.Datagram) bool { return false }
	},
	"the guest's datagrams are held": func(m *pair[toy.State]) {
		m.guest.node.SetLine(netsim.Line{Up: netsim.Trace{0, 11 * time.Second}.Lane()})
	},
}

func frozenPair(t *testing.T, freeze func(*pair[toy.State])) *pair[toy.State] {
	m := newPair(t, netsim.Profile{RTT: 60 * time.Millisecond, Jitter: 2 * time.Millisecond}, automatic)
	m.net.Run(10 * time.Second)
	freeze(m)
	m.net.Run(time.Second)
	m.net.Filter = nil
	m.host.node.Resume()
	m.guest.node.SetLine(netsim.Line{})
	return m
}

func TestTheClocksAreLevelHalfASecondAfterAFreeze(t *testing.T) {
	for name, freeze := range freezes {
		m := frozenPair(t, freeze)
		m.net.Run(500 * time.Millisecond)
		m.net.RunUntil(5*time.Second, func() bool {
			if gap := m.host.Tick() - m.guest.Tick(); gap < -2 || gap > 2 {
				t.Fatalf("%s: the host is %d ticks ahead at tick %d", name, gap, m.host.Tick())
			}
			return false
		})
		m.wantSameAsOffline()
	}
}

func TestAutomaticDelayDoesNotChaseAFreeze(t *testing.T) {
	for name, freeze := range freezes {
		m := frozenPair(t, freeze)
		if got := m.delays(20 * time.Second); len(got) != 1 {
			t.Errorf("%s: the delay went %v", name, got)
		}
	}
}
