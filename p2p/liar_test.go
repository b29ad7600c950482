package p2p_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// lie has the host claim a desync that there is not, and stand in with a state
// of its choosing. It stops listening to the guest's part in the repair, and so
// keeps the dispute out of its reports, and the referee from ruling.
func (m *table) lie() {
	tick := min(m.host.Confirmed(), m.guest.Confirmed())
	m.host.TellPeer(&protocol.Mismatch{Match: 1, Mismatch: rollback.Mismatch{Tick: tick, Since: tick}})
	m.host.TellPeer(&protocol.Repaired{Ruling: falseRuling(tick), StandIn: true})
	m.host.IgnoreRepairs()
}

func TestAGuestWhoHearsTheRefereeNeverTakesAHostsInvention(t *testing.T) {
	for name, prepare := range map[string]func(*table){
		"a sound referee": func(*table) {},
		"a relay at which the host has unseated the guest": func(m *table) {
			m.host.TellRelayReliably(&protocol.Reseat{Guest: [32]byte{1}})
			m.Net.Run(3 * time.Second)
		},
		"a referee that the host has led astray": func(m *table) {
			for !noticed(m.guest, p2p.HostReferees) {
				m.host.TellRelay(&protocol.Report{Match: 1, Report: referee.Report{Base: referee.Claim{Tick: m.host.Confirmed() - 30, Running: 666}}})
				m.Net.Run(50 * time.Millisecond)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, viaRelay, lasting(0))
			m.runTo(100)
			prepare(m)
			m.lie()
			m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched, "neither your game nor the relay")
			wantEqual(t, count[p2p.Resync](m.guest), 0)
		})
	}
}

func TestAHostCannotDismissTheRefereeByNamingAnotherGameToTheRelay(t *testing.T) {
	m := newTable(t, viaRelay, lasting(0))
	m.must(m.Start(rollback.Host))
	m.must(m.host.EnterAs(referee.For(toy.Game{Version: 7})))
	m.must(m.Start(rollback.Guest))
	m.runTo(100)
	m.lie()
	m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched)
}

func TestAHostCannotDismissTheRefereeByGivingItsGuestABadTicket(t *testing.T) {
	m := playing(t, viaRelay, lasting(0), func(s *setup) {
		s.Relay.Key = invite.RelayKey{1}
		s.Route = func(_ rollback.Player, route *p2p.Route) { route.RelayKey = s.Relay.Key }
	})
	m.runTo(100)
	m.guest.SpoilTicket()
	m.host.TellRelayReliably(&protocol.Reseat{})
	m.Net.Run(200 * time.Millisecond)
	m.host.LeaveRelay() // so the room closes, and the guest cannot open it again
	m.Net.Run(3 * time.Second)
	m.lie()
	m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched)
}

func TestAHostCannotLureItsGuestToARelayOfItsOwn(t *testing.T) {
	lure := netip.MustParseAddrPort("203.0.113.77:7777")
	m := playing(t, viaRelay, lasting(0), func(s *setup) {
		// One who joins by a bare code looks on the LAN too.
		s.Route = func(_ rollback.Player, route *p2p.Route) { route.Hosts = []netip.AddrPort{lure} }
	})
	m.runTo(100)
	own, err := relay.NewServer(relay.Config{Rand: m.Net.Rand(), Only: []invite.Keys{m.Route().Keys}})
	m.must(err)
	m.Net.Add(lure, own)
	m.host.TellRelayReliably(&protocol.Reseat{})
	m.Net.Run(3 * time.Second)
	m.lie()
	m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched)
}

