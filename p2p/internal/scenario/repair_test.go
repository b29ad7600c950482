package scenario

import (
	"fmt"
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

// wantRepairs checks that each player saw exactly one desync, and how it was repaired.
func (m *table) wantRepairs(source p2p.Source, wrong ...p2p.Party) {
	m.t.Helper()
	for _, p := range m.Players {
		resync := last[p2p.Resync](p)
		if count[p2p.Desync](p) != 1 || count[p2p.Resync](p) != 1 || resync.Source != source || !slices.Equal(resync.Wrong, wrong) {
			m.t.Errorf("player %d: want one repair by the %s with %v wrong, got %+v", p.Player()+1, source, wrong, events(p))
		}
	}
}

// usualSource is where a repair's snapshot comes from when all is well with the relay.
func (m *table) usualSource() p2p.Source {
	if m.Relay == nil {
		return p2p.FromSelf
	}
	return p2p.FromRelay
}

func TestTheWrongPlayerIsNamedAndRepaired(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		for who, party := range []p2p.Party{p2p.HostParty, p2p.GuestParty} {
			for _, tick := range []rollback.Tick{1, 300, 599, 600} {
				t.Run(fmt.Sprint("player ", party, " at ", tick), func(t *testing.T) {
					m := playing(t, relay, corrupt(rollback.Player(who), tick))
					m.wantSameResult()
					m.wantRepairs(m.usualSource(), party)
					wantEqual(t, m.host.Stats().StalledTicks+m.guest.Stats().StalledTicks, 0)
				})
			}
		}
	})
}

func TestBothPlayersCanBeWrong(t *testing.T) {
	m := playing(t, viaRelay, corrupt(rollback.Host, 300), corrupt(rollback.Guest, 300))
	m.wantSameResult()
	m.wantRepairs(p2p.FromRelay, p2p.HostParty, p2p.GuestParty)
}

func TestADivergenceThatHealsIsStillNoticed(t *testing.T) {
	for offset := range rollback.Tick(4) {
		m := playing(t, func(s *setup) {
			s.Players[1].Tamper = func(tick rollback.Tick, state *toy.State) {
				if tick == 300+offset {
					state.Transient = 1
				}
			}
		})
		m.wantSameResult()
		m.wantRepairs(p2p.FromSelf, p2p.GuestParty)
	}
}

func TestADesyncAboutWhenTheMatchEndsIsRepaired(t *testing.T) {
	for name, limit := range map[string]int32{"early": 300, "late": 0} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, viaRelay, func(s *setup) {
				s.Players[1].Tamper = func(tick rollback.Tick, state *toy.State) {
					if int32(tick) == max(limit, 600-limit) {
						state.Limit = limit
					}
				}
			})
			m.wantSameResult()
			m.wantRepairs(p2p.FromRelay, p2p.GuestParty)
			wantEqual(t, last[p2p.Finished](m.guest).Tick, 600)
		})
	}
}

func TestOneSidesHashIsEnough(t *testing.T) {
	for mute := range 2 {
		m := playing(t, viaRelay, corrupt(rollback.Guest, 300), func(s *setup) { s.Players[mute].HashEvery = 256 })
		// The quiet side's next hash is not due before tick 512.
		m.runTo(400)
		m.wantRepairs(p2p.FromRelay, p2p.GuestParty)
		m.wantSameResult()
		m.wantRepairs(p2p.FromRelay, p2p.GuestParty)
	}
}

func TestRepairHappensOnceDespiteLossAndOldHashes(t *testing.T) {
	// Jitter this wide delivers hashes of the old epoch well after the resync.
	chaos := netsim.Profile{RTT: 400 * time.Millisecond, Jitter: 190 * time.Millisecond, Loss: 0.2, Duplicate: 0.2}
	for n := range uint64(10) {
		m := playing(t, viaRelay, seed(n), corrupt(rollback.Host, 300))
		m.Net.Profile = chaos
		m.wantSameResult()
		for _, p := range m.Players {
			wantEqual(t, [2]int{count[p2p.Desync](p), count[p2p.Resync](p)}, [2]int{1, 1})
			wantEqual(t, last[p2p.Resync](p).Wrong, []p2p.Party{p2p.HostParty})
		}
	}
}

// glitch is a game that goes wrong at tick 300 every time, as a platform's bug would.
func glitch(bit uint64) toy.Game {
	return toy.Game{Bug: func(s *toy.State) {
		if s.Tick == 300 {
			s.Mix ^= bit
		}
	}}
}

func TestARelayThatIsTheOddOneOutIsNamed(t *testing.T) {
	m := playing(t, relayPlaying(glitch(8)), corrupt(rollback.Guest, 300))
	m.wantSameResult()
	m.wantRepairs(p2p.FromSelf, p2p.RelayParty, p2p.GuestParty)
}

func TestAWrongRelayCannotAlterAHealthyMatch(t *testing.T) {
	m := playing(t, relayPlaying(toy.Game{Bug: func(s *toy.State) { s.Mix++ }}))
	m.wantSameResult()
	for _, p := range m.Players {
		if count[p2p.Resync](p) != 0 || !noticed(p, p2p.NoReferee) {
			t.Errorf("player %d: %+v", p.Player()+1, events(p))
		}
	}
	wantEqual(t, m.Relay.Stats().Strays, 3)
}

