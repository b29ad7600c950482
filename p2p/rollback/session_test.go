package rollback

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func TestLateInputRollsBackToTheTickItChanged(t *testing.T) {
	// Pressed at tick 10, for tick 12. It arrives at 14.5, when 12, 13 and 14 have been played.
	m := newPair(t, oneWay(9*TickPeriod/2), func(host, guest *toyConfig) { host.Input, guest.Input = idle, pressAt(10) })
	m.runTo(40)
	if host, guest := m.host.Stats(), m.guest.Stats(); host.Rollbacks != 1 || host.Resimulated != 3 || guest.Rollbacks != 0 {
		t.Errorf("host %+v\nguest %+v", host, guest)
	}
	if first := slices.Index(m.host.confirmed, [2]toy.Input{0, 1}); first != 12 {
		t.Errorf("the press took effect at tick %d", first)
	}
	m.wantSameAsOffline()
}

func TestADelayThatCoversTheJourneyNeedsNoRollback(t *testing.T) {
	m := newPair(t, oneWay(TickPeriod), nil)
	m.runTo(600)
	if rollbacks := m.host.Stats().Rollbacks + m.guest.Stats().Rollbacks; rollbacks != 0 {
		t.Errorf("%d rollbacks", rollbacks)
	}
}

func TestAHeldInputCostsOneRollbackHoweverLongItIsHeld(t *testing.T) {
	m := newPair(t, oneWay(9*TickPeriod/2), func(host, guest *toyConfig) { host.Input, guest.Input = idle, pressAt(10) })
	m.runTo(100)
	if rollbacks := m.host.Stats().Rollbacks; rollbacks != 1 {
		t.Errorf("one press cost %d rollbacks", rollbacks)
	}
}

func TestSeveralWrongGuessesCostOneRollbackFromTheFirst(t *testing.T) {
	m := newPair(t, oneWay(TickPeriod), resting)
	m.runTo(20)
	m.mute(m.guest)
	m.runTo(30)
	first := m.host.remote.next
	if err := m.host.Session.Receive(m.net.Now(), forge(first, 1, 2, 3)); err != nil {
		t.Fatal(err)
	}
	m.runTo(31)
	if stats := m.host.Stats(); stats.Rollbacks != 1 || stats.Resimulated != int(30-first) {
		t.Errorf("%d ticks were simulated again in %d rollbacks, want %d in one", stats.Resimulated, stats.Rollbacks, 30-first)
	}
	m.wantSameAsOffline()
}

func TestALostPayloadIsMadeUpForByTheNext(t *testing.T) {
	m := newPair(t, oneWay(4*TickPeriod), restless)
	m.runTo(20)
	usual := m.host.Stats().ConfirmedAge
	m.mute(m.guest)
	m.runTo(23)
	m.net.Filter = nil
	// The next payload has arrived by now. One that had to be asked for would take 8 ticks more.
	m.runTo(29)
	if age := m.host.Stats().ConfirmedAge; age > usual+1 {
		t.Errorf("%d ticks are still unconfirmed, and %d usually are", age, usual)
	}
	m.wantSameAsOffline()
}

func TestADesyncThatHealsByItselfIsStillSeen(t *testing.T) {
	// Only every fourth tick has its hash sent, so three of these fall between two hashes.
	for wrong := Tick(100); wrong < 104; wrong++ {
		m := newPair(t, oneWay(TickPeriod), func(_, guest *toyConfig) {
			guest.Tamper = func(tick Tick, s *toy.State) {
				if tick == wrong {
					s.Transient = 1
				}
			}
		})
		m.runTo(120)
		if _, seen := m.host.Mismatch(); !seen {
			t.Errorf("a wrong state at tick %d went unnoticed", wrong)
		}
	}
}

func TestARepairLeavesTheFaultBehind(t *testing.T) {
	m := newPair(t, netsim.WiFi(), func(_, guest *toyConfig) {
		guest.Tamper = func(tick Tick, s *toy.State) {
			if tick == 100 {
				s.Mix++
			}
		}
	})
	m.runTo(130)
	for _, s := range []*side[toy.State]{m.host, m.guest} {
		if err := s.Recovery().Restore(s.Recovery().Simulate(120)); err != nil {
			t.Fatal(err)
		}
	}
	m.runTo(200)
	if *m.guest.StateAt(m.guest.Confirmed()) != m.guest.offline() || m.guest.Stats().Desyncs != 1 {
		t.Errorf("the guest is still wrong, after %d desyncs", m.guest.Stats().Desyncs)
	}
}

