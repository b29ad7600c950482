package rollback

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

const button = 1 << 31

// presses returns how many ticks each press of the button lasted.
func presses(inputs []uint32) (lengths []int) {
	for i, input := range inputs {
		if input&button == 0 {
			continue
		}
		if i == 0 || inputs[i-1]&button == 0 {
			lengths = append(lengths, 0)
		}
		lengths[len(lengths)-1]++
	}
	return lengths
}

// hands move a stick and tap a button, into a sampler.
type hands struct {
	t        *testing.T
	rate     traits.Rate
	stick    func(Tick) uint32
	tapEvery Tick

	sampler sampler[uint32]
	log     inputLog[uint32]
	tick    Tick
	nextTap Tick
	sampled []uint32
}

func newHands(t *testing.T, rate traits.Rate, stick func(Tick) uint32, tapEvery Tick) *hands {
	return &hands{t: t, rate: rate, stick: stick, tapEvery: tapEvery, nextTap: 1, sampler: newSampler[uint32](rate), log: newInputLog[uint32](inputHistory)}
}

func (h *hands) play(delay Tick, ticks int) {
	for range ticks {
		sample := h.stick(h.tick)
		if h.tick >= h.nextTap {
			sample |= button
			h.nextTap = h.tick + h.tapEvery
		}
		h.sampled = append(h.sampled, sample)
		h.sampler.take(&h.log, sample, h.log.next-h.tick-delay)
		h.tick++
	}
}

func (h *hands) wantDelayInTime(want Tick) {
	h.t.Helper()
	h.play(want, h.rate.Ticks(2*time.Second))
	if delay := h.log.next - h.tick; delay != want || h.sampler.holding {
		h.t.Errorf("after two seconds the delay is %d, want %d", delay, want)
	}
}

func (h *hands) wantEveryPress() {
	h.t.Helper()
	if got, want := presses(h.log.since(nil, 0)), presses(h.sampled); !slices.Equal(got, want) {
		h.t.Errorf("pressed %v\nplayed %v", want, got)
	}
}

func TestTheDelayChangesInTimeUnderAStickThatNeverRests(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, stick := range map[string]func(Tick) uint32{
		"turning":   func(tick Tick) uint32 { return uint32(tick) & 0xFFFF },
		"trembling": func(tick Tick) uint32 { return uint32(tick)<<16&0xFF0000 | random.Uint32()&0x0707 },
		"noise":     func(tick Tick) uint32 { return random.Uint32N(1<<23)<<1 | uint32(tick&1) },
	} {
		for _, rate := range []traits.Rate{20, 24, 30, 60, 120, 144} {
			for tapEvery := Tick(3); tapEvery < 10; tapEvery++ {
				t.Run(fmt.Sprintf("%s at %d a second, with a tap every %d ticks", name, rate, tapEvery), func(t *testing.T) {
					h := newHands(t, rate, stick, tapEvery)
					longest := Tick(MaxDelay)
					// Among 23 bits of noise, some always look like a button that is tapped on every third tick.
					if tapEvery == 3 || name == "noise" {
						longest = min(longest, Tick(rate.Ticks(changeTime))/3-1)
					}
					for _, target := range []Tick{longest, 0, 4, 3, 0} {
						h.wantDelayInTime(target)
					}
					h.wantEveryPress()
				})
			}
		}
	}
}

func TestTheDelayChangesInTimeUnderAStickThatHasOnlyJustMoved(t *testing.T) {
	for _, rate := range []traits.Rate{20, 24, 30, 60, 144} {
		t.Run(fmt.Sprint(rate, " a second"), func(t *testing.T) {
			h := newHands(t, rate, func(Tick) uint32 { return 0 }, 5)
			h.wantDelayInTime(MaxDelay)
			h.stick = func(tick Tick) uint32 { return uint32(tick) }
			h.wantDelayInTime(0)
			h.wantEveryPress()
		})
	}
}

func TestADoubleTapDoesNotCostAButtonItsLaterPresses(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := newHands(t, 20, func(tick Tick) uint32 { return uint32(tick) }, 2)
		h.play(0, 3)
		h.tapEvery = 3
		h.play(0, 3)
		for _, delay := range []Tick{MaxDelay, 0} {
			for range 20 {
				h.tapEvery = 3 + Tick(random.IntN(3))
				h.play(delay, int(h.tapEvery))
			}
		}
		h.wantEveryPress()
	}
}

// Each tap needs a tick down and a tick up, which leaves one sample in three to spare.
func TestAChangeTakesLongerRatherThanLoseAPress(t *testing.T) {
	h := newHands(t, 20, func(tick Tick) uint32 { return uint32(tick) }, 3)
	h.wantDelayInTime(MaxDelay)
	h.play(0, 3*MaxDelay+2)
	if delay := h.log.next - h.tick; delay != 0 {
		t.Errorf("the delay is still %d", delay)
	}
	h.wantEveryPress()
}

func TestASampleThatWasHeldBackIsPlayedIfTheChangeIsCalledOff(t *testing.T) {
	sampler, log := newSampler[uint32](traits.UsualRate), newInputLog[uint32](inputHistory)
	var sampled []uint32
	take := func(excess Tick) {
		sampled = append(sampled, uint32(len(sampled)+1))
		sampler.take(&log, sampled[len(sampled)-1], excess)
	}
	for !sampler.holding {
		take(1)
	}
	take(-1)
	if played := log.since(nil, 0); !slices.Equal(played, sampled) {
		t.Errorf("played %v", played)
	}
}