// poison has liar open a dispute, and start the referee afresh from an invented
// state under the true running hash of the victim's base. It returns that base and state.
func (m *table) poison(liar, victim *player, restart func(forged *protocol.Checkpoint)) (rollback.Tick, toy.State) {
	liar.IgnoreRepairs()
	tick := min(liar.Confirmed(), victim.Confirmed())
	liar.TellPeer(&protocol.Mismatch{Match: 1, Mismatch: rollback.Mismatch{Tick: tick, Since: tick}})
	m.within(time.Second, "the dispute", func() bool { return count[p2p.Desync](victim) > 0 })
	base, _, _ := victim.Session().Base() // no secret: the victim's Mismatch names it

	var invented toy.State
	forged := victim.Session().Simulate(base)
	m.must(toy.Game{}.Decode(&invented, forged.State))
	invented.Mix = 666
	forged.State = toy.Game{}.Encode(nil, &invented)

	m.Net.Run(300 * time.Millisecond)
	restart(&protocol.Checkpoint{Match: 1, Snapshot: forged})
	liar.TellPeer(&protocol.Repaired{Ruling: falseRuling(tick), StandIn: true})
	liar.Pretend(forged)
	return base, invented
}

// wantNotFooled fails if victim goes on, with no warning, from what was invented for tick.
func (m *table) wantNotFooled(victim *player, tick rollback.Tick, invented toy.State) {
	m.t.Helper()
	repaired := m.Net.RunUntil(5*time.Second, func() bool { return count[p2p.Resync](victim) > 0 })
	resync := last[p2p.Resync](victim)
	if warned := !repaired || resync.Unvouched; warned {
		return
	}
	for ; tick < resync.Tick; tick++ {
		inputs, _ := victim.Session().InputsAt(tick)
		toy.Game{}.Step(&invented, inputs)
	}
	if *victim.StateAt(resync.Tick) == invented {
		m.t.Errorf("player %d took an invention, unmarked: %+v", victim.Player()+1, resync)
	}
}

func TestNeitherPlayerCanPassAnInventionThroughTheReferee(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		for who := range rollback.Player(2) {
			m := playing(t, relay, lasting(0), profile(netsim.Profile{RTT: 30 * time.Millisecond}))
			m.runTo(100)
			liar, victim := m.Players[who], m.Players[who.Other()]
			tick, invented := m.poison(liar, victim, func(forged *protocol.Checkpoint) {
				leadAstray := referee.Report{Base: referee.Claim{Tick: forged.Snapshot.Tick, Running: 666}}
				liar.TellRelay(&protocol.Report{Match: 1, Report: leadAstray})
				liar.TellRelayReliably(forged)
			})
			m.wantNotFooled(victim, tick, invented)
		}
	})
}

func TestAnAccompliceInTheGuestsSeatProvesNothingToTheGuest(t *testing.T) {
	m := playing(t, viaRelay, lasting(0), profile(netsim.Profile{RTT: 30 * time.Millisecond}))
	m.runTo(100)
	tick, invented := m.poison(m.host, m.guest, func(forged *protocol.Checkpoint) {
		m.host.TellRelayReliably(&protocol.Reseat{})
		accomplice, err := p2p.NewGuest(config{Game: toy.Game{}, Input: toy.Random(9)}, m.Route())
		m.must(err)
		m.Net.Add(netip.MustParseAddrPort("203.0.113.77:7777"), accomplice)
		m.within(time.Second, "the accomplice", func() bool { return accomplice.Phase() == "waiting" })
		m.host.Pretend(forged.Snapshot)
		m.host.TellRelayReliably(&protocol.Wish{Match: 1}) // since opening the seat ended that match
		accomplice.TellRelayReliably(forged)
		m.Net.Run(200 * time.Millisecond)
		m.host.TellRelayReliably(&protocol.Reseat{Guest: m.host.GuestKey()})
	})
	m.wantNotFooled(m.guest, tick, invented)
}

func TestWhereTheHostAloneRefereesItsWordIsTakenAndTheGuestIsTold(t *testing.T) {
	for name, relay := range map[string]option{"inside the host": func(*setup) {}, "lacking the game": relayPlaying(toy.Game{Version: 7})} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, relay, lasting(0))
			m.runTo(100)
			m.lie()
			m.within(5*time.Second, "the repair", func() bool { return count[p2p.Resync](m.guest) > 0 })
			if !last[p2p.Resync](m.guest).Unvouched || !noticed(m.guest, p2p.Unvouched) || m.guest.Stats().Unvouched != 1 {
				t.Errorf("%+v", events(m.guest))
			}
		})
	}
}

