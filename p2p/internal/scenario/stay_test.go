package scenario

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func staying(s *setup) { s.Players[rollback.Host].Stay = true }
func named(s *setup)   { s.Players[0].Name, s.Players[1].Name = "Ann", "Bo" }

func (m *table) awaitVacancy(limit time.Duration, reason p2p.Reason) {
	m.t.Helper()
	before := count[p2p.Vacated](m.host)
	m.within(limit, "the seat to open", func() bool { return count[p2p.Vacated](m.host) > before })
	wantEqual(m.t, last[p2p.Vacated](m.host).Reason, reason)
	if m.host.Err() != nil || m.host.State() != nil {
		m.t.Fatalf("the host has failed, or still has a match: %v", m.host.Err())
	}
}

// seatNewGuest has someone else take the open seat, and start a match.
func (m *table) seatNewGuest() {
	m.t.Helper()
	before := count[p2p.Started](m.host) + count[p2p.Started](m.guest)
	m.must(m.StartNewGuest())
	m.within(30*time.Second, "the next guest", func() bool { return count[p2p.Started](m.host)+count[p2p.Started](m.guest) == before+2 })
}

// wantStrangerTurnedAway has a third person try the code.
func (m *table) wantStrangerTurnedAway() {
	m.t.Helper()
	stranger, err := p2ptest.NewSeat(config{Game: toy.Game{}, Input: toy.Random(9)}, rollback.Guest, m.Route())
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("203.0.113.77:7777"), stranger)
	m.within(6*time.Second, "the stranger", stranger.Done)
	wantReason(m.t, stranger.Err(), p2p.RoomFull)
}

// ways are the ways in which two players can have met.
var ways = map[string][]option{
	"on a LAN":        nil,
	"through a relay": {viaRelay, behind(netsim.Symmetric, netsim.Symmetric)},
	"by internet code": {behind(netsim.PortRestricted, netsim.PortRestricted), func(s *setup) {
		s.Internet = &p2ptest.Internet{DHTNodes: 60}
	}},
	"by internet code, with probing": {behind(netsim.PortRestricted, netsim.Symmetric), func(s *setup) {
		s.Internet, s.ProbePorts = &p2ptest.Internet{Mailbox: true}, true
	}},
}

func TestOneCodeServesGuestAfterGuestHoweverEachGoes(t *testing.T) {
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := playing(t, append(way, staying, lasting(120))...)
			m.wantSameResult()
			m.guest.Leave()
			m.awaitVacancy(3*time.Second, p2p.PeerQuit)

			m.Net.Run(time.Minute)
			m.seatNewGuest()
			m.guest.Leave()
			m.awaitVacancy(3*time.Second, p2p.PeerQuit)

			m.Net.Run(time.Minute)
			m.seatNewGuest()
			m.must(m.host.SendAway())
			m.awaitVacancy(3*time.Second, p2p.SentAway)
			m.wantFailure(m.guest, time.Second, p2p.SentAway, "sent you away")

			m.Net.Run(time.Minute)
			m.seatNewGuest()
			m.Kill(rollback.Guest)
			m.awaitVacancy(p2p.OutageLimit+3*time.Second, p2p.Timeout)

			m.seatNewGuest()
			m.wantSameResult()
			wantEqual(t, last[p2p.Started](m.guest).Match, 5)
			if noticed(m.guest, p2p.MatchLost) || count[p2p.PeerLeft](m.host) > 0 {
				t.Errorf("host: %+v\nguest: %+v", events(m.host), events(m.guest))
			}
		})
	}
}

func TestACrashedGuestsSeatStaysTheirsThoughTheHostStays(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, staying, lasting(30))
		m.guest.Leave()
		m.awaitVacancy(3*time.Second, p2p.PeerQuit)
		m.must(m.host.SetWish(toy.Lasting(600)))
		m.seatNewGuest()
		m.runTo(100)
		m.Kill(rollback.Guest)
		m.Net.Run(30 * time.Second)
		m.wantStrangerTurnedAway()
		m.must(m.Start(rollback.Guest))
		m.wantSameResult()
		wantEqual(t, last[p2p.Started](m.guest).Source, p2p.FromSelf)
	})
}

