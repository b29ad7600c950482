package scenario

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type (
	estateSetup  = p2ptest.Setup[toy.Estate, toy.Input]
	estatePlayer = p2ptest.Player[toy.Estate, toy.Input]
)

// estates is a table for a game with slices: ten seconds on wifi, through a relay that has the game.
type estates struct {
	*p2ptest.Table[toy.Estate, toy.Input]
	t           *testing.T
	host, guest *estatePlayer
}

func newEstates(t *testing.T, game toy.Large, change func(*estateSetup)) *estates {
	t.Helper()
	s := estateSetup{Seed: 1, Profile: netsim.WiFi(), Relay: &relay.Config{Games: []referee.Game{referee.For(game)}}}
	for i := range s.Players {
		s.Players[i] = p2p.Config[toy.Estate, toy.Input]{Game: game, Input: toy.RandomOnEstate(uint64(i)), Wish: toy.Lasting(10 * int32(game.Rate))}
	}
	if change != nil {
		change(&s)
	}
	skipIfShort(t)
	inner, err := p2ptest.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return &estates{Table: inner, t: t, host: inner.Players[0], guest: inner.Players[1]}
}

func playingEstates(t *testing.T, game toy.Large, change func(*estateSetup)) *estates {
	t.Helper()
	m := newEstates(t, game, change)
	m.must(m.Meet())
	return m
}

func (m *estates) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// bothHave runs until each player has had an event of type E, and returns the last of each.
func bothHave[E p2p.Event](m *estates) (last [2]E) {
	m.t.Helper()
	for i, p := range m.Players {
		if !m.Net.RunUntil(5*time.Minute, func() bool { return len(p2ptest.Events[E](p)) > 0 }) {
			m.t.Fatalf("no %T came\nhost: %+v\nguest: %+v", last[i], m.host.Log, m.guest.Log)
		}
		all := p2ptest.Events[E](p)
		last[i] = all[len(all)-1]
	}
	return last
}

func (m *estates) wantSameResult() {
	m.t.Helper()
	results := bothHave[p2p.Finished](m)
	wantEqual(m.t, results[1], results[0])
	m.must(errors.Join(m.host.Err(), m.guest.Err()))
}

func spoil(who rollback.Player, at rollback.Tick) func(*estateSetup) {
	return func(s *estateSetup) {
		s.Players[who].Tamper = func(tick rollback.Tick, state *toy.Estate) {
			if tick == at {
				state.Land[len(state.Land)/2]++
			}
		}
	}
}

const largeSize = 200_000

func TestALargeStateIsRepairedWithoutBeingSent(t *testing.T) {
	for who, party := range []p2p.Party{p2p.HostParty, p2p.GuestParty} {
		m := playingEstates(t, toy.Large{Size: largeSize, Rate: 30}, spoil(rollback.Player(who), 100))
		m.wantSameResult()
		m.must(m.Audit())
		for _, resync := range bothHave[p2p.Resync](m) {
			if resync.Source != p2p.FromSelf || !slices.Equal(resync.Wrong, []p2p.Party{party}) {
				t.Errorf("%+v", resync)
			}
		}
		if stats := m.host.Stats(); stats.SentDirect > largeSize/5 || stats.StalledTicks > 0 {
			t.Errorf("%+v", stats)
		}
		wantEqual(t, p2ptest.Events[p2p.Notice](m.guest), nil)
	}
}

// withBuildThatDiffers gives the guest a game that goes wrong at tick 100 every time.
func withBuildThatDiffers(game toy.Large, bug func(*toy.Estate)) func(*estateSetup) {
	return func(s *estateSetup) {
		game.Bug = func(state *toy.Estate) {
			if state.Tick == 100 {
				bug(state)
			}
		}
		s.Players[rollback.Guest].Game = game
	}
}

func TestALargeGameHasNoRefereeSoBuildsThatDifferStop(t *testing.T) {
	game := toy.Large{Size: largeSize, Rate: 60}
	m := playingEstates(t, game, withBuildThatDiffers(game, func(s *toy.Estate) { s.Land[9]++ }))
	for _, failure := range bothHave[*p2p.Failure](m) {
		wantReason(t, failure, p2p.BuildsDiffer)
	}
}

