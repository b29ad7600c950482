package rollback

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// stick never gives the same input twice running, nor zero, and remembers what it gave.
type stick struct{ given []toy.Input }

func (s *stick) input(*toy.Estate) toy.Input {
	s.given = append(s.given, toy.Input(1+len(s.given)*7%255))
	return s.given[len(s.given)-1]
}

func played(confirmed [][2]toy.Input, player Player) (inputs []toy.Input) {
	for _, pair := range confirmed {
		inputs = append(inputs, pair[player])
	}
	return inputs
}

func TestStepGetsExactlyWhatInputReturned(t *testing.T) {
	for seed := range uint64(24) {
		rate := []int{20, 30, 60, 144}[seed%4]
		t.Run(fmt.Sprintf("seed %d at %d a second", seed, rate), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			var sticks [2]stick
			m := newLargePair(t, rate, netsim.WiFi(), func(c *largeConfig) {
				c.Input, c.CountIn = sticks[c.Player].input, random.IntN(2) == 0
				c.MaxRollback = []int{0, 0, 4, Lockstep}[random.IntN(4)]
			})
			sides := [2]*side[toy.Estate]{m.host, m.guest}
			for range 12 {
				who := sides[random.IntN(2)]
				m.net.Profile.RTT = time.Duration(random.IntN(300)) * time.Millisecond
				if err := who.SetDelay([]Delay{{}, FixedDelay(random.IntN(MaxDelay + 1))}[random.IntN(2)]); err != nil {
					t.Fatal(err)
				}
				if random.IntN(4) == 0 {
					m.mute(who)
				}
				m.net.Run(time.Duration(random.IntN(3000)) * time.Millisecond)
				m.net.Filter = nil
			}
			m.runTo(m.host.Tick() + 100)
			for _, s := range sides {
				for player, stick := range sticks {
					if got := played(s.confirmed, Player(player)); len(got) < 50 || !slices.Equal(got, stick.given[:len(got)]) {
						t.Errorf("player %d gave %v\nand %v were played", player+1, stick.given, got)
					}
				}
			}
			m.wantSameAsOffline()
		})
	}
}

func TestTheDelayChangesInTwoSecondsAndNeverSkipsTwoCallsInARow(t *testing.T) {
	var askedAt []int32
	m := newLargePair(t, 20, netsim.Profile{RTT: 20 * time.Millisecond}, func(c *largeConfig) {
		if c.Player == Host {
			c.Input = func(s *toy.Estate) toy.Input { askedAt = append(askedAt, s.Tick); return toy.Input(len(askedAt)) }
		}
	})
	m.runTo(1)
	for _, ticks := range []int{MaxDelay, 0, 7, 3} {
		if err := m.host.SetDelay(FixedDelay(ticks)); err != nil {
			t.Fatal(err)
		}
		if m.net.Run(2 * time.Second); m.host.Stats().InputDelay != ticks {
			t.Errorf("the delay is %d, want %d", m.host.Stats().InputDelay, ticks)
		}
	}
	for i := 1; i < len(askedAt); i++ {
		if askedAt[i]-askedAt[i-1] > 2 {
			t.Errorf("the player was asked at tick %d, and next at %d", askedAt[i-1], askedAt[i])
		}
	}
}

// endsOnAPress is a game whose end can be mispredicted either way: it comes at a
// tick, unless the guest is then pressing something, which puts it off.
type endsOnAPress struct{ toy.Game }

func (g endsOnAPress) Step(s *toy.State, inputs [2]toy.Input) {
	g.Game.Step(s, inputs)
	if s.Tick >= 100 && inputs[Guest] == 0 {
		s.Limit = s.Tick
	}
}

func TestTheTickStopsWhereTheMatchEnds(t *testing.T) {
	for name, c := range map[string]struct{ from, until, end int32 }{
		"as predicted":          {0, 0, 100},
		"later than predicted":  {98, 130, 131},
		"sooner than predicted": {0, 110, 111},
	} {
		t.Run(name, func(t *testing.T) {
			m := newPairOf(t, endsOnAPress{}, toy.Random, oneWay(5*TickPeriod), func(_, guest *toyConfig) {
				guest.Delay = FixedDelay(0)
				guest.Input = func(s *toy.State) toy.Input {
					if c.from <= s.Tick && s.Tick < c.until {
						return 1
					}
					return 0
				}
			})
			m.until(func() bool {
				if state := m.host.State(); Tick(state.Tick) != m.host.Tick() {
					t.Fatalf("Tick is %d, and the state is that of tick %d", m.host.Tick(), state.Tick)
				}
				return m.host.Over() && m.guest.Over()
			})
			m.net.Run(time.Second)
			if m.host.Tick() != Tick(c.end) || m.guest.Tick() != Tick(c.end) {
				t.Errorf("the ticks are %d and %d, want %d", m.host.Tick(), m.guest.Tick(), c.end)
			}
			if _, next := m.host.TickTimes(); next.After(m.net.Now()) {
				t.Error("the picture still moves between the last two ticks")
			}
			m.wantSameAsOffline()
		})
	}
}