// forge returns a payload from the guest with these inputs.
func forge(first Tick, inputs ...toy.Input) []byte {
	c := wire.Writer(nil)
	(&packet[toy.Input]{first: uint16(first), ack: int16(-first), inputs: inputs}).fields(&c)
	return c.Data()
}

func TestARollbackStillRunsOnAStalledTick(t *testing.T) {
	m := newPair(t, oneWay(TickPeriod), func(host, guest *toyConfig) { host.Input, guest.Input = idle, idle })
	m.runTo(20)
	m.mute(m.guest)
	m.until(func() bool { return m.host.Stats().StalledTicks > 0 })
	m.host.cfg.MaxRollback = 1 // so that one more input does not end the stall
	stalledAt, next := m.host.Tick(), m.host.remote.next
	if err := m.host.Session.Receive(m.net.Now(), forge(next, 7)); err != nil {
		t.Fatal(err)
	}
	m.net.Run(2 * TickPeriod)

	want := m.host.offline()
	for range stalledAt - m.host.Confirmed() {
		toy.Game{}.Step(&want, [2]toy.Input{0, 7})
	}
	if m.host.Tick() != stalledAt || m.host.Confirmed() != next+1 || *m.host.State() != want {
		t.Errorf("at tick %d, confirmed %d, the state is %+v; want %+v", m.host.Tick(), m.host.Confirmed(), *m.host.State(), want)
	}
}

func TestPredictionStopsAtItsLimitAndTakesNoInputThere(t *testing.T) {
	asked := 0
	m := newPair(t, oneWay(TickPeriod), func(host, _ *toyConfig) {
		host.MaxRollback, host.Input = 5, func(*toy.State) toy.Input { asked++; return 0 }
	})
	m.runTo(20)
	m.mute(m.guest)
	m.net.Run(time.Second)
	if age := m.host.Stats().ConfirmedAge; age != 5 || asked != int(m.host.Tick())+m.host.Stats().InputDelay {
		t.Errorf("%d ticks predicted; asked %d times in %d ticks", age, asked, m.host.Tick())
	}
}

func TestAtMostOnePayloadATick(t *testing.T) {
	m := newPair(t, netsim.WiFi(), restless)
	m.runTo(60)
	sent := 0
	m.net.Filter = func(from *netsim.Node, _ datagram.Datagram) bool {
		if from == m.host.node {
			sent++
		}
		return true
	}
	if m.runTo(660); sent != 600 {
		t.Errorf("%d payloads in 600 ticks", sent)
	}
}

func TestTickNumbersWrapOnTheWire(t *testing.T) {
	m := newPair(t, netsim.Far(), nil)
	m.net.Run(19 * time.Minute)
	if base, _, agreed := m.host.Base(); base < 1<<16 || !agreed {
		t.Errorf("agreed up to tick %d", base)
	}
	m.wantSameAsOffline()
}

func TestTwoInputsForOneTickAreAnError(t *testing.T) {
	m := newPair(t, oneWay(TickPeriod), func(_, guest *toyConfig) { guest.Input = idle })
	m.runTo(20)
	if err := m.host.Session.Receive(m.net.Now(), forge(10, 0, 0)); err != nil {
		t.Errorf("a repeat: %v", err)
	}
	if err := m.host.Session.Receive(m.net.Now(), forge(10, 0, 1)); !errors.Is(err, ErrInputsDiffer) {
		t.Errorf("a change: %v", err)
	}
}

func TestAMismatchOverDifferentInputsIsNoDesync(t *testing.T) {
	m := newPair(t, oneWay(4*TickPeriod), func(host, guest *toyConfig) { host.Input, guest.Input = idle, idle })
	m.runTo(100)
	// The guest changes its own copy of an input that the host already has.
	tick := m.guest.Confirmed() - 1
	*m.guest.local.ring.At(tick) = 5
	m.guest.noteMismatch(tick + 1)
	m.mute(m.guest)
	m.until(func() bool { return m.host.Confirmed() > tick })
	mismatch, _ := m.guest.Mismatch()
	if err := m.host.Recovery().HearMismatch(mismatch); !errors.Is(err, ErrInputsDiffer) {
		t.Error(err)
	}
}