func TestBuildsThatReallyDifferPlayOnAndOnlyAnUncheckedStateIsMarked(t *testing.T) {
	for name, c := range map[string]struct {
		options   []option
		unvouched int
	}{
		"another build":             {[]option{func(s *setup) { s.Players[1].Game = glitch(4) }}, 1},
		"another build, by a relay": {[]option{viaRelay, func(s *setup) { s.Players[1].Game = glitch(4) }}, 0},
		"a passing fault":           {[]option{corrupt(rollback.Guest, 300)}, 0},
	} {
		m := playing(t, c.options...)
		m.wantEqualResult()
		if got := m.guest.Stats().Unvouched; got != c.unvouched || m.host.Stats().Unvouched != 0 {
			t.Errorf("%s: %d states were marked", name, got)
		}
	}
}

func TestARejoinerRefusesARecordThatTheRefereeContradicts(t *testing.T) {
	m := playing(t, viaRelay, lasting(0))
	m.runTo(200)
	m.Kill(rollback.Guest)
	m.Net.Run(3 * time.Second)
	// The host repairs a desync of its own making, with a state of its choosing.
	session := m.host.Session()
	m.must(session.HearMismatch(rollback.Mismatch{Tick: session.Confirmed(), Since: session.Confirmed()}))
	m.must(session.Restore(falseRuling(session.Confirmed()).Snapshot))
	m.must(m.Start(rollback.Guest))
	m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched, "contradicts")
}

func TestARejoinerIsToldWhenTheRefereeHasNothingToCompare(t *testing.T) {
	m := playing(t, viaRelay)
	m.runTo(200)
	m.Kill(rollback.Guest)
	m.must(m.StartRelay())
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
	if !last[p2p.Started](m.guest).Unvouched || !noticed(m.guest, p2p.Unvouched) {
		t.Errorf("%+v", events(m.guest))
	}
}

// greeting is what a player of the toy says first, as one who is in a match or not.
func greeting(inMatch bool) []byte {
	theirs := protocol.Greeting{Rate: rollback.TickRate, Playing: inMatch}
	theirs.Game, theirs.Rules = toy.Game{}.ID()
	return wire.Marshal(nil, &theirs)
}

// regreet has p hear a new handshake and greeting from the same key, whatever the other player's game would say.
func regreet(p *player, inMatch bool) {
	p.HearPeer(wire.Marshal(nil, &protocol.Identity{}))
	p.HearPeer(greeting(inMatch))
}

func TestAFormerGuestCannotPushTheirOldMatchOnAHostWhoStays(t *testing.T) {
	for name, c := range map[string]struct{ hostResumed, claimsMatch bool }{
		"out of the blue":                   {false, false},
		"as a survivor":                     {false, true},
		"as a survivor, to a resumed host":  {true, true},
		"out of the blue, to a resumed one": {true, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := remembering(t, viaRelay, staying, withLobby, lasting(0))
			m.gather()
			m.must(m.host.Start(nil))
			m.runTo(100)
			if c.hostResumed {
				m.must(m.Start(rollback.Host))
				m.runTo(200)
			}
			record, started := m.guest.Record(), count[p2p.Started](m.host)
			m.must(m.host.SendAway())
			m.awaitVacancy(3*time.Second, p2p.SentAway)
			m.within(5*time.Second, "the guest to go", m.guest.Done)
			m.must(m.Start(rollback.Guest))
			m.awaitLobby()

			if c.claimsMatch {
				regreet(m.host, true)
			}
			m.host.HearPeer(wire.Marshal(nil, record))
			m.awaitVacancy(5*time.Second, p2p.ProtocolViolated)
			wantEqual(t, count[p2p.Started](m.host), started)
		})
	}
}

func TestARecordIsPutToTheRefereeHoweverLateItComes(t *testing.T) {
	m := guestIn(t, "checking record")
	record := m.host.Record()
	record.Base = falseRuling(record.Base.Tick).Snapshot
	m.Kill(rollback.Host)
	regreet(m.guest, false)
	m.Net.Run(2 * protocol.RelayPatience)
	m.guest.HearPeer(wire.Marshal(nil, record))
	m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched, "contradicts")
}

