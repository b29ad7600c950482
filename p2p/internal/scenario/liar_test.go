package scenario

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// The soak lies at random. These are the plots that take more than one player's own messages.

// plotting has a player answer its desync at tick 300 with a forged state.
func plotting(who rollback.Player) option {
	return func(s *setup) {
		corrupt(who, 300)(s)
		s.Liar = &p2ptest.Liar[toy.State]{Player: who, Plots: true, Forge: func(s *toy.State) { s.Mix = 666 }}
	}
}

// wantNotFooled requires that the victim ends on the true state, or with no winner.
func (m *table) wantNotFooled(victim *player) {
	m.t.Helper()
	m.within(2*time.Minute, "an end", func() bool { return finished(victim) || victim.Err() != nil })
	m.must(m.AuditOf(victim.Player()))
	wantEqual(m.t, count[p2p.Desync](victim) > 0, true)
	wantEqual(m.t, noticed(victim, p2p.Overruled), false)
}

func TestNeitherPlayerCanStartTheRefereeFromAForgery(t *testing.T) {
	for liar := range rollback.Player(2) {
		m := playing(t, viaRelay, plotting(liar))
		m.wantNotFooled(m.Players[liar.Other()])
		wantEqual(t, m.Relay.Stats().Strays > 1, true) // the one that it disowned, and its own
	}
}

func TestAnAccompliceInTheGuestsSeatVouchesForNothing(t *testing.T) {
	m := playing(t, viaRelay, lasting(0), plotting(rollback.Host))
	m.within(time.Minute, "the dispute", func() bool { return count[p2p.Desync](m.host)+count[p2p.Desync](m.guest) == 2 })
	state := *m.host.State()
	state.Mix = 666
	tick := max(last[p2p.Desync](m.host).Tick, last[p2p.Desync](m.guest).Tick)
	forged := &protocol.Checkpoint{Match: 1, Snapshot: rollback.Snapshot{Tick: tick, State: toy.Game{}.Encode(nil, &state)}}

	m.host.TellRelay(&protocol.Reseat{})
	accomplice := m.stranger(toy.Game{}, m.Route())
	m.within(3*time.Second, "the accomplice", func() bool { return accomplice.Phase() == "waiting" })
	m.host.TellRelay(&protocol.Wish{Match: 1}) // since opening the seat ended that match
	m.Net.Run(300 * time.Millisecond)
	m.host.TellRelay(forged)
	accomplice.TellRelay(forged)
	m.Net.Run(300 * time.Millisecond)
	m.host.TellRelay(&protocol.Reseat{Guest: m.dealt.Roster.Guest})
	m.wantNotFooled(m.guest)
	wantEqual(t, m.Relay.Stats().Resyncs, 0)
}

func TestAHostCannotHaveTheMatchRefereedAsAnotherGame(t *testing.T) {
	other := glitch(4)
	other.Version = 7
	m := playing(t, viaRelay, func(s *setup) {
		s.Relay.Games, s.Players[rollback.Host].Game = append(s.Relay.Games, referee.For(other)), other
		// Each is greeted with the version that it expects, so only the relay knows the host's.
		s.Route = func(player rollback.Player, r *route.Route) {
			r.Lie = func(message wire.Message) []wire.Message {
				if greeting, ok := message.(*protocol.Greeting); ok {
					message = new(*greeting)
					_, message.(*protocol.Greeting).Rules = s.Players[player.Other()].Game.ID()
				}
				return []wire.Message{message}
			}
		}
	})
	m.wantNotFooled(m.guest)
	wantReason(t, m.guest.Err(), p2p.BuildsDiffer)
}

func TestAHostCannotLureItsGuestToARelayOfItsOwn(t *testing.T) {
	lure := netip.MustParseAddrPort("203.0.113.77:7777")
	m := playing(t, viaRelay, otherBuild(rollback.Host), func(s *setup) {
		// One who joins by a bare code looks on the LAN too.
		s.Route = func(_ rollback.Player, r *route.Route) { r.Hosts = []netip.AddrPort{lure} }
	})
	own, err := relay.NewServer(relay.Config{Rand: m.Net.Rand(), Games: []referee.Game{referee.For(glitch(4))}, Only: []roomkey.Keys{m.Route().Keys}})
	m.must(err)
	m.Net.Add(lure, own)
	m.host.TellRelay(&protocol.Reseat{})
	m.wantNotFooled(m.guest)
	wantEqual(t, own.Stats().Players, 0)
}

