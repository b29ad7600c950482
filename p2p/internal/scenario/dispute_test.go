package scenario

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// These tests are of honest players whose builds differ at tick 300.

func otherBuild(who rollback.Player) option {
	return func(s *setup) { s.Players[who].Game = glitch(4) }
}

// wantOverruled plays the match out, to the result of the other player's build.
func (m *table) wantOverruled(who rollback.Player) {
	m.t.Helper()
	m.within(time.Minute, "the result", func() bool { return finished(m.host) && finished(m.guest) })
	wantEqual(m.t, last[p2p.Finished](m.guest), last[p2p.Finished](m.host))
	m.must(m.AuditOf(who.Other()))
	wantEqual(m.t, [2]bool{noticed(m.Players[who], p2p.Overruled), noticed(m.Players[who.Other()], p2p.Overruled)}, [2]bool{true, false})
}

func TestASeparateRelayDecidesBetweenBuildsThatDiffer(t *testing.T) {
	for who := range rollback.Player(2) {
		m := playing(t, viaRelay, otherBuild(who))
		m.wantOverruled(who)
		m.wantRepairs(p2p.FromRelay, p2p.Party(who+1))
		wantEqual(t, m.host.Stats().StalledTicks+m.guest.Stats().StalledTicks, 0)
	}
}

func TestBuildsThatDifferStopWithNoWinnerUnlessARelayDecides(t *testing.T) {
	for name, c := range map[string]struct {
		relay option
		stops bool
	}{
		"no relay":              {relay: func(*setup) {}},
		"one that lacks it":     {relay: relayPlaying(toy.Game{Version: 7})},
		"one of a third build":  {relay: relayPlaying(glitch(8))},
		"one that falls silent": {relay: viaRelay, stops: true},
	} {
		t.Run(name, func(t *testing.T) {
			for who := range rollback.Player(2) {
				for _, length := range []int32{0, 302} {
					m := playing(t, c.relay, otherBuild(who), lasting(length))
					if c.stops {
						m.RelayNode.Replace(nil)
					}
					for _, p := range m.Players {
						m.wantFailure(p, 20*time.Second, p2p.BuildsDiffer, "no winner")
						wantEqual(t, count[p2p.Finished](p)+count[p2p.Resync](p), 0)
					}
				}
			}
		})
	}
}

func TestAnOutageAsADisputeOpensDoesNotEndTheMatch(t *testing.T) {
	for who := range rollback.Player(2) {
		for n := range uint64(8) {
			m := playing(t, viaRelay, seed(n), otherBuild(rollback.Guest))
			m.within(time.Minute, "the dispute", func() bool { return count[p2p.Desync](m.guest) > 0 })
			m.Net.Run(time.Duration(n) * 20 * time.Millisecond)
			mend := m.cutOff(m.Players[who])
			m.Net.Run(20 * time.Second)
			mend()
			m.wantOverruled(rollback.Guest)
		}
	}
}

func TestARelayThatRestartsAsADisputeOpensStillRulesOnIt(t *testing.T) {
	for who := range rollback.Player(2) {
		for restart := rollback.Tick(255); restart <= 305; restart += 10 {
			m := playing(t, viaRelay, seed(uint64(restart)), otherBuild(who))
			m.runTo(restart)
			m.must(m.StartRelay())
			m.wantOverruled(who)
		}
	}
}

func TestAPlayerWhoWasOverruledCanRejoin(t *testing.T) {
	for who := range rollback.Player(2) {
		m := playing(t, viaRelay, otherBuild(who), lasting(900))
		m.runTo(520)
		m.must(m.Start(who))
		m.wantOverruled(who)
	}
}

func TestAResultThatWasNeverConfirmedIsComputedAfresh(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, lasting(150), corrupt(rollback.Host, 148), both(func(c *config) { c.Delay = rollback.FixedDelay(6) }))
		m.within(time.Minute, "the guest's last input", func() bool { return m.guest.Tick() == 147 })
		m.Kill(rollback.Guest)
		m.within(time.Minute, "the result", func() bool { return finished(m.host) })
		m.must(m.Audit())
		wantEqual(t, last[p2p.Resync](m.host), p2p.Resync{Tick: 150, Confirmed: 150, Source: p2p.FromSelf, Wrong: []p2p.Party{p2p.HostParty}})
	})
}