func hidden(s *estateSetup) {
	s.Route = func(_ rollback.Player, r *route.Route) { r.RelayOnly = true }
}

func TestARejoinThatTakesLongerThanAnyLimitIsWaitedFor(t *testing.T) {
	m := playingEstates(t, toy.Large{Size: 600_000, Rate: 20}, func(s *estateSetup) {
		hidden(s)
		s.Players[0].Wish, s.Relay.Limits.BytesPerSecond = toy.Lasting(100), 15_000
	})
	began := m.Net.Now()
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
	if took := m.Net.Now().Sub(began); took < p2p.OutageLimit+10*time.Second || m.Relay.Stats().Drops["bytes"] > 0 {
		t.Errorf("it took %v, and the relay dropped %v", took, m.Relay.Stats().Drops)
	}
}

func TestEitherPlayerRejoinsWithALargeState(t *testing.T) {
	for name, c := range map[string]struct {
		who    rollback.Player
		change func(*estateSetup)
	}{
		"the guest":             {rollback.Guest, nil},
		"the host":              {rollback.Host, nil},
		"on a LAN":              {rollback.Guest, func(s *estateSetup) { s.Relay = nil }},
		"through a stock relay": {rollback.Guest, func(s *estateSetup) { hidden(s); s.Relay = &relay.Config{} }},
		"during a desync":       {rollback.Guest, spoil(rollback.Host, 497)},
	} {
		t.Run(name, func(t *testing.T) {
			m := playingEstates(t, toy.Large{Size: largeSize, Rate: 144}, c.change)
			m.Net.RunUntil(time.Minute, func() bool { return m.host.Tick() >= 510 })
			m.must(m.Start(c.who))
			m.wantSameResult()
			m.must(m.Audit())
			if started := bothHave[p2p.Started](m)[c.who]; started.Tick < 500 || started.Source != p2p.FromSelf {
				t.Errorf("%+v", started)
			}
		})
	}
}

func TestTheLargestStateIsRepairedAndRejoined(t *testing.T) {
	game := toy.Large{Rate: 20}
	game.Size = 8<<20 - game.MaxEncodedState()
	m := playingEstates(t, game, func(s *estateSetup) {
		spoil(rollback.Guest, 5)(s)
		s.Players[0].Wish = toy.Lasting(40)
	})
	bothHave[p2p.Resync](m)
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
	wantEqual(t, bothHave[p2p.Started](m)[rollback.Guest].Source, p2p.FromSelf)
}

func TestAStateThatOutgrowsItsLimitIsToldAsThat(t *testing.T) {
	for name, size := range map[string]int{"small": 16_000, "large": largeSize} {
		growing := toy.Large{Size: size, Rate: 60, Bug: func(s *toy.Estate) {
			if s.Tick == 100 {
				s.Land = append(s.Land, make([]byte, 1000)...)
			}
		}}
		t.Run(name, func(t *testing.T) {
			m := playingEstates(t, growing, func(s *estateSetup) { s.Players[0].Wish = toy.Lasting(0); spoil(rollback.Guest, 450)(s) })
			wantEqual(t, bothHave[p2p.Notice](m)[0].Reason, p2p.StateTooLarge)
			bothHave[p2p.Resync](m) // a repair sends no state
			m.must(m.Start(rollback.Guest))
			failures := bothHave[*p2p.Failure](m)
			wantReason(t, failures[0], p2p.StateTooLarge, "its limit is")
			wantReason(t, failures[1], p2p.StateTooLarge)
		})
	}
}

