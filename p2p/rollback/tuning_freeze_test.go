package rollback

import (
	"slices"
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

// unbrokenFreezes can last longer too. The one left out lets its datagrams go after a second.
var unbrokenFreezes = []string{"the guest is not heard", "the host is not heard", "the host is suspended", "neither is heard"}

func frozenPair(t *testing.T, freeze func(*pair[toy.State])) *pair[toy.State] {
	m := newPair(t, netsim.Profile{RTT: 60 * time.Millisecond, Jitter: 2 * time.Millisecond}, automatic)
	m.net.Run(10 * time.Second)
	m.freezeFor(time.Second, freeze)
	return m
}

func (m *pair[S]) freezeFor(length time.Duration, freeze func(*pair[S])) {
	freeze(m)
	m.net.Run(length)
	m.net.Filter = nil
	m.host.node.Resume()
	m.guest.node.SetLine(netsim.Line{})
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

func TestAutomaticDelayDoesNotChaseAnOutageThatEndsInACount(t *testing.T) {
	for _, name := range unbrokenFreezes {
		for _, hostCounts := range []bool{true, false} {
			for length := longOutage - 300*time.Millisecond; length < 3*time.Second; length += 150 * time.Millisecond {
				m := newPair(t, oneWay(30*time.Millisecond), func(host, guest *toyConfig) {
					automatic(host, guest)
					host.CountIn, guest.CountIn = hostCounts, true
				})
				m.net.Run(5 * time.Second)
				m.freezeFor(length, freezes[name])
				if got := m.delays(10 * time.Second); len(got) != 1 {
					t.Errorf("%s for %v, and the host counts: %v; the delay went %v", name, length, hostCounts, got)
				}
			}
		}
	}
}

func TestALinkThatIsUnstableGetsTwoTicksMoreUntilItHasLongBeenSteady(t *testing.T) {
	freeze := freezes["the guest is not heard"]
	m := frozenPair(t, freeze)
	usual := m.host.Stats().InputDelay
	m.net.Run(500 * time.Millisecond)
	m.freezeFor(time.Second, freeze)
	if got, want := m.delays(time.Minute), []int{usual, usual + 1, usual + 2}; !slices.Equal(got, want) {
		t.Errorf("after two freezes the delay went %v, want %v", got, want)
	}
	m.freezeFor(time.Second, freeze)
	if got := m.delays(3*time.Minute - 5*time.Second); len(got) != 1 {
		t.Errorf("after one more it went %v", got)
	}
	if got, want := m.delays(10*time.Second), []int{usual + 2, usual + 1, usual}; !slices.Equal(got, want) {
		t.Errorf("in the end it went %v, want %v", got, want)
	}
	m.wantSameAsOffline()
}

// If both sides catch up, neither gains on the other, and the match just runs away.
func TestAFreezeNeverSpeedsTheMatchUpWhenTheLevelIsOutOfDate(t *testing.T) {
	slow, quick := oneWay(100*time.Millisecond), oneWay(10*time.Millisecond)
	for name, before := range map[string]func(*pair[toy.State]){
		"the match has only just begun": func(m *pair[toy.State]) { m.runTo(5) },
		"the way has become quicker":    func(m *pair[toy.State]) { m.runTo(300); m.net.Profile = quick },
	} {
		m := newPair(t, slow, func(host, guest *toyConfig) { host.Delay, guest.Delay = FixedDelay(12), FixedDelay(12) })
		before(m)
		m.freezeFor(time.Second, freezes["neither is heard"])
		stood := m.host.Tick()
		m.net.Run(time.Second)
		// The quicker way may pass for a lead of as much as it saves.
		if played := m.host.Tick() - stood; played > TickRate+8 {
			t.Errorf("%s: %d ticks were played in the next second", name, played)
		}
	}
}
