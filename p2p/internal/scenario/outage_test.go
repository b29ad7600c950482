package scenario

import (
	"crypto/ed25519"
	"fmt"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func (m *table) wantResumedWithoutFastForward() {
	m.t.Helper()
	from := [2]rollback.Tick{m.host.Tick(), m.guest.Tick()}
	m.within(2*time.Second, "play to resume", func() bool { return count[p2p.Resumed](m.host) == 1 && count[p2p.Resumed](m.guest) == 1 })
	since := m.Net.Now()
	m.Net.Run(time.Second)
	for i, p := range m.Players {
		// A second of ticks, those before the later side resumed, and the 6% of time sync.
		if played := p.Tick() - from[i]; played < 45 || played > 60+rollback.DefaultMaxRollback+8 {
			m.t.Errorf("player %d played %d ticks in %v", i+1, played, m.Net.Now().Sub(since))
		}
	}
	m.wantSameResult()
}

func TestAThirtySecondBlackoutIsSurvived(t *testing.T) {
	for name, relay := range map[string]option{"direct": viaRelay, "forwarded": relayOnly, "inside the host": func(*setup) {}} {
		t.Run(name, func(t *testing.T) {
			m := playing(t, relay)
			m.runTo(200)
			mend := m.cut(everything)
			m.Net.Run(30 * time.Second)
			for _, p := range m.Players {
				if left := p.OutageLeft(); count[p2p.Interrupted](p) != 1 || left < 14*time.Second || left > 16*time.Second {
					t.Errorf("player %d has %v left: %+v", p.Player()+1, left, events(p))
				}
			}
			mend()
			m.wantResumedWithoutFastForward()
		})
	}
}

func TestABlackoutThatOutlastsBothRoutersMappingsIsSurvived(t *testing.T) {
	m := playing(t, viaRelay, behind(netsim.PortRestricted, netsim.PortRestricted))
	m.runTo(200)
	mend := m.cut(everything)
	m.Net.Run(35 * time.Second)
	mend()
	m.wantSameResult()
	wantEqual(t, m.host.Stats().Path, p2p.Direct)
}

func TestBothSidesShowAOneWayCut(t *testing.T) {
	m := playing(t)
	m.runTo(200)
	mend := m.cut(func(from *netsim.Node, _ datagram.Datagram) bool { return from == m.host.Node })
	m.within(1500*time.Millisecond, "both countdowns", func() bool { return m.host.OutageLeft() > 0 && m.guest.OutageLeft() > 0 })
	mend()
	m.wantResumedWithoutFastForward()
}

func TestASuspendedProcessResumesWhereItStopped(t *testing.T) {
	for i := range 2 {
		m := playing(t, viaRelay)
		m.runTo(200)
		m.Players[i].Node.Suspend()
		m.Net.Run(20 * time.Second)
		m.Players[i].Node.Resume()
		m.wantResumedWithoutFastForward()
		if rtt := m.Players[i].Stats().RTT; rtt > 120*time.Millisecond {
			t.Errorf("the pause was taken for a round trip of %v", rtt)
		}
		wantEqual(t, count[p2p.Notice](m.Players[i]), 0)
	}
}

func TestAnOutageBeyondTheLimitEndsTheMatchWithAReason(t *testing.T) {
	m := playing(t)
	m.runTo(200)
	m.cut(everything)
	m.Net.Run(p2p.OutageLimit - time.Second)
	m.must(m.host.Err())
	m.wantFailure(m.host, 2*time.Second, p2p.Timeout, "45 seconds")
	m.wantFailure(m.guest, time.Second, p2p.Timeout)
	m.within(2*time.Second, "both to be done", func() bool { return m.host.Done() && m.guest.Done() })
}

func TestQuittingTellsTheOtherSideWithinASecond(t *testing.T) {
	for name, relay := range map[string]option{"direct": viaRelay, "forwarded": relayOnly, "inside the host": func(*setup) {}} {
		for i := range 2 {
			t.Run(fmt.Sprint(name, " player ", i+1), func(t *testing.T) {
				m := playing(t, relay)
				m.runTo(200)
				m.Players[i].Leave()
				m.wantFailure(m.Players[1-i], time.Second, p2p.PeerQuit)
				m.within(time.Second, "both to be done", func() bool { return m.host.Done() && m.guest.Done() })
				m.must(m.Players[i].Err())
			})
		}
	}
}

func TestBothSeeTheResultThoughTheLastDatagramsAreLost(t *testing.T) {
	restless := both(func(c *config) { c.Input = func(s *toy.State) toy.Input { return toy.Input(s.Tick % 50) } })
	for quitter := range 2 {
		for _, cutAt := range []rollback.Tick{595, 599, 600} {
			m := playing(t, restless, noDelay)
			first := m.Players[quitter]
			m.within(time.Minute, "the last ticks", func() bool { return first.Confirmed() >= cutAt })
			mend := m.cut(func(from *netsim.Node, _ datagram.Datagram) bool { return from == first.Node })
			// This player leaves the moment it has a result, as a script would.
			if !m.Net.RunUntil(10*time.Second, func() bool { return finished(first) }) {
				mend()
				m.within(5*time.Second, "a result", func() bool { return finished(first) })
			}
			first.Leave()
			m.wantSameResult()
		}
	}
}

func TestAnOutageAtTheEndCannotHideADesync(t *testing.T) {
	for _, relay := range []option{func(*setup) {}, viaRelay, relayPlaying(toy.Game{Version: 7})} {
		for wrong := range rollback.Player(2) {
			for cutAt := rollback.Tick(92); cutAt <= 100; cutAt += 2 {
				m := playing(t, relay, lasting(100), corrupt(wrong, 100), both(func(c *config) { c.Delay = rollback.FixedDelay(5) }))
				m.runTo(cutAt)
				mend := m.cut(everything)
				m.Net.Run(3 * time.Second)
				mend()
				m.wantSameResult()
			}
		}
	}
}

func TestFaultsAroundALastDesyncAndARematch(t *testing.T) {
	restart := func(who rollback.Player) func(*table) { return func(m *table) { m.must(m.Start(who)) } }
	for name, fault := range map[string]func(*table){
		"the host crashes":   restart(rollback.Host),
		"the guest crashes":  restart(rollback.Guest),
		"the relay restarts": func(m *table) { m.must(m.StartRelay()) },
	} {
		t.Run(name, func(t *testing.T) {
			for step := range 12 {
				m := playing(t, []option{viaRelay, relayOnly}[step%2], lasting(120), corrupt(rollback.Player(step/2%2), 115))
				m.runTo(105)
				askForRematches := func() bool {
					for _, p := range m.Players {
						if last[p2p.Started](p).Match == 1 {
							_ = p.Rematch(nil) // refused until the match has finished
						}
					}
					return last[p2p.Started](m.host).Match+last[p2p.Started](m.guest).Match == 4
				}
				m.Net.RunUntil(time.Duration(step)*120*time.Millisecond, askForRematches)
				fault(m)
				m.within(25*time.Second, "the rematch", askForRematches)
				m.wantSameResult()
			}
		})
	}
}

func TestAHiccupAfterEnteringTheRoomDoesNotSpoilTheJoin(t *testing.T) {
	for cutAt := 500 * time.Millisecond; cutAt < 900*time.Millisecond; cutAt += 25 * time.Millisecond {
		m := newTable(t, viaRelay, lasting(10))
		m.must(m.Start(rollback.Host))
		m.Net.Run(2 * time.Second)
		m.must(m.Start(rollback.Guest))
		m.Net.Run(cutAt)
		mend := m.cut(everything)
		m.Net.Run(4 * time.Second)
		mend()
		m.wantSameResult()
	}
}

func TestACrashedPlayerRejoinsFromAStateThatItHadComputed(t *testing.T) {
	for name, c := range map[string]struct {
		who    rollback.Player
		relay  option
		source p2p.Source // of a later repair
	}{
		"guest, on a LAN":            {rollback.Guest, func(*setup) {}, p2p.FromSelf},
		"host, on a LAN":             {rollback.Host, func(*setup) {}, p2p.FromSelf},
		"guest":                      {rollback.Guest, viaRelay, p2p.FromRelay},
		"guest, forwarded":           {rollback.Guest, relayOnly, p2p.FromRelay},
		"host":                       {rollback.Host, viaRelay, p2p.FromRelay},
		"host, relay lacks the game": {rollback.Host, relayPlaying(toy.Game{Version: 7}), p2p.FromSelf},
	} {
		for _, away := range []time.Duration{0, 20 * time.Second} {
			t.Run(fmt.Sprint(name, " after ", away), func(t *testing.T) {
				m := playing(t, c.relay, corrupt(c.who, 500))
				m.runTo(200)
				m.Kill(c.who)
				m.Net.Run(away)
				m.must(m.Start(c.who))
				m.wantSameResult()
				if again := last[p2p.Started](m.Players[c.who]); again.Tick < 190 || again.Source != p2p.FromSelf {
					t.Errorf("rejoined as %+v", again)
				}
				m.wantRepairs(c.source, p2p.Party(c.who+1))
			})
		}
	}
}

func TestRejoiningInTheMiddleOfARepair(t *testing.T) {
	for wrong := range rollback.Player(2) {
		m := playing(t, viaRelay, corrupt(wrong, 200))
		m.within(time.Minute, "the desync", func() bool { return count[p2p.Desync](m.host) > 0 })
		m.must(m.Start(rollback.Guest))
		m.wantSameResult()
	}
}

func TestAFailedRejoinLeavesTheMatchOpenForTheNext(t *testing.T) {
	m := playing(t, viaRelay)
	m.runTo(200)
	m.must(m.Start(rollback.Guest))
	m.within(5*time.Second, "the host's answer to the first try", func() bool { return count[p2p.Met](m.host) == 2 })
	wantEqual(t, count[p2p.Started](m.guest), 1)
	m.guest.Leave()
	m.Net.Run(5 * time.Second)
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
}

func TestNobodyElseCanTakeAnEmptySeat(t *testing.T) {
	m := playing(t, viaRelay)
	m.runTo(200)
	m.Kill(rollback.Guest)
	m.must(m.StartRelay()) // even a relay that has forgotten the room learns the roster again
	m.Net.Run(5 * time.Second)
	thief := m.stranger(toy.Game{}, m.Route())
	m.within(5*time.Second, "the refusal", thief.Done)
	wantReason(t, thief.Err(), p2p.RoomFull)
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
}

func TestASecondProgramWithTheKeyCannotUnseatALiveOne(t *testing.T) {
	var key ed25519.PrivateKey
	m := playing(t, viaRelay, func(s *setup) { s.Route = func(_ rollback.Player, r *route.Route) { key = r.SeatKey } })
	r := m.Route()
	r.SeatKey = key
	twin := m.stranger(toy.Game{}, r)
	m.wantSameResult()
	wantReason(t, twin.Err(), p2p.RoomFull)
}
