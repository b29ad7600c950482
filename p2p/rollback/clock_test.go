package rollback

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// frameJitter is the most by which a frame is early or late.
const frameJitter = 2 * time.Millisecond

// frames is an engine's loop.
type frames struct {
	period      time.Duration
	random      *rand.Rand
	ideal, next time.Time
	played      map[Tick]int // how many frames played so many ticks
}

// count notes a frame, and returns when the next is.
func (f *frames) count(now time.Time, ticks Tick) time.Time {
	f.played[ticks]++
	if now.Sub(f.ideal) > time.Second {
		f.ideal = now
	}
	f.ideal = f.ideal.Add(f.period)
	f.next = f.ideal.Add(time.Duration(f.random.Int64N(int64(2*frameJitter))) - frameJitter)
	return f.next
}

func (f *frames) shareWith(ticks Tick) float64 {
	all := 0
	for _, n := range f.played {
		all += n
	}
	return share(f.played[ticks], all)
}

// drive hands s to an engine whose first frame comes after phase, a share of a frame.
func (m *pair[S]) drive(s *side[S], perSecond int, phase float64) {
	period := time.Second / time.Duration(perSecond)
	first := m.net.Now().Add(time.Duration(phase * float64(period)))
	s.frames = &frames{period: period, random: rand.New(rand.NewPCG(uint64(s.cfg.Player), 7)), ideal: first, next: first, played: map[Tick]int{}}
}

func TestUpdatePlaysOneTickAFrameWhateverThePhase(t *testing.T) {
	for _, rate := range []int{20, 60, 144} {
		worst := 1.0
		for phase := 0.0; phase < 1; phase += 0.125 {
			m := newLargePair(t, rate, netsim.WiFi(), nil)
			m.drive(m.host, rate, 0)
			m.drive(m.guest, rate, phase)
			m.until(func() bool { return m.host.Tick() > 0 && m.guest.Tick() > 0 })
			clear(m.host.frames.played)
			clear(m.guest.frames.played)
			m.net.Run(30 * time.Second)
			worst = min(worst, m.host.frames.shareWith(1), m.guest.frames.shareWith(1))
			m.wantSameAsOffline()
		}
		if t.Logf("%d a second: at worst %.2f%% of frames play one tick", rate, 100*worst); worst < 0.99 {
			t.Fail()
		}
	}
}

func TestUpdateKeepsTheGamesSpeedAtAnyFrameRate(t *testing.T) {
	for _, perSecond := range []int{10, 30, 50, 75, 144, 240} {
		m := newPair(t, netsim.WiFi(), func(host, guest *toyConfig) { host.MaxRollback, guest.MaxRollback = 30, 30 })
		m.drive(m.guest, perSecond, 0.3)
		m.runTo(300)
		clear(m.guest.frames.played)
		m.net.Run(30 * time.Second)
		if played := float64(m.host.Tick()-300) / 30; math.Abs(played-TickRate) > 0.3 {
			t.Errorf("at %d frames a second the game plays %.1f ticks a second", perSecond, played)
		}
		fewest := Tick(TickRate / perSecond)
		if even := m.guest.frames.shareWith(fewest) + m.guest.frames.shareWith(fewest+1); even < 0.99 {
			t.Errorf("at %d frames a second the ticks come unevenly: %v", perSecond, m.guest.frames.played)
		}
		m.wantSameAsOffline()
	}
}

func TestUpdateAgainstAdvanceIsFair(t *testing.T) {
	for phase := 0.0; phase < 1; phase += 0.25 {
		m := newPair(t, netsim.WiFi(), restless)
		m.drive(m.guest, TickRate, phase)
		m.runTo(300)
		// Frames cannot be moved, so the two can be brought no closer than whole ticks allow.
		if means := m.meanRollbacks(20 * time.Second); math.Abs(means[0]-means[1]) > 1.5 {
			t.Errorf("at phase %v the mean rollbacks are %.2f", phase, means)
		}
	}
}

