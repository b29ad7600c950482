package rollback

import (
	"errors"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func (h *history[S]) allocated() int { return int(h.next-h.oldest) + len(h.spare) }

func TestACopierKeepsOnlyTheStatesThatItNeeds(t *testing.T) {
	for _, c := range []struct {
		profile netsim.Profile
		most    int
	}{{netsim.Clean(), 8}, {netsim.WiFi(), 22}, {netsim.Awful(), DefaultMaxRollback + hashJourney}} {
		m := newLargePair(t, TickRate, c.profile, nil)
		m.runTo(2)
		m.net.RunUntil(time.Minute, func() bool {
			for tick := max(m.host.Confirmed()-1, 0); tick <= m.host.Tick(); tick++ {
				if state := m.host.StateAt(tick); state == nil || Tick(state.Tick) != tick {
					t.Fatalf("%s: at tick %d the state of %d is %v", c.profile.Name, m.host.Tick(), tick, state)
				}
			}
			return false
		})
		base, _, agreed := m.host.Base()
		if kept := m.host.states.allocated(); kept > c.most || !agreed || m.host.Tick()-base > 60 {
			t.Errorf("%s: %d states kept; the base is at %d of %d, agreed %v", c.profile.Name, kept, base, m.host.Tick(), agreed)
		}
		m.wantSameAsOffline()
	}
}

func TestAFlatStateIsKeptFor256Ticks(t *testing.T) {
	m := newPair(t, netsim.WiFi(), nil)
	m.runTo(1000)
	if now := m.host.Tick(); Tick(m.host.StateAt(now-255).Tick) != now-255 || m.host.StateAt(now-256) != nil {
		t.Error("the history has another length")
	}
}

func TestACopierIsRepairedLongAfterItsStatesWereReused(t *testing.T) {
	for _, rate := range []int{20, 144} {
		m := newLargePair(t, rate, netsim.WiFi(), nil)
		m.guest.cfg.Tamper = func(tick Tick, s *toy.Estate) {
			if tick == 1000 {
				s.Land[5]++
			}
		}
		m.until(func() bool { return m.host.Recovery().Overdue() })
		m.net.Run(time.Second)
		mismatch, _ := m.guest.Mismatch()
		if waited := m.host.Confirmed() - mismatch.Tick; int(waited) < 10*rate-10 || int(waited) > 11*rate {
			t.Errorf("%d a second: stalled %d ticks after the mismatch", rate, waited)
		}
		good := m.host.Recovery().Simulate(mismatch.Tick + 20)
		if m.guest.Recovery().Simulate(good.Tick).Digest() != good.Digest() || errors.Join(m.host.Recovery().Restore(good), m.guest.Recovery().Restore(good)) != nil {
			t.Fatal("the good snapshot was refused")
		}
		if h := m.host.Recovery().Handover(Snapshot{}); len(h.Inputs[Host]) > MaxHandoverInputs {
			t.Errorf("a handover would hold %d inputs", len(h.Inputs[Host]))
		}
		m.guest.stats.Desyncs, m.host.stats.Desyncs = 0, 0
		m.net.Run(5 * time.Second)
		m.wantSameAsOffline()
	}
}

func TestACopierInSteadyPlayDoesNotAllocate(t *testing.T) {
	m := newLargePair(t, TickRate, netsim.Far(), func(c *largeConfig) { c.OnConfirm = nil })
	m.net.Run(time.Minute)
	if allocs := testing.AllocsPerRun(10, func() { m.net.Run(time.Second) }); allocs != 0 {
		t.Errorf("%v allocations a second", allocs)
	}
}
