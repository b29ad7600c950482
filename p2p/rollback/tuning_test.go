package rollback

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// restless makes every input a misprediction, so that a second gives a sound mean.
func restless(host, guest *toyConfig) {
	host.Input = func(s *toy.State) toy.Input { return toy.Input(s.Tick % 100) }
	guest.Input = host.Input
}

func (m *pair[S]) wantFairFromFiveSecondsOn() {
	m.t.Helper()
	m.net.Run(5 * time.Second)
	for _, window := range []time.Duration{3 * time.Second, 20 * time.Second, time.Minute} {
		if means := m.meanRollbacks(window); math.Abs(means[0]-means[1]) > 0.2 || means[0] < 1 {
			m.t.Errorf("over the next %v the mean rollbacks are %.2f", window, means)
		}
	}
}

func TestAPeerWhoStartsLateIsCaughtUpWith(t *testing.T) {
	m := newPair(t, netsim.WiFi(), restless)
	m.until(func() bool { return m.guest.Started() })
	m.guest.lag = 6 * TickPeriod
	m.wantFairFromFiveSecondsOn()
}

func TestASlowClockIsMadeUpFor(t *testing.T) {
	for _, drift := range []float64{-0.001, -0.01, -0.05, 0.05} {
		t.Run(fmt.Sprint(drift), func(t *testing.T) {
			profile := netsim.WiFi()
			profile.Drift = drift
			m := newPair(t, profile, restless)
			m.runTo(1)
			m.wantFairFromFiveSecondsOn()
			if stalls := m.host.Stats().StalledTicks + m.guest.Stats().StalledTicks; stalls > 0 {
				t.Errorf("%d stalls", stalls)
			}
		})
	}
}

func TestUnequalDelaysStillFeelTheSameRollback(t *testing.T) {
	m := newPair(t, netsim.WiFi(), func(host, guest *toyConfig) {
		restless(host, guest)
		host.Delay, guest.Delay = FixedDelay(0), FixedDelay(4)
	})
	m.runTo(1)
	m.wantFairFromFiveSecondsOn()
}

func TestTimeSyncNeitherPausesNorChangesTheMatchsSpeed(t *testing.T) {
	m := newPair(t, netsim.Far(), nil)
	m.runTo(60)
	tick, at := m.host.Tick(), m.net.Now()
	m.net.RunUntil(10*time.Minute, func() bool {
		if m.host.Tick() != tick {
			if gap := m.net.Now().Sub(at); (gap - TickPeriod).Abs() > TickPeriod/25 {
				t.Fatalf("tick %d took %v", tick, gap)
			}
			tick, at = m.host.Tick(), m.net.Now()
		}
		return false
	})
	if off := tick - 60 - 600*TickRate; off < -36 || off > 36 {
		t.Errorf("ten minutes were %d ticks off", off)
	}
}

func TestBothStartWithinATick(t *testing.T) {
	for _, profile := range []netsim.Profile{netsim.Clean(), netsim.WiFi(), oneWay(200 * time.Millisecond)} {
		m := newPair(t, profile, nil)
		var began [2]time.Time
		m.until(func() bool {
			for i, s := range []*side[toy.State]{m.host, m.guest} {
				if began[i].IsZero() {
					began[i], _ = s.TickTimes()
				}
			}
			return m.host.Tick() > 0 && m.guest.Tick() > 0
		})
		if gap := began[0].Sub(began[1]).Abs(); gap > TickPeriod {
			t.Errorf("%+v: %v apart", profile, gap)
		}
	}
}

// delays returns the host's input delay over d, once for each change.
func (m *pair[S]) delays(d time.Duration) (seen []int) {
	m.net.RunUntil(d, func() bool {
		seen = slices.Compact(append(seen, int(m.host.local.next-m.host.tick)))
		return false
	})
	return seen
}

func automatic(host, guest *toyConfig) { host.Delay, guest.Delay = Delay{}, Delay{} }