func TestPlayResumesAfterTheEngineStopsCalling(t *testing.T) {
	m := newPair(t, netsim.WiFi(), nil)
	m.drive(m.guest, TickRate, 0)
	m.runTo(100)
	m.guest.frames.next = m.net.Now().Add(20 * time.Second)
	m.net.Run(20 * time.Second)
	stoppedAt := m.guest.Tick()
	m.net.Run(2 * time.Second)
	// It also makes up the ticks that the host had predicted, about four to a frame.
	if played := m.guest.Tick() - stoppedAt - DefaultMaxRollback; played < 110 || played > 130 || m.guest.frames.played[4]+m.guest.frames.played[5] < 2 {
		t.Errorf("%d ticks in the two seconds after; frames played %v", played, m.guest.frames.played)
	}
	m.wantSameAsOffline()
}

func TestEveryRateKeepsItsSpeedAndSharesTheRollback(t *testing.T) {
	for _, rate := range []int{20, 30, 50, 120, 144} {
		m := newLargePair(t, rate, netsim.Drift(), func(c *largeConfig) {
			c.Delay, c.Input = FixedDelay(0), func(s *toy.Estate) toy.Input { return toy.Input(s.Tick % 31) }
		})
		m.runTo(1)
		m.net.Run(5 * time.Second)
		from := m.host.Tick()
		means := m.meanRollbacks(20 * time.Second)
		// The guest's clock is 1% fast, and the two meet half way.
		speed := float64(m.host.Tick()-from) / 20 / float64(rate)
		gap := time.Duration(math.Abs(means[0]-means[1]) * float64(time.Second) / float64(rate))
		stats := m.host.Stats()
		if math.Abs(speed-1.005) > 0.004 || gap > 4*time.Millisecond || stats.StalledTicks > 0 {
			t.Errorf("%d a second: speed %.4f, rollbacks %v apart, %d stalls", rate, speed, gap, stats.StalledTicks)
		}
		if (stats.RTT-100*time.Millisecond).Abs() > 8*time.Millisecond || math.Abs(stats.Loss-0.05) > 0.02 {
			t.Errorf("%d a second: %+v", rate, stats)
		}
		m.wantSameAsOffline()
	}
}

func TestUpdateSharesTheRollbackAfterGapsAndBetweenClocksThatDiffer(t *testing.T) {
	for name, disturb := range map[string]func(*pair[toy.State]){
		"gaps":  func(m *pair[toy.State]) { m.guest.node.SetLine(netsim.OneWayGaps()) },
		"drift": func(*pair[toy.State]) {},
	} {
		var resimulated [2]float64
		for phase := 0.0; phase < 1; phase += 0.25 {
			m := newPair(t, netsim.Profile{RTT: 100 * time.Millisecond, Jitter: 2 * time.Millisecond, Drift: map[string]float64{"drift": 0.01}[name]}, restless)
			m.drive(m.host, TickRate, 0)
			m.drive(m.guest, TickRate, phase)
			disturb(m)
			m.net.Run(40 * time.Second)
			resimulated[0] += float64(m.host.Stats().Resimulated)
			resimulated[1] += float64(m.guest.Stats().Resimulated)
		}
		if ratio := resimulated[0] / resimulated[1]; max(ratio, 1/ratio) > 1.25 {
			t.Errorf("%s: the players re-simulated %v ticks", name, resimulated)
		}
	}
}

func TestAnInputThatIsUnderATickTooLateCostsNoTick(t *testing.T) {
	for lost, wantStalls := range map[time.Duration]int{7: 0, 8: 2} {
		// Each input comes with six and a half ticks in hand.
		m := newPair(t, oneWay(7*TickPeriod/2), func(host, guest *toyConfig) { host.MaxRollback, guest.MaxRollback = 8, 8 })
		m.runTo(600)
		m.net.Run(TickPeriod / 4)
		m.freezeFor(lost*TickPeriod, freezes["the guest is not heard"])
		m.runTo(700)
		if got := m.host.Stats().StalledTicks; got != wantStalls {
			t.Errorf("with %d payloads lost, %d ticks stalled", lost, got)
		}
	}
}
