package rollback

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func TestAHostAtRestSendsRarelyOnlyToAGuestWhoCanWait(t *testing.T) {
	const everyTick, everyThird = 600, 200
	for name, c := range map[string]struct {
		profile netsim.Profile
		limit   int
		want    int
	}{
		"the usual guest":     {profile: netsim.WiFi(), want: everyThird},
		"a low limit":         {profile: netsim.WiFi(), limit: 8, want: everyTick},
		"lockstep":            {profile: netsim.Clean(), limit: Lockstep, want: everyTick},
		"a long way":          {profile: netsim.Profile{RTT: 300 * time.Millisecond}, want: everyTick},
		"a link that is poor": {profile: netsim.Profile{Loss: 0.25}, want: everyTick},
	} {
		m := newPair(t, c.profile, func(host, guest *toyConfig) {
			resting(host, guest)
			guest.MaxRollback = c.limit
		})
		sent := 0
		m.net.Filter = func(from *netsim.Node, _ datagram.Datagram) bool {
			if from == m.host.node {
				sent++
			}
			return true
		}
		m.net.Run(10 * time.Second)
		sent = 0
		if m.net.Run(10 * time.Second); sent < c.want-3 || sent > c.want+3 {
			t.Errorf("%s: %d payloads in 600 ticks, want %d", name, sent, c.want)
		}
	}
}

func TestAPressAfterARestIsNoLaterForIt(t *testing.T) {
	// With a delay of 2 and 4.5 ticks to travel, a press that is sent at once costs a rollback of 3.
	for at := int32(300); at < 306; at++ {
		m := newPair(t, oneWay(9*TickPeriod/2), func(host, guest *toyConfig) { host.Input, guest.Input = pressAt(at), idle })
		m.runTo(400)
		if stats := m.guest.Stats(); stats.Rollbacks != 1 || stats.MaxRollback != 3 || !m.host.in.timing.CanWait {
			t.Errorf("a press at tick %d: %+v", at, stats)
		}
	}
}

func TestNobodyCanWaitOnALinkThatIsYetToBeMeasured(t *testing.T) {
	m := newPair(t, netsim.Profile{RTT: 300 * time.Millisecond}, resting)
	if m.net.RunUntil(5*time.Second, func() bool { return m.host.in.timing.CanWait }) {
		t.Errorf("the guest could wait at tick %d", m.guest.Tick())
	}
}

// stickPair has played long enough to be at ease, if its line allows. The host's input never rests.
func stickPair(t *testing.T, line netsim.Line) *pair[toy.State] {
	m := newPair(t, oneWay(3*TickPeriod), restless)
	m.host.node.SetLine(line)
	m.runTo(600)
	return m
}

func TestAnInputGoesInThreePayloadsUnlessLossComesInBursts(t *testing.T) {
	bursts := func(at time.Duration) (time.Duration, bool) { return 0, at%(3*time.Second) < 100*time.Millisecond }
	if got := len(stickPair(t, netsim.Line{}).host.Session.out.inputs); got != 3 {
		t.Errorf("at ease, a payload has %d inputs", got)
	}
	if got := len(stickPair(t, netsim.Line{Up: bursts}).host.Session.out.inputs); got < 6 {
		t.Errorf("between bursts, a payload has %d inputs", got)
	}
}

func TestInputsThatAreLostAtEaseComeAgainBeforeAStall(t *testing.T) {
	for lost := 1; lost <= 10; lost++ {
		m := stickPair(t, netsim.Line{})
		m.freezeFor(time.Duration(lost)*TickPeriod, freezes["the host is not heard"])
		m.runTo(700)
		if stats := m.guest.Stats(); stats.StalledTicks > 0 || m.guest.Confirmed() < 690 {
			t.Errorf("after %d payloads were lost, tick %d is confirmed: %+v", lost, m.guest.Confirmed(), stats)
		}
		m.wantSameAsOffline()
	}
}