func TestAGuestWhoMissedBeingSentAwayCannotTakeTheSeatBack(t *testing.T) {
	for _, restart := range []bool{false, true} {
		m := playing(t, viaRelay, staying)
		mend := m.cutOff(m.guest)
		m.must(m.host.SendAway())
		m.awaitVacancy(3*time.Second, p2p.SentAway)
		if restart { // the guest opens the room again first, with a roster that names them
			m.must(m.StartRelay())
			m.cut(func(from *netsim.Node, _ datagram.Datagram) bool { return from == m.host.Node })
			m.Net.Run(3 * time.Second)
		}
		mend()
		m.Net.Run(5 * time.Second)

		next, err := p2ptest.NewSeat(config{Game: toy.Game{}, Input: toy.Random(9)}, rollback.Guest, m.Route())
		m.must(err)
		m.Net.Add(netip.MustParseAddrPort("203.0.113.77:7777"), next)
		m.within(10*time.Second, "the next guest", func() bool { return next.Tick() > 60 })
	}
}

func TestAHostWhoDoesNotStayLeavesWithTheGuestItSendsAway(t *testing.T) {
	m := playing(t)
	if m.guest.SendAway() == nil {
		t.Error("a guest sent the host away")
	}
	m.must(m.host.SendAway())
	m.wantFailure(m.guest, time.Second, p2p.SentAway)
	m.within(5*time.Second, "the host to leave", m.host.Done)
	m.must(m.host.Err())
}

func TestAHostWhoStaysResumesWithItsLatestGuestOrWithNone(t *testing.T) {
	m := newTable(t, viaRelay, staying, lasting(300))
	m.must(m.Meet())
	m.Kill(rollback.Host)
	m.guest.Leave()
	m.Net.Run(5 * time.Second)
	m.must(m.Start(rollback.Host))
	m.awaitVacancy(3*time.Second, p2p.MatchOver)

	m.Net.Run(2 * time.Second)
	m.must(m.Start(rollback.Host))
	m.Net.Run(2 * time.Minute)
	m.seatNewGuest()
	m.runTo(100)
	m.must(m.Start(rollback.Host))
	m.wantSameResult()
	wantEqual(t, count[p2p.Vacated](m.host), 1)
	wantEqual(t, noticed(m.guest, p2p.MatchLost), false)
}

func TestARoomThatStaysOutlivesTheRelaysAgeLimit(t *testing.T) {
	m := newTable(t, viaRelay, staying, lasting(30), func(s *setup) { s.Relay.Limits.RoomAge = time.Minute })
	m.must(m.Start(rollback.Host))
	m.Net.Run(150 * time.Second)
	m.seatNewGuest()
	m.wantSameResult()
}

func TestASpectatorLearnsWhoPlaysAndFollowsTheNextGuest(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, staying, named, lasting(300))
		w, _, err := m.Watch(netip.MustParseAddrPort("203.0.113.50:7777"))
		m.must(err)
		var players p2p.Players
		var result p2p.Finished
		watch := func(what string, done func() bool) {
			t.Helper()
			m.within(20*time.Second, what, func() bool {
				for _, event := range w.Events() {
					switch e := event.(type) {
					case p2p.Players:
						players = e
					case p2p.Finished:
						result = e
					}
				}
				return done()
			})
		}
		watch("the names", func() bool { return players == p2p.Players{Names: [2]string{"Ann", "Bo"}} && w.Tick() > 60 })
		m.guest.Leave()
		watch("the open seat", func() bool { return players == p2p.Players{Names: [2]string{"Ann"}, SeatOpen: true} })
		m.seatNewGuest()
		watch("the result", func() bool { return result.Tick == 300 })
		wantEqual(t, result, last[p2p.Finished](m.host))
		wantEqual(t, players.SeatOpen, false)
	})
}

// sentAwayUnawares returns a table whose guest is cut off, and has missed being sent away from a long match.
func sentAwayUnawares(t *testing.T, options ...option) *table {
	t.Helper()
	m := newTable(t, append(options, viaRelay, staying, lasting(6000))...)
	m.must(m.Meet())
	m.runTo(100)
	m.cutOff(m.guest)
	m.must(m.host.SendAway())
	m.awaitVacancy(3*time.Second, p2p.SentAway)
	return m
}