func TestARelayInsideTheHostDecidesNothingThoughItsRefereeRuns(t *testing.T) {
	m := playing(t, otherBuild(rollback.Host))
	spectator, _, err := m.Watch(netip.MustParseAddrPort("192.0.2.1:1"))
	m.must(err)
	m.runTo(250)
	wantEqual(t, spectator.State() != nil, true)
	m.wantNotFooled(m.guest)
	wantReason(t, m.guest.Err(), p2p.BuildsDiffer)
}

// rewriting has the survivor alter the record that it hands over.
func rewriting(survivor rollback.Player, alter func(*protocol.Handover[toy.Input])) option {
	return func(s *setup) {
		s.Route = func(player rollback.Player, r *route.Route) {
			r.Lie = func(message wire.Message) []wire.Message {
				if record, ok := message.(*protocol.Handover[toy.Input]); ok && player == survivor {
					alter(record)
				}
				return []wire.Message{message}
			}
		}
	}
}

func TestARejoinerRefusesARecordThatItsOwnSaveContradicts(t *testing.T) {
	type record = protocol.Handover[toy.Input]
	for name, c := range map[string]struct {
		alter func(*record)
		words string
	}{
		"another state": {func(r *record) { r.Base = falseRuling(r.Base.Tick).Snapshot }, "does not lead to a state"},
		"another past":  {func(r *record) { r.Inputs[0][len(r.Inputs[0])-80] ^= 1 }, "other inputs"},
		"an earlier moment": {func(r *record) {
			r.Inputs, r.Tick = [2][]toy.Input{r.Inputs[0][:5], r.Inputs[1][:5]}, r.Base.Tick+5
		}, "was not taken up"},
		"a long wait": {func(r *record) {
			wait := make([]toy.Input, 3*rollback.TickRate)
			r.Inputs, r.Tick = [2][]toy.Input{append(r.Inputs[0], wait...), append(r.Inputs[1], wait...)}, r.Tick+rollback.Tick(len(wait))
		}, "more of your inputs"},
		"another match": {func(r *record) { r.Setup.ID++ }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			eachRelay(t, func(t *testing.T, relay option) {
				for victim := range rollback.Player(2) {
					m := playing(t, relay, rewriting(victim.Other(), c.alter))
					m.runTo(410)
					m.must(m.Start(victim))
					m.wantFailure(m.Players[victim], 10*time.Second, p2p.Unvouched, c.words)
					wantEqual(t, count[p2p.Started](m.Players[victim]), 1)
				}
			})
		})
	}
}

// claimMatch has p hear a new handshake from the same key, and the greeting of a player who is in a match.
func claimMatch(p *player) {
	p.HearPeer(wire.Marshal(nil, &protocol.Greeting{Game: "toy", Rate: rollback.TickRate, Playing: true}))
}

func TestAFormerGuestCannotPushTheirOldMatchOnAHostWhoStays(t *testing.T) {
	for want, claimsMatch := range map[p2p.Reason]bool{p2p.ProtocolViolated: false, p2p.Unvouched: true} {
		m := newTable(t, viaRelay, staying, withLobby, lasting(0))
		m.gather()
		m.must(m.host.Start(nil))
		m.runTo(100)
		record := &protocol.Handover[toy.Input]{Setup: m.dealt}
		m.must(m.host.SendAway())
		m.awaitVacancy(3*time.Second, p2p.SentAway)
		m.within(5*time.Second, "the guest to go", m.guest.Done)
		m.must(m.Start(rollback.Guest))
		m.awaitLobby()

		if claimsMatch {
			claimMatch(m.host)
		}
		m.host.HearPeer(wire.Marshal(nil, record))
		m.awaitVacancy(5*time.Second, want)
		wantEqual(t, count[p2p.Started](m.host), 1)
	}
}
