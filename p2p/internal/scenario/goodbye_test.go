package scenario

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestAGoodbyeIsRepeatedForLongerToAPlayerWhoCanBeHeard(t *testing.T) {
	for who := range rollback.Player(2) {
		m := playing(t, viaRelay)
		m.runTo(100)
		leaver := m.Players[who]
		mend := m.cut(func(from *netsim.Node, _ datagram.Datagram) bool { return from == leaver.Node })
		leaver.Leave()
		m.Net.Run(1200 * time.Millisecond)
		mend()
		m.wantFailure(m.Players[who.Other()], time.Second, p2p.PeerQuit)
	}
}

func TestLeavingAPlayerWhoHasCrashedTakesUnderASecond(t *testing.T) {
	m := playing(t, viaRelay)
	m.runTo(100)
	m.Kill(rollback.Host)
	m.guest.Leave()
	m.within(time.Second, "the guest to be done", m.guest.Done)
}
