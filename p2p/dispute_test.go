package p2p_test

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// These tests are of honest players whose builds differ at tick 300. The guest
// holds out for the relay's ruling, and a mishap must not be taken for a lie.

func otherBuild(who rollback.Player) option {
	return func(s *setup) { s.Players[who].Game = glitch(4) }
}

func (m *table) wantResultWithNothingOnTrust() {
	m.t.Helper()
	m.wantEqualResult()
	wantEqual(m.t, m.guest.Stats().Unvouched, 0)
}

func TestAnOutageAsADisputeOpensDoesNotEndTheMatch(t *testing.T) {
	for who := range rollback.Player(2) {
		for n := range uint64(8) {
			m := playing(t, viaRelay, seed(n), otherBuild(rollback.Guest))
			m.within(time.Minute, "the dispute", func() bool { return count[p2p.Desync](m.guest) > 0 })
			m.Net.Run(time.Duration(n%4) * 10 * time.Millisecond)
			away := m.Players[who].Node
			mend := m.cut(func(from *netsim.Node, d datagram.Datagram) bool { return from == away || d.Remote == away.Addr() })
			m.Net.Run(6 * time.Second)
			mend()
			m.wantResultWithNothingOnTrust()
		}
	}
}

func TestARelayThatRestartsAsADisputeOpensStillRulesOnIt(t *testing.T) {
	for who := range rollback.Player(2) {
		for restart := rollback.Tick(255); restart <= 305; restart += 10 {
			m := playing(t, viaRelay, seed(uint64(restart)), otherBuild(who))
			m.runTo(restart)
			m.must(m.StartRelay())
			m.wantResultWithNothingOnTrust()
		}
	}
}

func TestARelayThatRefusesAndThenStopsLeavesTheHostToReferee(t *testing.T) {
	m := playing(t, viaRelay, otherBuild(rollback.Guest))
	m.must(m.StartRelay())
	m.Relay.Drain()
	m.within(3*time.Second, "the refusal", func() bool { return noticed(m.guest, p2p.RelayRefused) })
	m.RelayNode.Replace(nil)
	m.wantEqualResult()
	wantEqual(t, m.guest.Stats().Unvouched, 1)
}
