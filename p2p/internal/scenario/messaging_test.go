package scenario

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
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

func heard(p *player) (texts []string) {
	for _, message := range p2ptest.Events[p2p.Message](p) {
		texts = append(texts, string(message.Data))
	}
	return texts
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMessagesArriveInOrderFromEveryPhase(t *testing.T) {
	// A game that negotiates keeps its guest dealing for a round trip.
	m := newTable(t, profile(netsim.Awful()), func(s *setup) {
		s.Players[0].Game, s.Players[1].Game, s.Players[0].Wish, s.Players[1].Wish = bargain{}, bargain{}, []byte("2"), nil
	})
	m.must(m.Start(rollback.Host))
	m.must(m.Start(rollback.Guest))
	wantError(t, m.guest.Send(nil), p2p.ErrNoPeer)
	phases := []string{"dealing", "starting", "playing", "finished"}
	for _, phase := range phases {
		m.within(time.Minute, phase, func() bool { return m.guest.Phase() == phase })
		m.must(m.guest.Send([]byte(phase)))
	}
	if err := m.guest.Send(make([]byte, p2p.MaxMessage+1)); err == nil {
		t.Error("a message beyond the bound was taken")
	}
	m.guest.Leave()
	wantError(t, m.guest.Send(nil), p2p.ErrNoPeer)
	m.within(time.Minute, "the host to leave", m.host.Done)
	wantEqual(t, heard(m.host), phases)
}

func TestAProgramThatStopsReadingSlowsTheSenderAndLosesNothing(t *testing.T) {
	m := playing(t, lasting(6000))
	m.host.Node.Replace(m.host.Seat) // so that nobody takes its events
	var sent []string
	send := func() error {
		text := fmt.Sprintf("%0*d", p2p.MaxMessage, len(sent))
		err := m.guest.Send([]byte(text))
		if err == nil {
			sent = append(sent, text)
		}
		return err
	}
	var got []string
	for round := 1; round <= 3; round++ {
		for range protocol.MaxUnread {
			m.must(send())
		}
		m.Net.Run(10 * time.Second)
		wantError(t, send(), p2p.ErrBacklog)
		// Other events push each other out of a full queue, but no message.
		for i := range 1000 {
			m.host.HearPeer(wire.Marshal(nil, &protocol.Rematch{Match: protocol.Match(1000*round + i)}))
		}
		for _, event := range m.host.Events() {
			if message, ok := event.(p2p.Message); ok {
				got = append(got, string(message.Data))
			}
		}
		m.Net.Run(time.Second)
	}
	wantEqual(t, got, sent)
	wantEqual(t, m.guest.Stats().StalledTicks, 0)
}

func TestMessagesForACrashedPlayerGoToTheOneWhoRejoins(t *testing.T) {
	m := playing(t, viaRelay)
	m.must(m.host.Send([]byte("before")))
	m.runTo(100)
	m.Kill(rollback.Guest)
	m.must(m.host.Send([]byte("meanwhile")))
	m.Net.Run(time.Second)
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
	wantEqual(t, heard(m.guest), []string{"before", "meanwhile"})
}

func TestAMessageThatWasReadJustBeforeACrashCanBeToldForARepeat(t *testing.T) {
	m := playing(t, lasting(6000))
	m.must(m.host.Send([]byte("read")))
	m.cut(func(from *netsim.Node, _ datagram.Datagram) bool { return from == m.guest.Node })
	m.within(time.Second, "the message", func() bool { return len(heard(m.guest)) == 1 })
	m.Kill(rollback.Guest)
	m.Net.Filter = nil
	m.must(m.Start(rollback.Guest))
	m.within(10*time.Second, "the repeat", func() bool { return len(heard(m.guest)) == 2 })
	m.must(m.host.Send([]byte("new")))
	m.within(time.Second, "the next", func() bool { return len(heard(m.guest)) == 3 })
	got := p2ptest.Events[p2p.Message](m.guest)
	id, other := got[0].ID, got[2].ID
	wantEqual(t, id == other, false)
	wantEqual(t, got, []p2p.Message{{Data: []byte("read"), ID: id}, {Data: []byte("read"), ID: id, Resent: true}, {Data: []byte("new"), ID: other}})
}

func TestMessagesInALobbyFollowThePlayerAndNotTheSeat(t *testing.T) {
	for name, c := range map[string]struct {
		stay     option
		comeBack func(*table) error
		want     []string
	}{
		"a kept seat":        {staying, func(m *table) error { return m.Start(rollback.Guest) }, []string{"meanwhile"}},
		"a seat that is not": {func(*setup) {}, func(m *table) error { return m.Start(rollback.Guest) }, []string{"meanwhile"}},
		"another guest":      {func(*setup) {}, (*table).StartNewGuest, nil},
	} {
		t.Run(name, func(t *testing.T) {
			m := gathered(t, viaRelay, c.stay)
			m.Kill(rollback.Guest)
			m.must(m.host.Send([]byte("meanwhile")))
			m.Net.Run(5 * time.Second)
			m.must(c.comeBack(m))
			m.awaitLobby()
			m.Net.Run(2 * time.Second)
			wantEqual(t, heard(m.guest), c.want)
		})
	}
}

func TestMessagesForAHostWhoCrashedInALobbyGoToTheOneWhoResumes(t *testing.T) {
	m := newTable(t, viaRelay, staying, withLobby)
	m.gather()
	m.Kill(rollback.Host)
	m.must(m.guest.Send([]byte("meanwhile")))
	m.must(m.Start(rollback.Host))
	m.Net.Run(10 * time.Second)
	wantEqual(t, heard(m.host), []string{"meanwhile"})
}

// bargain is a toy whose length is the sum of the digits that the two players wish for, in seconds.
type bargain struct{ toy.Game }

func (bargain) Negotiate(host, guest []byte) ([]byte, error) {
	var ticks int
	for _, wish := range slices.DeleteFunc([][]byte{host, guest}, func(wish []byte) bool { return wish == nil }) {
		seconds, err := strconv.Atoi(string(wish))
		if err != nil {
			return nil, errors.New("that is no number\x1b")
		}
		ticks += seconds * rollback.TickRate
	}
	return toy.Lasting(int32(ticks)), nil
}

// wishing has the host ask for one second.
func wishing(guest string) option {
	return func(s *setup) {
		s.Players[0].Game, s.Players[0].Wish = bargain{}, []byte("1")
		s.Players[1].Game, s.Players[1].Wish = bargain{}, []byte(guest)
	}
}

func TestTheGuestHasASayInEachSetup(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, wishing("2"))
		for match, c := range []struct {
			host, guest []byte
			seconds     rollback.Tick
		}{{nil, []byte("4"), 3}, {[]byte("2"), nil, 5}, {nil, nil, 6}} {
			m.wantSameResult()
			wantEqual(t, m.guest.Confirmed(), c.seconds*rollback.TickRate)
			m.must(errors.Join(m.host.Rematch(c.host), m.guest.Rematch(c.guest)))
			m.within(time.Minute, "the rematch", func() bool { return min(count[p2p.Started](m.host), count[p2p.Started](m.guest)) == match+2 })
		}
	})
}

