package scenario

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var withLobby = both(func(c *config) { c.Lobby = true })

// gathered returns a table whose players are in a lobby.
func gathered(t *testing.T, options ...option) *table {
	t.Helper()
	m := newTable(t, append(options, withLobby)...)
	m.gather()
	return m
}

func (m *table) gather() {
	m.t.Helper()
	m.must(m.Start(rollback.Host))
	m.within(30*time.Second, "the code", func() bool { return count[p2p.Hosting](m.host) > 0 })
	m.must(m.Start(rollback.Guest))
	m.awaitLobby()
}

func (m *table) awaitLobby() {
	m.t.Helper()
	m.within(30*time.Second, "the lobby", func() bool { return m.host.Phase() == "lobby" && m.guest.Phase() == "lobby" })
}

func TestALobbyWaitsForTheHostAndPlaysItsLastWish(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := gathered(t, relay, named)
		m.must(m.guest.Send([]byte("hello")))
		m.Net.Run(2 * time.Minute)
		wantEqual(t, last[p2p.Met](m.host), p2p.Met{PeerName: "Bo", Lobby: true})
		wantEqual(t, last[p2p.Message](m.host).Data, []byte("hello"))
		if m.host.State() != nil || m.guest.Start(nil) == nil {
			t.Fatal("the match did not wait for the host")
		}

		for ticks := range int32(200) {
			m.must(m.host.SetWish(toy.Lasting(ticks + 1)))
			m.Net.Run(20 * time.Millisecond)
		}
		m.must(m.host.Start(toy.Lasting(77)))
		m.wantSameResult()
		wantEqual(t, last[p2p.Finished](m.host).Tick, 77)
		wantEqual(t, count[p2p.Notice](m.host)+count[p2p.Notice](m.guest), 0)
	})
}

func TestAWishThatChangesWhileTheRelayDealsIsTheOnePlayed(t *testing.T) {
	m := newTable(t, viaRelay, lasting(50))
	m.must(m.Start(rollback.Host))
	m.within(5*time.Second, "a place", func() bool { return m.host.Phase() == "waiting" })
	m.Net.Run(time.Millisecond)
	m.must(m.host.SetWish(toy.Lasting(90)))
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
	wantEqual(t, last[p2p.Finished](m.host).Tick, 90)
}

func TestThereIsNoLobbyUnlessBothWantOne(t *testing.T) {
	for _, who := range []rollback.Player{rollback.Host, rollback.Guest} {
		m := playing(t, func(s *setup) { s.Players[who].Lobby = true })
		if last[p2p.Met](m.host).Lobby || last[p2p.Met](m.guest).Lobby {
			t.Errorf("player %d alone was given a lobby", who+1)
		}
	}
}

func TestALobbyKnowsItsRoundTrip(t *testing.T) {
	m := gathered(t, profile(netsim.Profile{RTT: 120 * time.Millisecond, Loss: 0.05}))
	m.Net.Run(10 * time.Second)
	for _, p := range m.Players {
		if stats := p.Stats(); (stats.RTT-120*time.Millisecond).Abs() > 5*time.Millisecond || stats.Path != p2p.Direct {
			t.Errorf("a round trip of %v, by the path %q", stats.RTT, stats.Path)
		}
	}
}

func TestAGuestWhoLeavesALobbyMakesWayForAnother(t *testing.T) {
	for _, stay := range []option{staying, func(*setup) {}} {
		m := gathered(t, viaRelay, stay, lasting(30))
		m.guest.Leave()
		m.awaitVacancy(2*time.Second, p2p.PeerQuit)
		m.must(m.StartNewGuest())
		m.awaitLobby()
		m.must(m.host.Start(nil))
		m.wantSameResult()
	}
}

func TestAGuestWhoCrashesInALobbyKeepsTheSeat(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := gathered(t, relay, staying, lasting(30))
		m.Net.Run(time.Minute)
		m.Kill(rollback.Guest)
		m.Net.Run(20 * time.Second)
		if silence := m.host.Silence(); silence < 19*time.Second {
			t.Errorf("the host has had %v of silence", silence)
		}
		m.wantStrangerTurnedAway()
		m.must(m.Start(rollback.Guest))
		m.within(10*time.Second, "the guest", func() bool { return count[p2p.Met](m.host) == 2 })
		m.must(m.host.Start(nil))
		m.wantSameResult()
		wantEqual(t, count[p2p.Vacated](m.host), 0)
	})
}

