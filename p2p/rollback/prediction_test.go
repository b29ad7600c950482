package rollback

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func TestAGamesOwnPredictionSparesTheRollbackOfEachRelease(t *testing.T) {
	m := newLargePair(t, TickRate, oneWay(9*TickPeriod/2), func(c *largeConfig) {
		c.Delay, c.Input = FixedDelay(0), func(s *toy.Estate) toy.Input {
			if s.Tick%20 == 10 {
				return toy.Struck
			}
			return 0
		}
	})
	m.runTo(200)
	if stats := m.host.Stats(); stats.Rollbacks != 10 {
		t.Errorf("10 strikes cost %d rollbacks", stats.Rollbacks)
	}
	m.wantSameAsOffline()
}

// counting predicts each input from the guess before it.
type counting struct{ toy.Game }

func (counting) PredictInput(last toy.Input) toy.Input { return last + 1 }

func TestPredictionsFollowFromEachOther(t *testing.T) {
	m := newPair(t, oneWay(5*TickPeriod), func(host, guest *toyConfig) {
		host.Game, guest.Delay = counting{}, FixedDelay(0)
		guest.Input = func(s *toy.State) toy.Input { return toy.Input(s.Tick + 1) }
	})
	m.runTo(600)
	if stats := m.host.Stats(); stats.Rollbacks != 0 || stats.ConfirmedAge < 2 {
		t.Errorf("%+v", stats)
	}
	m.wantSameAsOffline()
}

func TestLockstepNeverShowsAGuess(t *testing.T) {
	for name, c := range map[string]struct {
		guestLimit int
		delay      Delay
		leastTicks Tick // in 20 s
	}{
		"both":              {Lockstep, Delay{}, 1188},
		"against rollback":  {0, Delay{}, 1188},
		"both with no wait": {Lockstep, FixedDelay(0), 250},
	} {
		asked := Tick(0)
		m := newPair(t, netsim.WiFi(), func(host, guest *toyConfig) {
			host.MaxRollback, guest.MaxRollback = Lockstep, c.guestLimit
			host.Delay, guest.Delay = c.delay, c.delay
			host.Input = func(*toy.State) toy.Input { asked++; return toy.Input(asked / 7) }
		})
		m.runTo(60)
		m.net.RunUntil(20*time.Second, func() bool { return m.host.Tick() != m.host.Confirmed() })
		stats, played := m.host.Stats(), m.host.Tick()-60
		if stats.Rollbacks != 0 || stats.ConfirmedAge != 0 || played < c.leastTicks || asked != m.host.Tick()+Tick(stats.InputDelay) {
			t.Errorf("%s: played %d ticks and was asked %d times: %+v", name, played, asked, stats)
		}
		m.wantSameAsOffline()
	}
}