func TestAGuestCanChangeTheirWishAfterTheirVote(t *testing.T) {
	m := playing(t, wishing("2"))
	m.wantSameResult()
	m.must(m.guest.Rematch(nil))
	m.within(3*time.Second, "the vote", func() bool { return count[p2p.RematchOffered](m.host) == 1 })
	m.must(m.guest.SetWish([]byte("4")))
	m.Net.Run(time.Second)
	m.must(m.host.Rematch(nil))
	m.within(time.Minute, "the rematch", func() bool { return min(count[p2p.Started](m.host), count[p2p.Started](m.guest)) == 2 })
	m.wantMatchOf(5 * rollback.TickRate)
}

func TestABuildThatNegotiatesPlaysOneThatDoesNot(t *testing.T) {
	for plain := range rollback.Player(2) {
		m := playing(t, wishing("2"), func(s *setup) { s.Players[plain].Game, s.Players[plain].Wish = toy.Game{}, nil })
		wantEqual(t, noticed(m.guest, p2p.WishIgnored), plain == rollback.Host)
	}
}

func TestAGuestWaitsForAHostWhoStopsWhileDealing(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay, wishing("2"))
		m.must(m.Start(rollback.Host))
		m.Net.Run(2 * time.Second)
		m.must(m.Start(rollback.Guest))
		m.within(10*time.Second, "the greeting", func() bool { return m.guest.Phase() == "dealing" })
		m.host.Node.Suspend()
		m.Net.Run(20 * time.Second)
		m.host.Node.Resume()
		m.wantSameResult()
	})
}

func TestAGuestWithNoUsableWishPlaysOnTheHostsTerms(t *testing.T) {
	for wish, told := range map[string]bool{"": false, "many": true} {
		m := playing(t, wishing(wish))
		m.wantSameResult()
		wantEqual(t, m.guest.Confirmed(), rollback.TickRate)
		wantEqual(t, noticed(m.host, p2p.WishIgnored), told)
	}
}

func TestTheWishOfAGuestWhoLeftIsNotDealtToTheNext(t *testing.T) {
	m := newTable(t, viaRelay, wishing("2"))
	m.must(errors.Join(m.Start(rollback.Host), m.Start(rollback.Guest)))
	m.within(time.Minute, "the greeting", func() bool { return m.host.Phase() == "dealing" })
	m.host.HearPeer(wire.Marshal(nil, &protocol.GuestWish{Wish: []byte("2")}))
	m.Kill(rollback.Guest)
	m.host.HearPeer(wire.Marshal(nil, &protocol.Bye{}))

	next, err := p2ptest.NewSeat(config{Game: bargain{}, Input: toy.Random(1), Wish: []byte("5")}, rollback.Guest, m.Route())
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("192.0.2.9:1"), next)
	m.within(time.Minute, "the next guest's match", func() bool { return next.State() != nil })
	wantEqual(t, next.State().Limit, 6*rollback.TickRate)
}