func TestAResumedHostKeepsTheSeatOpenThoughARestartedRelayHearsAFormerGuest(t *testing.T) {
	for name, first := range map[string]rollback.Player{"before the host": rollback.Guest, "after the host": rollback.Host} {
		t.Run(name, func(t *testing.T) {
			m := sentAwayUnawares(t)
			m.must(m.StartRelay())
			m.must(m.Start(rollback.Host))
			mend := m.cutOff(m.Players[first.Other()])
			m.within(3*time.Second, "the first to enter", func() bool { return m.Relay.Stats().Players == 1 })
			m.Net.Run(500 * time.Millisecond)
			mend()
			m.Net.Run(5 * time.Second)
			wantEqual(t, count[p2p.Started](m.host), 1)
			m.seatNewGuest()
		})
	}
}

func TestAResumedHostRefusesTheRecordOfAGuestItSentAwayBeforeTheCrash(t *testing.T) {
	m := newTable(t, viaRelay, staying, withLobby, lasting(0))
	m.gather()
	m.must(m.host.Start(nil))
	m.runTo(100)
	record := &protocol.Handover[toy.Input]{Setup: m.dealt}
	m.must(m.host.SendAway())
	m.awaitVacancy(3*time.Second, p2p.SentAway)
	m.must(m.Start(rollback.Host))
	m.Net.Run(3 * time.Second)
	m.must(m.Start(rollback.Guest))
	m.awaitLobby()

	claimMatch(m.host)
	m.host.HearPeer(wire.Marshal(nil, record))
	m.awaitVacancy(5*time.Second, p2p.Unvouched)
	wantEqual(t, count[p2p.Started](m.host), 1)
}

func TestAResumedHostKeepsTheSeatForTheGuestInItsLobbyAndNotForAFormerOne(t *testing.T) {
	m := sentAwayUnawares(t, func(s *setup) { s.Players[rollback.Host].Lobby = true })
	next, err := p2ptest.NewSeat(config{Game: toy.Game{}, Input: toy.Random(9), Lobby: true}, rollback.Guest, m.Route())
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("203.0.113.77:7777"), next)
	m.within(10*time.Second, "the lobby", func() bool { return m.host.Phase() == "lobby" })

	m.Kill(rollback.Host)
	m.must(m.StartRelay())
	m.Net.Filter = nil
	m.Net.Run(3 * time.Second) // the former guest opens the room, with a roster that names them
	m.must(m.Start(rollback.Host))
	m.within(10*time.Second, "the lobby again", func() bool { return m.host.Phase() == "lobby" })
	m.must(m.host.Start(nil))
	m.within(10*time.Second, "the match", func() bool { return next.Tick() > 60 })
}

func TestAHostWhoIsStillRejoiningCanSendItsGuestAway(t *testing.T) {
	for name, stay := range map[string]option{"a host who stays": staying, "one who does not": func(*setup) {}} {
		t.Run(name, func(t *testing.T) {
			m := newTable(t, viaRelay, stay)
			m.must(m.Meet())
			m.runTo(100)
			m.must(m.Start(rollback.Host))
			m.within(10*time.Second, "the meeting", func() bool { return count[p2p.Met](m.host) == 2 })
			m.must(m.host.SendAway())
			m.wantFailure(m.guest, time.Second, p2p.SentAway)
		})
	}
}

func TestTheGuestOfAHostWhoStaysOutlivesTheRelaysAgeLimit(t *testing.T) {
	m := gathered(t, relayOnly, staying, lasting(1200), func(s *setup) { s.Relay.Limits.RoomAge = 15 * time.Second })
	m.Net.Run(25 * time.Second) // the room is closed once under the lobby, and again under the match
	m.must(m.host.Start(nil))
	m.wantSameResult()
	wantEqual(t, count[p2p.Vacated](m.host), 0)
	wantEqual(t, noticed(m.guest, p2p.RelayRefused), false)
}

func TestAHostWhoStaysKeepsAFinishedMatchUntilItsProgramHasSeenTheResult(t *testing.T) {
	m := newTable(t, viaRelay, lasting(60))
	host, err := p2ptest.NewSeat(config{Game: toy.Game{}, Input: toy.Random(9), Wish: toy.Lasting(60), Stay: true}, rollback.Host, m.Route())
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("203.0.113.77:7777"), host)
	m.must(m.Start(rollback.Guest))
	guest := m.Players[rollback.Guest]
	m.within(10*time.Second, "the result", func() bool { return finished(guest) })
	guest.Leave()
	m.Net.Run(time.Second)
	if host.Events(); host.StateAt(60) == nil {
		t.Fatal("the last state went before the program was told of it")
	}
	m.within(time.Second, "the seat to open", func() bool { return host.State() == nil })
}