func TestASmallStateWithSlicesIsRefereedAndWatchedAtAnyRate(t *testing.T) {
	for _, rate := range []int{20, 144} {
		m := playingEstates(t, toy.Large{Size: 15_000, Rate: rate}, func(s *estateSetup) {
			spoil(rollback.Guest, rollback.Tick(5*rate))(s)
			s.Players[0].Wish = toy.Lasting(int32(30 * rate))
			s.Relay.Limits.TicksPerSecond = 66
		})
		spectator, _, err := m.Watch(netip.MustParseAddrPort("192.0.2.9:1"))
		m.must(err)
		m.Net.RunUntil(time.Minute, func() bool {
			if state := spectator.State(); state != nil && rollback.Tick(state.Tick) != spectator.Tick() {
				t.Fatalf("at tick %d the spectator shows %d", spectator.Tick(), state.Tick)
			}
			return m.host.Phase() == "finished"
		})
		if lag := time.Duration(m.host.Tick()-spectator.Tick()) * time.Second / time.Duration(rate); lag > 1200*time.Millisecond {
			t.Errorf("at %d a second the spectator is %v behind", rate, lag)
		}
		m.wantSameResult()
		m.must(m.Audit())
		m.Net.Run(3 * time.Second)
		wantEqual(t, slices.Contains(spectator.Events(), p2p.Event(bothHave[p2p.Finished](m)[0])), true)
		wantEqual(t, bothHave[p2p.Resync](m)[0].Source, p2p.FromRelay)
		wantEqual(t, p2ptest.Events[p2p.Notice](m.host), nil)
	}
}

func TestALargeGameCannotBeWatchedAndSaysWhy(t *testing.T) {
	_, _, err := newEstates(t, toy.Large{Size: largeSize, Rate: 60}, nil).Watch(netip.MustParseAddrPort("192.0.2.9:1"))
	if err == nil || !strings.Contains(err.Error(), "a relay holds at most 16384") {
		t.Error(err)
	}
}

func TestPlayersWhoseRatesDifferAreRefusedByName(t *testing.T) {
	m := newEstates(t, toy.Large{Size: 10, Rate: 60}, func(s *estateSetup) { s.Players[1].Game = toy.Large{Size: 10, Rate: 30} })
	wantReason(t, m.Meet(), p2p.VersionMismatch, "plays at 60 ticks a second and you play at 30")
	m.Net.Run(time.Second)
	if notices := p2ptest.Events[p2p.Notice](m.host); len(notices) != 1 || !strings.Contains(notices[0].Message, "at 30 ticks") {
		t.Errorf("the host was told %+v", notices)
	}
}

// keeper is a journal that keeps a desync's evidence.
type keeper struct{ evidence []toy.Estate }

func (*keeper) Begin(p2p.Started, *toy.Estate)                           {}
func (*keeper) Confirm(rollback.Tick, [2]toy.Input, *toy.Estate, uint64) {}
func (*keeper) Resync(p2p.Resync, *toy.Estate)                           {}
func (k *keeper) Desync(_ p2p.Desync, states []toy.Estate)               { k.evidence = states }

func TestACopiersEvidenceOutlivesTheStatesThatItWasTakenFrom(t *testing.T) {
	game, kept := toy.Large{Size: 1000, Rate: 60}, &keeper{}
	m := playingEstates(t, game, func(s *estateSetup) {
		spoil(rollback.Guest, 100)(s)
		s.Players[1].Journal = kept
	})
	desync := bothHave[p2p.Desync](m)[1]
	last := &kept.evidence[len(kept.evidence)-1]
	hash := game.Hash(last)
	m.wantSameResult()
	if first := kept.evidence[0].Tick; first > 100 || rollback.Tick(last.Tick) != desync.Tick || game.Hash(last) != hash {
		t.Errorf("the evidence of tick %d runs from %d to %d, or has changed", desync.Tick, first, last.Tick)
	}
}

func TestTimeSpentOnARecordDoesNotCountAgainstAHostWhoComesBack(t *testing.T) {
	m := playingEstates(t, toy.Large{Size: 2 << 20, Rate: 20}, func(s *estateSetup) {
		s.Route = func(_ rollback.Player, r *route.Route) { r.RelayOnly = true }
	})
	m.must(m.Start(rollback.Guest))
	m.Net.Run(p2p.OutageLimit + 5*time.Second)
	wantEqual(t, m.guest.Phase(), "checking handover")
	m.must(m.Start(rollback.Host))
	m.Net.Run(10 * time.Second)
	m.must(m.guest.Err())
	wantEqual(t, m.guest.Phase(), "playing")
}
