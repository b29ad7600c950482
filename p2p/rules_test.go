package p2p_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// evolved is the toy with a version 1, which is any match that lasts an odd
// number of ticks. A wish for that falls back if a byte follows it.
type evolved struct{ toy.Game }

const oldTicks, newTicks = 600, 601

var (
	insisting  = toy.Lasting(newTicks)
	preferring = append(toy.Lasting(newTicks), 0)
)

func (evolved) NewestRules() uint16                        { return 1 }
func (evolved) RulesOf(s *toy.State) uint16                { return uint16(s.Limit % 2) }
func (evolved) RulesName(version uint16) string            { return [...]string{"tag", "chess"}[version] }
func (evolved) Deal(wish []byte, _ uint64) ([]byte, error) { return wish[:4], nil }
func (evolved) FallBack(wish []byte, _ uint16) ([]byte, bool) {
	return toy.Lasting(oldTicks), len(wish) == len(preferring)
}

// unevolved is a build from before version 1. It cannot read such a match.
type unevolved struct{ toy.Game }

func (g unevolved) Start(setup []byte) (toy.State, error) {
	s, err := g.Game.Start(setup)
	return s, errors.Join(err, g.check(&s))
}

func (g unevolved) Decode(s *toy.State, data []byte) error {
	err := g.Game.Decode(s, data)
	return errors.Join(err, g.check(s))
}

func (unevolved) check(s *toy.State) error {
	if s.Limit%2 != 0 {
		return errors.New("not a match of version 0")
	}
	return nil
}

type toyGame = rollback.Game[toy.State, toy.Input]

// hosting has an evolved host with a wish meet a guest whose build can be changed between starts.
func hosting(wish []byte, guest toyGame) option {
	return func(s *setup) {
		s.Players[0].Game, s.Players[0].Wish, s.Players[0].Name = evolved{}, wish, "Ada"
		s.Players[1].Game = guest
	}
}

func relayOf(game toyGame) option {
	return func(s *setup) { s.Relay = &relay.Config{Games: []referee.Game{referee.For(game)}} }
}

func eachBuildOfRelay(t *testing.T, test func(*testing.T, option)) {
	t.Run("inside the host", func(t *testing.T) { test(t, func(*setup) {}) })
	t.Run("new", func(t *testing.T) { test(t, relayOf(evolved{})) })
	t.Run("old", func(t *testing.T) { test(t, relayOf(unevolved{})) })
}

func (m *table) wantMatchOf(ticks rollback.Tick) {
	m.t.Helper()
	m.wantSameResult()
	wantEqual(m.t, last[p2p.Finished](m.host).Tick, ticks)
}

// spectatorOf adds a spectator of any build.
func (m *table) spectatorOf(game toyGame) *p2p.Spectator[toy.State, toy.Input] {
	route := m.Route()
	route.Keys = route.WatchKeys
	w, err := p2p.NewSpectator(game, route)
	m.must(err)
	m.Net.Add(netip.MustParseAddrPort("203.0.113.77:4000"), w)
	return w
}

func TestTwoNewBuildsPlayTheNewRules(t *testing.T) {
	eachBuildOfRelay(t, func(t *testing.T, relay option) {
		for _, wish := range [][]byte{insisting, preferring} {
			m := playing(t, relay, hosting(wish, evolved{}))
			m.wantMatchOf(newTicks)
			wantEqual(t, last[p2p.Started](m.guest).PeerName, "Ada")
			wantEqual(t, noticed(m.host, p2p.OlderRules) || noticed(m.host, p2p.RelayRefused), false)
		}
	})
}

func TestAWishFallsBackForAnOldGuestAndBothAreTold(t *testing.T) {
	eachBuildOfRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, hosting(preferring, unevolved{}), corrupt(rollback.Guest, 100))
		m.wantMatchOf(oldTicks)
		wantEqual(t, p2ptest.Events[p2p.Notice](m.host), []p2p.Notice{{
			Reason: p2p.OlderRules, Message: "the other player's game is too old for chess, so you play tag until they update",
		}})
		wantEqual(t, last[p2p.Started](m.guest).PeerName, "(update to chess) Ada")
		wantEqual(t, last[p2p.Resync](m.guest).Source, p2p.FromRelay)

		if err := m.host.Rematch(insisting); err == nil || !strings.Contains(err.Error(), "too old for chess") {
			t.Errorf("a rematch that the guest cannot play gave %v", err)
		}
		m.must(errors.Join(m.host.Rematch(preferring), m.guest.Rematch(nil)))
		m.within(5*time.Second, "the rematch", func() bool { return count[p2p.Started](m.guest) == 2 && count[p2p.Started](m.host) == 2 })
		m.wantMatchOf(oldTicks)
	})
}

