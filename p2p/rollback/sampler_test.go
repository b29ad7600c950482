package rollback

import (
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

func TestTheDelayChangesInTimeUnderAStickThatNeverRests(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, stick := range map[string]func(Tick) uint32{
		"turning": func(tick Tick) uint32 { return uint32(tick) & 0xFFFF },
		"noise":   func(tick Tick) uint32 { return random.Uint32N(1<<23)<<1 | uint32(tick&1) },
	} {
		rates := []traits.Rate{20, 30, 60, 120, 144}
		for i := range 7 * len(rates) {
			rate, tapEvery := rates[i%len(rates)], Tick(3+i/len(rates))
			longest := Tick(min(MaxDelay, rate.Ticks(time.Second/2)))
			sampler, log := newSampler[uint32](rate), newInputLog[uint32](inputHistory)
			var sampled []uint32
			tick := Tick(0)
			for _, target := range []Tick{longest, 0, 4, 3, 0} {
				for range 2 * rate {
					sample := stick(tick)
					if tick%tapEvery == 1 {
						sample |= button
					}
					sampled = append(sampled, sample)
					sampler.take(&log, sample, log.next-tick-target)
					tick++
				}
				if delay := log.next - tick; delay != target || sampler.holding {
					t.Errorf("%s at %d a second: after two seconds the delay is %d, want %d", name, rate, delay, target)
				}
			}
			if got, want := presses(log.since(nil, 0)), presses(sampled); !slices.Equal(got, want) {
				t.Errorf("%s, a tap every %d ticks: pressed %v\nplayed %v", name, tapEvery, want, got)
			}
		}
	}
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