func TestAHostWhoCrashesInALobbyComesBackToIt(t *testing.T) {
	m := newTable(t, viaRelay, staying, withLobby, lasting(30))
	m.gather()
	m.Net.Run(time.Minute)
	m.must(m.Start(rollback.Host))
	m.within(10*time.Second, "the host", func() bool { return count[p2p.Met](m.guest) == 2 })
	m.awaitLobby()
	m.must(m.host.Start(nil))
	m.wantSameResult()
	wantEqual(t, count[p2p.Notice](m.host)+count[p2p.Notice](m.guest), 0)
}

func TestAGuestGivesUpOnALobbyWhoseHostIsLost(t *testing.T) {
	m := gathered(t)
	m.Kill(rollback.Host)
	m.Net.Run(p2p.OutageLimit - time.Second)
	m.must(m.guest.Err())
	m.wantFailure(m.guest, 2*time.Second, p2p.Timeout)
}

func TestNothingOfAGuestWhoHasGoneFromALobbyBindsTheHost(t *testing.T) {
	for name, stay := range map[string]option{"who stays": staying, "who does not": func(*setup) {}} {
		for reason, depart := range map[p2p.Reason]func(*table){
			p2p.PeerQuit: func(m *table) { m.guest.Leave() },
			p2p.Timeout:  func(m *table) { m.Kill(rollback.Guest) },
		} {
			t.Run(name+", after "+string(reason), func(t *testing.T) {
				m := gathered(t, stay)
				m.Net.Run(time.Second)
				depart(m)
				m.awaitVacancy(p2p.OutageLimit+2*time.Second, reason)
				wantEqual(t, m.host.Stats().Path, "")
			})
		}
	}
}

func TestStartDoesNotShortenTheOutageThatALobbyWaitsOut(t *testing.T) {
	for name, stay := range map[string]option{"a host who stays": staying, "one who does not": func(*setup) {}} {
		t.Run(name, func(t *testing.T) {
			m := gathered(t, viaRelay, stay, lasting(60))
			mend := m.cutOff(m.guest)
			m.Net.Run(20 * time.Second)
			m.must(m.host.Start(nil))
			m.Net.Run(time.Second)
			mend()
			m.wantSameResult()
		})
	}
}

func TestARelayThatRestartsUnderALobbyHasRefusedNobody(t *testing.T) {
	m := gathered(t, viaRelay, lasting(30))
	m.Net.Run(time.Second)
	m.must(m.StartRelay())
	mend := m.cutOff(m.host) // so that the guest asks for the room before it is open again
	m.Net.Run(3 * time.Second)
	mend()
	m.Net.Run(3 * time.Second)
	m.must(m.host.Start(nil))
	m.wantSameResult()
	wantEqual(t, noticed(m.guest, p2p.RelayRefused), false)
}

func TestAGuestsWishInALobbyArrivesBeforeTheirNextMessage(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := gathered(t, relay, wishing("2"), profile(netsim.Profile{RTT: 200 * time.Millisecond}))
		m.Net.Run(time.Second)
		m.must(m.guest.SetWish([]byte("3")))
		m.Net.Run(60 * time.Millisecond) // that one is still on its way
		m.must(m.guest.SetWish([]byte("4")))
		m.must(m.guest.Send([]byte("ready")))
		m.within(time.Second, "the message", func() bool { return count[p2p.Message](m.host) == 1 })
		m.must(m.host.Start(nil))
		m.wantMatchOf(5 * rollback.TickRate)
	})
}

func TestAGuestWhoKeepsChangingALargeWishInAnOutageDoesNotOverrunTheLink(t *testing.T) {
	m := gathered(t, wishing("2"))
	mend := m.cutOff(m.guest)
	wish := make([]byte, protocol.MaxState)
	for range 30 {
		wish[0]++
		m.must(m.guest.SetWish(wish))
		m.Net.Run(500 * time.Millisecond)
	}
	m.must(m.guest.SetWish([]byte("4")))
	mend()
	m.Net.Run(5 * time.Second)
	m.must(m.host.Start(nil))
	m.wantMatchOf(5 * rollback.TickRate)
}

func TestAHostReadsTheGuestsWishInALobby(t *testing.T) {
	m := gathered(t, func(s *setup) { s.Players[rollback.Guest].Wish = []byte("red") })
	m.Net.Run(time.Second)
	wantEqual(t, string(m.host.GuestWish()), "red")
	m.must(m.guest.SetWish([]byte("blue")))
	m.Net.Run(time.Second)
	wantEqual(t, string(m.host.GuestWish()), "blue")
	m.guest.Leave()
	m.Net.Run(2 * time.Second)
	wantEqual(t, m.host.GuestWish(), nil)
}
