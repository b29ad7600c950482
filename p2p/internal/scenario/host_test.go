package scenario

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
)

func TestAHostSimulatesTwiceOnlyWhileSomeoneWatches(t *testing.T) {
	steps := 0
	m := playing(t, lasting(6000), func(s *setup) { s.Players[0].Game = toy.Game{Bug: func(*toy.State) { steps++ }} })
	// surplus returns how many steps of the next five seconds the host's session did not take.
	surplus := func() int {
		session := func() int { return int(m.host.Tick()) + m.host.Stats().Resimulated }
		before := steps - session()
		m.Net.Run(5 * time.Second)
		return steps - session() - before
	}
	m.runTo(60)
	wantEqual(t, surplus(), 0)

	spectator, _, err := m.Watch(netip.MustParseAddrPort("203.0.113.9:1"))
	m.must(err)
	m.within(3*time.Second, "the spectator to see the match", func() bool { return spectator.State() != nil })
	if extra := surplus(); extra < 300 {
		t.Errorf("the referee and the spectator took only %d steps", extra)
	}
	spectator.Leave()
	m.Net.Run(time.Second)
	wantEqual(t, surplus(), 0)
}