func TestAHostWhoInsistsRefusesAnOldGuestAndGoesOnWaiting(t *testing.T) {
	eachBuildOfRelay(t, func(t *testing.T, relay option) {
		m := newTable(t, relay, hosting(insisting, unevolved{}))
		wantReason(t, m.Meet(), p2p.VersionMismatch, "rules version 1", "you need to update")
		m.within(5*time.Second, "the guest to go", m.guest.Done)
		wantEqual(t, noticed(m.host, p2p.VersionMismatch), true)
		wantEqual(t, count[p2p.Started](m.host)+count[p2p.Started](m.guest), 0)

		next, err := p2p.NewGuest(config{Game: evolved{}, Input: toy.Random(1)}, m.Route())
		m.must(err)
		m.guest.Node.Replace(next)
		m.within(10*time.Second, "the next guest", func() bool { return next.Tick() > 0 })
		wantEqual(t, next.StateAt(0).Limit, newTicks)
	})
}

func TestAnOldBuildCannotTakeUpAMatchOfTheNewRules(t *testing.T) {
	var key []byte
	m := playing(t, hosting(preferring, evolved{}), func(s *setup) {
		s.Route = func(_ rollback.Player, route *p2p.Route) { key = route.SeatKey }
	})
	route := m.Route()
	route.SeatKey = key
	old, err := p2p.NewGuest(config{Game: unevolved{}, Input: toy.Random(1)}, route)
	m.must(err)
	m.Kill(rollback.Guest)
	m.guest.Node.Replace(old)
	m.within(10*time.Second, "the refusal", old.Done)
	wantReason(t, old.Err(), p2p.VersionMismatch)
	m.must(m.Start(rollback.Guest))
	m.wantMatchOf(newTicks)
}

func TestTheHostRefereesNewRulesOnAnOldRelay(t *testing.T) {
	m := playing(t, relayOf(unevolved{}), hosting(insisting, evolved{}), corrupt(rollback.Guest, 100))
	m.runTo(300)
	wantEqual(t, last[p2p.Resync](m.guest).Source, p2p.FromHost)
	m.must(m.Start(rollback.Guest))
	m.wantMatchOf(newTicks)
	wantEqual(t, noticed(m.host, p2p.HostReferees), true)
	wantEqual(t, last[p2p.Started](m.guest).Unvouched, false)
}

func TestARoomChangesRulesBetweenMatches(t *testing.T) {
	eachBuildOfRelay(t, func(t *testing.T, relay option) {
		m := playing(t, relay, hosting(toy.Lasting(oldTicks), evolved{}))
		for match, ticks := range []rollback.Tick{newTicks, oldTicks} {
			m.wantSameResult()
			m.must(errors.Join(m.host.Rematch(toy.Lasting(int32(ticks))), m.guest.Rematch(nil)))
			m.within(5*time.Second, "the rematch", func() bool {
				return min(count[p2p.Started](m.host), count[p2p.Started](m.guest)) == match+2
			})
			m.wantMatchOf(ticks)
		}
	})
}

func TestNewRulesAreShownOnlyWhereRelayAndSpectatorKnowThem(t *testing.T) {
	for name, c := range map[string]struct {
		relay     option
		spectator toyGame
		shown     bool
	}{
		"all new":                     {relayOf(evolved{}), evolved{}, true},
		"an old spectator":            {relayOf(evolved{}), unevolved{}, false},
		"an old spectator, no relay":  {func(*setup) {}, unevolved{}, false},
		"an old relay":                {relayOf(unevolved{}), evolved{}, false},
		"an old relay and spectator ": {relayOf(unevolved{}), unevolved{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, c.relay, hosting(insisting, evolved{}))
			w := m.spectatorOf(c.spectator)
			m.within(5*time.Second, "an answer", func() bool { return w.Err() != nil || w.State() != nil })
			if c.shown {
				m.must(w.Err())
			} else {
				wantReason(t, w.Err(), p2p.RelayRefused, "the same rules")
			}
			m.wantMatchOf(newTicks)
		})
	}
}

func TestAWishCannotShutOutAnOldGuestDuringARejoin(t *testing.T) {
	for name, who := range map[string]rollback.Player{"the host's": rollback.Host, "the guest's": rollback.Guest} {
		t.Run(name, func(t *testing.T) {
			m := remembering(t, relayOf(evolved{}), hosting(preferring, unevolved{}))
			m.must(m.Meet())
			m.runTo(100)
			m.must(m.Start(who))
			if who == rollback.Guest { // a handshake whose greeting is still on its way
				m.host.HearPeer(wire.Marshal(nil, &protocol.Identity{}))
			}
			if err := m.host.SetWish(insisting); err == nil || !strings.Contains(err.Error(), "may be too old for chess") {
				t.Errorf("a wish that the guest cannot play gave %v", err)
			}
			m.must(m.host.SetWish(preferring))
			m.wantMatchOf(oldTicks)
		})
	}
}