func TestAutomaticDelayFollowsTheNetwork(t *testing.T) {
	m := newPair(t, netsim.Clean(), automatic)
	for _, c := range []struct {
		profile netsim.Profile
		want    int
	}{{netsim.Clean(), 0}, {netsim.Awful(), 5}, {netsim.WiFi(), 2}, {netsim.Far(), 4}, {netsim.Clean(), 0}} {
		m.net.Profile = c.profile
		m.net.Run(10 * time.Second)
		if got := m.delays(time.Minute); !slices.Equal(got, []int{c.want}) {
			t.Errorf("%s: the delay went %v, want %d", c.profile.Name, got, c.want)
		}
	}
	m.wantSameAsOffline()
}

func TestAutomaticDelayIsNoneUpToThirtyMilliseconds(t *testing.T) {
	for rtt, want := range map[time.Duration]int{5 * time.Millisecond: 0, 30 * time.Millisecond: 0, 45 * time.Millisecond: 1} {
		m := newPair(t, netsim.Profile{RTT: rtt, Jitter: time.Millisecond}, automatic)
		m.runTo(1)
		if got := m.delays(20 * time.Second); !slices.Equal(got, []int{want}) {
			t.Errorf("at %v the delay went %v, want %d", rtt, got, want)
		}
	}
}

func TestAutomaticDelayDoesNotFlapOnABoundary(t *testing.T) {
	for rtt := 60 * time.Millisecond; rtt < 260*time.Millisecond; rtt += 10 * time.Millisecond {
		m := newPair(t, netsim.Profile{RTT: rtt, Jitter: 25 * time.Millisecond, Loss: 0.05}, automatic)
		m.runTo(1)
		if got := m.delays(time.Minute); len(got) > 2 {
			t.Errorf("at %v the delay went %v", rtt, got)
		}
	}
}

func TestADelayIsReadAsItIsWritten(t *testing.T) {
	for text, ok := range map[string]bool{"auto": true, "0": true, "15": true, "16": false, "-1": false, "": false, "2.5": false} {
		var d Delay
		if err := d.UnmarshalText([]byte(text)); (err == nil) != ok || ok && d.String() != text {
			t.Errorf("%q: %v, %v", text, d, err)
		}
	}
}

func TestStatsMeasureTheNetwork(t *testing.T) {
	for _, profile := range append(netsim.Profiles(), netsim.Profile{Name: "reordering", RTT: 300 * time.Millisecond, Jitter: 100 * time.Millisecond, Duplicate: 0.3}) {
		m := newPair(t, profile, nil)
		m.net.Run(2 * time.Minute)
		s := m.host.Stats()
		if (s.RTT-profile.RTT).Abs() > profile.Jitter/2+time.Millisecond || s.Jitter > profile.Jitter+time.Millisecond/4 || s.Jitter < profile.Jitter/4 ||
			math.Abs(s.Loss-profile.Loss) > profile.Loss/5 || math.Abs(s.RecentLoss-profile.Loss) > profile.Loss/2 {
			t.Errorf("%s: %+v", profile.Name, s)
		}
	}
}

func TestRollbackCostComesFromTheStopwatch(t *testing.T) {
	var clock time.Duration
	m := newPair(t, oneWay(9*TickPeriod/2), func(host, guest *toyConfig) {
		restless(host, guest)
		host.Game = toy.Game{Bug: func(*toy.State) { clock += time.Microsecond }}
		host.Stopwatch = func() time.Duration { return clock }
	})
	m.runTo(600)
	if s := m.host.Stats(); s.RollbackCost != 3*time.Microsecond || s.RollbackCostP99 != 3*time.Microsecond {
		t.Errorf("%+v", s)
	}
}

func TestPayloadsThatWaitOutAPauseOfThisProcessAreNotLost(t *testing.T) {
	m := newPair(t, oneWay(time.Millisecond), nil)
	for range 20 {
		m.net.Run(400 * time.Millisecond)
		m.host.node.Suspend()
		m.net.Run(300 * time.Millisecond)
		m.host.node.Resume()
	}
	if s := m.host.Stats(); s.Loss != 0 || s.RTT > 5*time.Millisecond || m.guest.Stats().RTT > 5*time.Millisecond {
		t.Errorf("the loss is %.2f, and the round trips are %v and %v", s.Loss, s.RTT, m.guest.Stats().RTT)
	}
}