func TestARejoinerAsksTheRefereeAgainOnANewChannel(t *testing.T) {
	m := guestIn(t, "awaiting record")
	m.guest.Node.Move(netip.MustParseAddrPort("203.0.113.77:7777"))
	m.within(10*time.Second, "the match", func() bool { return count[p2p.Started](m.guest) == 2 })
	wantEqual(t, last[p2p.Started](m.guest).Source, p2p.FromRelay)
}

func TestAHostCannotHaveTheMatchRefereedAsAnotherGame(t *testing.T) {
	other := referee.For(toy.Game{Version: 7, Bug: func(s *toy.State) {
		if s.Tick > 110 {
			s.Mix = 666
		}
	}})
	m := newTable(t, viaRelay, lasting(0), func(s *setup) { s.Relay.Games = append(s.Relay.Games, other) })
	m.must(m.Start(rollback.Host))
	m.must(m.host.EnterAs(other))
	m.must(m.Start(rollback.Guest))
	m.runTo(100)
	agreed := m.guest.Session().Simulate(0)
	mend := m.cut(func(from *netsim.Node, d datagram.Datagram) bool {
		return from == m.host.Node && d.Remote == m.RelayNode.Addr()
	})
	m.lie()
	m.host.Pretend(agreed)
	m.Net.Run(700 * time.Millisecond) // until the two games have parted
	mend()
	m.wantFailure(m.guest, 5*time.Second, p2p.Unvouched)
}

func TestAGuestOnASlowLinkHearsTheRelayThatHasUnseatedThem(t *testing.T) {
	m := playing(t, viaRelay, lasting(0), profile(netsim.Profile{RTT: 400 * time.Millisecond}))
	m.runTo(100)
	m.host.TellRelayReliably(&protocol.Reseat{Guest: [32]byte{1}})
	m.lie()
	m.wantFailure(m.guest, 6*time.Second, p2p.Unvouched)
}

// offeredOnRejoin restarts the guest, who hears a greeting and a record that a test has made, in place of the host's.
func (m *table) offeredOnRejoin(greeting []byte, record *protocol.Handover[toy.Input]) {
	m.must(m.Start(rollback.Guest))
	m.within(5*time.Second, "the host", func() bool { return m.guest.Phase() == "checking record" })
	m.Kill(rollback.Host)
	m.guest.HearPeer(wire.Marshal(nil, &protocol.Identity{}))
	m.guest.HearPeer(greeting)
	m.guest.HearPeer(wire.Marshal(nil, record))
}

func TestARejoinerIsToldWhenTheRefereeFallsSilent(t *testing.T) {
	m := playing(t, viaRelay, lasting(0))
	m.runTo(200)
	m.must(m.Start(rollback.Guest))
	m.within(5*time.Second, "the host", func() bool { return m.guest.Phase() == "checking record" })
	m.RelayNode.Replace(nil)
	m.Kill(rollback.Host)
	regreet(m.guest, true)
	m.Net.Run(2 * protocol.RelayPatience)
	m.guest.HearPeer(wire.Marshal(nil, m.host.Record()))
	m.within(5*time.Second, "the match", func() bool { return count[p2p.Started](m.guest) == 2 })
	wantEqual(t, last[p2p.Started](m.guest).Unvouched, true)
}

func TestARejoinerIsToldOfInputsOfTheirsThatTheRefereeNeverSaw(t *testing.T) {
	m := playing(t, viaRelay, lasting(0))
	m.runTo(200)
	record := m.host.Record()
	const invented = 10 * rollback.TickRate
	for player := range record.Inputs {
		record.Inputs[player] = append(record.Inputs[player], make([]toy.Input, invented)...)
	}
	record.Tick += invented
	m.offeredOnRejoin(greeting(true), record)
	m.within(5*time.Second, "the match", func() bool { return count[p2p.Started](m.guest) == 2 })
	wantEqual(t, last[p2p.Started](m.guest).Unvouched, true)
}
