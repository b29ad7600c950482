package scenario

import (
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type spectator = p2ptest.Spectator[toy.State, toy.Input]

func (m *table) watch(n uint16) (*spectator, *netsim.Node) {
	m.t.Helper()
	w, node, err := m.Watch(netip.AddrPortFrom(netip.MustParseAddr("192.0.2.100"), 1000+n))
	m.must(err)
	return w, node
}

// wantWatchedToTheEnd has the players leave at their result, as a script's would.
func (m *table) wantWatchedToTheEnd(spectators ...*spectator) {
	m.t.Helper()
	m.wantSameResult()
	m.host.Leave()
	m.guest.Leave()
	for _, w := range spectators {
		m.within(10*time.Second, "the spectator to be done", w.Done)
		m.must(w.Err())
		if seen := w.Events(); !slices.Contains(seen, p2p.Event(last[p2p.Finished](m.host))) {
			m.t.Errorf("the spectator saw %+v", seen)
		}
	}
}

func TestSpectatorsJoinAtAnyTimeAndEndOnThePlayersHash(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay, corrupt(rollback.Host, 200))
		m.must(m.Start(rollback.Host))
		m.Net.Run(time.Second)
		early, _ := m.watch(0)
		m.Net.Run(10 * time.Second)
		m.must(m.Start(rollback.Guest))
		m.runTo(400)
		late, _ := m.watch(1)
		m.wantWatchedToTheEnd(early, late)
	})
}

func TestASpectatorPlaysSmoothlyALittleBehind(t *testing.T) {
	m := playing(t, viaRelay, lasting(0))
	w, _ := m.watch(0)
	m.runTo(600)
	shown, at := w.Tick(), m.Net.Now()
	m.Net.RunUntil(30*time.Second, func() bool {
		if w.Tick() == shown {
			return false
		}
		gap, behind := m.Net.Now().Sub(at), m.host.Tick()-w.Tick()
		if w.Tick() != shown+1 || gap > rollback.TickPeriod*11/10 || behind > 90 {
			t.Fatalf("tick %d came %v after tick %d, %d behind", w.Tick(), gap, shown, behind)
		}
		shown, at = w.Tick(), m.Net.Now()
		return false
	})
}

func TestSixteenWatchAndTheNextIsRefused(t *testing.T) {
	m := playing(t, viaRelay)
	var spectators []*spectator
	for n := range uint16(16) {
		w, _ := m.watch(n)
		spectators = append(spectators, w)
	}
	m.runTo(200)
	extra, _ := m.watch(16)
	m.within(2*time.Second, "the refusal", extra.Done)
	wantReason(t, extra.Err(), p2p.RelayRefused, "no room for another spectator")
	m.wantWatchedToTheEnd(spectators...)
}

func TestASilentSpectatorSlowsNobodyAndCatchesUp(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, lasting(4500))
		w, node := m.watch(0)
		m.runTo(200)
		node.Suspend()
		m.Net.Run(time.Minute)
		node.Resume()
		m.wantWatchedToTheEnd(w)
		wantEqual(t, m.host.Stats().StalledTicks+m.guest.Stats().StalledTicks, 0)
	})
}

func TestASpectatorFollowsARelayRestartAndARematch(t *testing.T) {
	m := playing(t, viaRelay)
	w, _ := m.watch(0)
	m.runTo(200)
	m.must(m.StartRelay())
	m.wantSameResult()
	m.Net.Run(2 * time.Second)
	m.must(m.host.Rematch(toy.Lasting(300)))
	m.must(m.guest.Rematch(nil))
	m.within(2*time.Second, "the rematch", func() bool { return !finished(m.host) && !finished(m.guest) })
	m.wantWatchedToTheEnd(w)
}

func TestASpectatorIsToldWhenThePlayersQuit(t *testing.T) {
	m := playing(t, viaRelay)
	w, _ := m.watch(0)
	m.runTo(200)
	m.guest.Leave()
	m.within(5*time.Second, "the spectator to be done", w.Done)
	wantReason(t, w.Err(), p2p.PeerQuit)
}

func TestASpectatorWhoFindsNoGameIsSentForTheWatchInvite(t *testing.T) {
	m := playing(t)
	m.cut(everything)
	w, _ := m.watch(0)
	m.within(20*time.Second, "the spectator to be done", w.Done)
	wantReason(t, w.Err(), p2p.UnknownCode, "full watch invite")
}