func TestARelayWithOtherRulesStillIntroducesAndForwards(t *testing.T) {
	m := playing(t, relayOnly, relayPlaying(toy.Game{Version: 7}), corrupt(rollback.Guest, 300))
	m.wantSameResult()
	m.wantRepairs(p2p.FromSelf, p2p.GuestParty)
	if !noticed(m.guest, p2p.NoReferee) || m.guest.Stats().Path != p2p.Relayed {
		t.Errorf("%+v", events(m.guest))
	}
}

func TestEachRestoresItsOwnStateWhileTheRelayIsAway(t *testing.T) {
	for who, party := range []p2p.Party{p2p.HostParty, p2p.GuestParty} {
		m := playing(t, viaRelay, corrupt(rollback.Player(who), 400))
		m.runTo(100)
		m.RelayNode.Replace(nil)
		m.wantSameResult()
		m.wantRepairs(p2p.FromSelf, party)
		if !noticed(m.host, p2p.NoReferee) || !noticed(m.guest, p2p.NoReferee) || m.guest.Stats().StalledTicks > 0 {
			t.Errorf("both should be told, and neither stall: %+v", events(m.guest))
		}
	}
}

func TestARelayThatStopsInMidRulingIsDoneWithout(t *testing.T) {
	for _, unreached := range [][]int{{0}, {1}, {0, 1}} {
		m := playing(t, viaRelay, corrupt(rollback.Guest, 200))
		m.cut(func(from *netsim.Node, d datagram.Datagram) bool {
			return from == m.RelayNode && m.Relay.Stats().Resyncs > 0 &&
				slices.ContainsFunc(unreached, func(i int) bool { return d.Remote == m.Players[i].Node.Addr() })
		})
		m.wantSameResult()
		for i, p := range m.Players {
			resyncs := p2ptest.Events[p2p.Resync](p)
			if len(resyncs) != 1 || (resyncs[0].Source == p2p.FromSelf) != slices.Contains(unreached, i) {
				t.Errorf("with %v unreached, player %d: %+v", unreached, i+1, events(p))
			}
		}
	}
}

func TestARestartedRelayIsBroughtUpToDate(t *testing.T) {
	for _, away := range []time.Duration{0, time.Minute} {
		m := playing(t, viaRelay, lasting(4500), corrupt(rollback.Host, 4200))
		m.runTo(100)
		m.RelayNode.Replace(nil)
		m.Net.Run(away)
		m.must(m.StartRelay())
		m.wantSameResult()
		m.wantRepairs(p2p.FromRelay, p2p.HostParty)
		wantEqual(t, m.host.Stats().StalledTicks+m.guest.Stats().StalledTicks, 0)
		wantEqual(t, noticed(m.guest, p2p.RelayBack), away > 0)
	}
}

func TestARelayThatStopsAnsweringStallsNobody(t *testing.T) {
	m := playing(t, viaRelay, lasting(5000), corrupt(rollback.Guest, 4800))
	m.runTo(100)
	m.RelayNode.Suspend()
	m.Net.Run(55 * time.Second)
	m.RelayNode.Resume()
	m.wantSameResult()
	m.wantRepairs(p2p.FromRelay, p2p.GuestParty)
	wantEqual(t, m.host.Stats().StalledTicks+m.guest.Stats().StalledTicks, 0)
}

// evidence is a journal that keeps what it is given about desyncs.
type evidence struct{ states [][]toy.State }

func (*evidence) Begin(p2p.Started, *toy.State)                           {}
func (*evidence) Confirm(rollback.Tick, [2]toy.Input, *toy.State, uint64) {}
func (*evidence) Resync(p2p.Resync, *toy.State)                           {}
func (e *evidence) Desync(_ p2p.Desync, states []toy.State)               { e.states = append(e.states, states) }

func TestTheEvidenceHoldsTheFirstWrongTickOnBothSides(t *testing.T) {
	for _, tick := range []rollback.Tick{1, 1234} {
		var kept [2]evidence
		m := playing(t, lasting(1300), corrupt(rollback.Guest, tick), func(s *setup) { s.Players[0].Journal, s.Players[1].Journal = &kept[0], &kept[1] })
		m.wantSameResult()
		var at [2]toy.State
		for i := range kept {
			states := kept[i].states[0]
			at[i] = states[int32(tick)-states[0].Tick]
		}
		wantEqual(t, at[0].Mix^at[1].Mix, 1<<rollback.Guest)
	}
}

func TestCorruptionThatKeepsReturningEndsTheMatch(t *testing.T) {
	eachRelay(t, func(t *testing.T, relay option) {
		var kept evidence
		m := playing(t, relay, lasting(0), func(s *setup) {
			s.Players[1].Journal, s.Players[1].Tamper = &kept, func(_ rollback.Tick, state *toy.State) { state.Mix++ }
		})
		m.wantFailure(m.host, 10*time.Second, p2p.DesyncPersists)
		m.wantFailure(m.guest, time.Second, p2p.DesyncPersists)
		wantEqual(t, len(kept.states), 5)
	})
}

func TestDesyncsFarApartAreAllRepaired(t *testing.T) {
	m := playing(t, viaRelay, lasting(2000), corrupt(rollback.Guest, 200, 400, 600, 800, 1000, 1200, 1400, 1600))
	m.wantSameResult()
	wantEqual(t, count[p2p.Resync](m.host), 8)
}