func TestPayloadsThatMakeNoSenseChangeNothing(t *testing.T) {
	m := newPair(t, oneWay(TickPeriod), func(host, guest *toyConfig) { host.Delay, guest.Delay = FixedDelay(5), FixedDelay(5) })
	m.runTo(20)
	next := m.host.remote.next
	otherMatch := forge(next, 1)
	otherMatch[0] |= 1
	for name, payload := range map[string][]byte{
		"empty":           nil,
		"cut":             forge(next, 1)[:6],
		"another match":   otherMatch,
		"too far ahead":   forge(next, make([]toy.Input, maxUnacked)...),
		"before tick 0":   forge(-5, 1),
		"too many":        forge(0, make([]toy.Input, maxUnacked+1)...),
		"acks the unsent": {0, 0, 0, 0, 0xFE, 0x01},
	} {
		if err := m.host.Session.Receive(m.net.Now(), payload); !errors.Is(err, ErrIgnored) || m.host.remote.next != next {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := m.host.Session.Receive(m.net.Now(), forge(next+1, 1)); err != nil || m.host.remote.next != next {
		t.Errorf("inputs were taken from beyond a gap, or refused: %v", err)
	}
}

func TestASnapshotIsTakenOnlyForAMismatchAndOnlyInRange(t *testing.T) {
	m := newPair(t, netsim.WiFi(), func(_, guest *toyConfig) {
		guest.Tamper = func(tick Tick, s *toy.State) {
			if tick == 100 {
				s.Mix++
			}
		}
	})
	m.runTo(50)
	early := m.host.Recovery().Simulate(50)
	if m.guest.Recovery().Restore(early) == nil {
		t.Error("a healthy match took a snapshot")
	}
	m.runTo(130)
	good := m.host.Recovery().Simulate(120)
	future, garbled := good, good
	future.Tick, garbled.State = 1000, []byte{1}
	for name, bad := range map[string]Snapshot{"before the mismatch": early, "from the future": future, "garbled": garbled} {
		if m.guest.Recovery().Restore(bad) == nil || m.guest.hashes.epoch != 0 {
			t.Errorf("took a snapshot %s", name)
		}
	}
	if m.guest.Recovery().Simulate(good.Tick).Digest() != good.Digest() || garbled.Digest() == good.Digest() || errors.Join(m.host.Recovery().Restore(good), m.guest.Recovery().Restore(good)) != nil {
		t.Fatal("the good snapshot was refused")
	}
	m.runTo(200)
	if base, _, agreed := m.guest.Base(); base < 180 || !agreed || m.guest.Stats().Desyncs != 1 {
		t.Errorf("agreed %v up to %d: %+v", agreed, base, m.guest.Stats())
	}
}

func TestABaseThatMovesOnWithoutHashesStaysClean(t *testing.T) {
	m := newPair(t, netsim.WiFi(), func(_, guest *toyConfig) { guest.Tamper = func(_ Tick, s *toy.State) { s.Mix++ } })
	m.host.hashes.epoch++ // so that each ignores the other's hashes
	m.runTo(3 * inputHistory)
	base, _, agreed := m.guest.Base()
	if tick := m.guest.Confirmed() - 20; agreed || tick-base > baseAge || m.guest.Recovery().Simulate(tick).Digest() != m.host.Recovery().Simulate(tick).Digest() {
		t.Errorf("the base is at %d of %d, agreed %v", base, tick, agreed)
	}
}

func TestAnUnrepairedMismatchStallsInsteadOfForgetting(t *testing.T) {
	m := newPair(t, netsim.WiFi(), func(_, guest *toyConfig) { guest.Tamper = func(_ Tick, s *toy.State) { s.Mix++ } })
	m.net.Run(time.Minute)
	const window = 10 * TickRate
	if tick := m.host.Tick(); tick < window || tick > window+30 || m.host.Recovery().Restore(m.host.Recovery().Simulate(tick)) != nil {
		t.Errorf("stopped at tick %d", tick)
	}
}

func TestSteadyPlayDoesNotAllocate(t *testing.T) {
	m := newPair(t, netsim.Far(), func(host, guest *toyConfig) { host.OnConfirm, guest.OnConfirm = nil, nil })
	m.net.Run(time.Minute)
	if allocs := testing.AllocsPerRun(10, func() { m.net.Run(time.Second) }); allocs != 0 || m.host.Stats().Rollbacks == 0 {
		t.Errorf("%v allocations a second", allocs)
	}
}

func FuzzReceive(f *testing.F) {
	f.Add(forge(20, 1, 1, 2), forge(23, 9))
	f.Add([]byte{0x78, 1, 0, 20, 0, 1, 1, 2, 2, 0, 3, 1, 2, 3, 4, 90, 7}, []byte{0x40, 2, 0, 20, 0, 0, 9, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		m := newPair(t, oneWay(TickPeriod), nil)
		m.runTo(20)
		for _, payload := range [][]byte{first, second} {
			m.host.Receive(m.net.Now(), datagram.Datagram{Data: payload})
			m.net.Run(10 * TickPeriod)
		}
		if got, want := *m.host.StateAt(m.host.Confirmed()), m.host.offline(); got != want {
			t.Errorf("confirmed %+v, but offline gives %+v", got, want)
		}
	})
}