func TestASpectatorIsToldWhenAWaitingHostQuits(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay)
		m.must(m.Start(rollback.Host))
		m.Net.Run(time.Second)
		w, _ := m.watch(0)
		m.Net.Run(2 * time.Second)
		m.host.Leave()
		m.within(2*time.Second, "the spectator to be done", w.Done)
		wantReason(t, w.Err(), p2p.PeerQuit)
	})
}

func TestASpectatorSeesTheResultBeforeAnInstantRematch(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		for n := range uint64(10) {
			m := playing(t, relay, seed(n), lasting(200))
			w, _ := m.watch(0)
			m.wantSameResult()
			first := last[p2p.Finished](m.host)
			m.must(errors.Join(m.host.Rematch(nil), m.guest.Rematch(nil)))
			m.Net.Run(3 * time.Second)
			seen := w.Events()
			if next, _ := seen[len(seen)-1].(p2p.Started); !slices.Contains(seen, p2p.Event(first)) || next.Match != 2 {
				t.Errorf("seed %d: %+v", n, seen)
			}
		}
	})
}

func TestASpectatorIsToldWhenTheRefereeGivesUp(t *testing.T) {
	m := playing(t, relayPlaying(toy.Game{Bug: func(s *toy.State) { s.Mix += uint64(s.Tick / 200) }}))
	w, _ := m.watch(0)
	m.within(10*time.Second, "the spectator to be done", w.Done)
	if w.Err() == nil || finished(m.host) {
		t.Errorf("%v: %+v", w.Err(), w.Events())
	}
}

func TestASpectatorsDesyncsAreForgottenWithTheirMatch(t *testing.T) {
	m := playing(t, viaRelay, lasting(400))
	r := m.Route()
	r.Keys = r.WatchKeys
	w, err := p2ptest.NewSpectator(glitch(4), r)
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("192.0.2.100:1"), w)
	for range 4 {
		m.wantSameResult()
		m.must(errors.Join(m.host.Rematch(nil), m.guest.Rematch(nil)))
		m.within(5*time.Second, "the rematch", func() bool { return !finished(m.host) && !finished(m.guest) })
	}
	m.must(w.Err())
}

func TestASpectatorWhoWasPausedBetweenMatchesStays(t *testing.T) {
	m := playing(t, viaRelay, lasting(200))
	w, node := m.watch(0)
	m.wantSameResult()
	m.Net.Run(3 * time.Second)
	mend := m.cut(func(_ *netsim.Node, d datagram.Datagram) bool { return d.Remote == node.Addr() })
	m.Net.Run(100 * time.Millisecond) // so that nothing awaits it when it wakes
	node.Suspend()
	m.Net.Run(p2p.OutageLimit + time.Second)
	mend()
	node.Resume()
	if m.Net.Run(3 * time.Second); w.Done() {
		t.Errorf("%v %+v", w.Err(), w.Events())
	}
}

func TestASpectatorIsToldWhenTheHostLeavesAGuestWhoCrashed(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, lasting(0))
		w, _ := m.watch(0)
		m.runTo(200)
		m.Kill(rollback.Guest)
		m.Net.Run(5 * time.Second)
		m.host.Leave()
		m.within(6*time.Second, "the spectator to be done", w.Done)
		wantReason(t, w.Err(), p2p.PeerQuit)
	})
}

func TestASpectatorTakesNoStateOnTheHostsWordAlone(t *testing.T) {
	m := playing(t, lasting(400), func(s *setup) { s.Players[rollback.Host].Game = glitch(4) })
	r := m.Route()
	r.Keys = r.WatchKeys
	w, err := p2ptest.NewSpectator(toy.Game{}, r)
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("192.168.1.100:1"), w)
	m.within(20*time.Second, "the spectator to be done", w.Done)
	if failure, _ := errors.AsType[*p2p.Failure](w.Err()); failure == nil || failure.Reason != p2p.BuildsDiffer || w.Tick() >= 300 {
		t.Errorf("at tick %d: %v", w.Tick(), w.Err())
	}
}

func TestASpectatorKeepsTheTicksThatALateTurnPassesOver(t *testing.T) {
	m := playing(t, viaRelay, lasting(0))
	w, _ := m.watch(0)
	m.runTo(300)
	tick, shown := w.Tick(), *w.State()
	m.Net.Run(800 * time.Millisecond)
	if kept := w.StateAt(tick); w.Tick() < tick+40 || kept == nil || !reflect.DeepEqual(*kept, shown) {
		t.Errorf("at tick %d, it has %+v for tick %d, which was %+v", w.Tick(), kept, tick, shown)
	}
	if m.Net.Run(time.Second); w.StateAt(tick) != nil {
		t.Error("it keeps ticks without end")
	}
}
