package match_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// This is the benchmark of the way from a key to the screen: the real App and a
// real match, on a simulated monitor and the virtual clock. It is a test because
// only tests can have that clock, and it is here because only this package can
// put an online match on a simulated network.

var everyMachine = flag.Bool("every-machine", false, "measure key to screen on every simulated machine, and for longer")

const (
	maxMeanLatency = 25 * time.Millisecond // at 60 Hz
	maxMissedShare = 0.005
	// maxLooksPerSecond is a look at the devices each millisecond, and one for each frame.
	maxLooksPerSecond = 1250

	// fightStarts is after the meeting and the countdown.
	fightStarts = 3500 * time.Millisecond
	// sweep is how long the flips take to meet the ticks at every phase.
	sweep = 1001 * time.Second / 60
)

// A trial is one match on one machine.
type trial struct {
	machine
	lan bool
}

func (c trial) String() string {
	name := fmt.Sprintf("%d Hz, queue %d", c.hertz, c.queue)
	if c.lan {
		return name + ", LAN"
	}
	return name + ", offline"
}

// feel is what a player would notice of a trial.
type feel struct {
	mean, worst    time.Duration // from a key to the flip that shows it
	missed         float64       // the share of flips with no new frame
	uneven         int           // how many other steps of a walk were over a pixel out
	looksPerSecond float64
}

func (f feel) String() string {
	return fmt.Sprintf("%4.1f ms (worst %3.0f), %5.2f%% missed, %2d uneven",
		f.mean.Seconds()*1000, f.worst.Seconds()*1000, 100*f.missed, f.uneven)
}

func TestKeyToScreen(t *testing.T) {
	for _, c := range usualTrials(t) {
		before, after := c.compare(t, c.String())
		if c.hertz == 60 && after.mean > maxMeanLatency {
			t.Errorf("%v: a key takes %v, want at most %v", c, after.mean, maxMeanLatency)
		}
		if after.mean >= before.mean {
			t.Errorf("%v: a key is no quicker", c)
		}
		if after.missed >= maxMissedShare {
			t.Errorf("%v: too many flips are missed", c)
		}
		if c.hertz == 60 && after.uneven > before.uneven {
			t.Errorf("%v: motion is less even", c)
		}
	}
}

func usualTrials(t *testing.T) (trials []trial) {
	skipIfShort(t)
	usual := func(hertz, queue int) machine {
		// Nobody has a fast monitor on a slow computer.
		draw := min(time.Millisecond, time.Second/time.Duration(hertz)/8)
		return machine{hertz: hertz, queue: queue, draw: draw, deadline: 200 * time.Microsecond}
	}
	if !*everyMachine {
		return []trial{{usual(60, 0), false}, {usual(60, 1), false}, {usual(60, 2), true}}
	}
	for _, hertz := range []int{60, 75, 144, 240} {
		for queue := range 3 {
			trials = append(trials, trial{usual(hertz, queue), false}, trial{usual(hertz, queue), true})
		}
	}
	return trials
}

func TestKeyToScreenIsNoWorseWhereFlipsCannotBeLed(t *testing.T) {
	skipIfShort(t)
	const ms = time.Millisecond
	for _, c := range []struct {
		name string
		machine
		quick bool
	}{
		{"variable refresh", machine{hertz: 60, draw: ms, variable: true}, true},
		{"variable refresh, queue 2", machine{hertz: 144, queue: 2, draw: ms, variable: true}, false},
		{"a compositor that never holds", machine{hertz: 60, draw: ms, neverHolds: true}, true},
		{"a compositor that wants frames 7 ms early", machine{hertz: 60, draw: ms, deadline: 7 * ms}, false},
		{"the same, queue 1", machine{hertz: 60, queue: 1, draw: ms, deadline: 7 * ms}, false},
		{"the same, queue 2", machine{hertz: 60, queue: 2, draw: ms, deadline: 7 * ms}, false},
		{"frames of 6 to 18 ms", machine{hertz: 60, queue: 2, draw: 6 * ms}, true},
		{"frames of 12 to 36 ms", machine{hertz: 60, draw: 12 * ms}, false},
	} {
		if !c.quick && !*everyMachine {
			continue
		}
		before, after := trial{machine: c.machine}.compare(t, c.name)
		// Two runs of the same pacing differ by this much, since their keys meet other frames.
		const chance = 2 * ms
		if after.mean > before.mean+chance {
			t.Errorf("%s: a key is slower", c.name)
		}
		if after.missed > before.missed*1.1+maxMissedShare {
			t.Errorf("%s: more flips are missed", c.name)
		}
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws minutes of frames")
	}
}

// compare runs a trial with low latency off, and then on.
func (c trial) compare(t *testing.T, name string) (before, after feel) {
	before, after = c.run(t, false), c.run(t, true)
	t.Logf("%-42s off: %v   on: %v", name, before, after)
	if after.looksPerSecond > maxLooksPerSecond {
		t.Errorf("%s: %.0f looks a second at the devices is busy waiting", name, after.looksPerSecond)
	}
	return before, after
}

func (c trial) run(t *testing.T, lowLatency bool) (f feel) {
	fight := sweep
	if *everyMachine {
		fight = 4 * sweep // twice the longest round
	}
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		keys := toAndFro(start.Add(fightStarts), fight)
		m := &monitor{machine: c.machine, random: rand.New(rand.NewPCG(1, 2)), start: start, keys: keys}
		options := view.Options{Settings: settings.Default()}
		options.Settings.LowLatency = lowLatency
		app := view.New(m, options, menu.New())
		c.show(t, app)
		ctx, cancel := context.WithTimeout(t.Context(), fightStarts+fight+time.Second)
		defer cancel()
		app.Run(ctx)
		first := slices.IndexFunc(m.pictures, func(p picture) bool { return p.flip.After(keys[0].at) })
		f = judge(t, keys, m.pictures[first:], c.period())
		f.looksPerSecond = float64(m.looks) / time.Since(start).Seconds()
	})
	return f
}

// show starts a duel in an empty room. Nothing ends its round, and a walk is at full speed at once.
func (c trial) show(t *testing.T, app *view.App) {
	wall, floor := strings.Repeat("#", 18)+"\n", "#"+strings.Repeat(".", 16)+"#\n"
	room, err := maze.ReadLayout(strings.NewReader(wall + floor + "#.......1........#\n" + strings.Repeat(floor, 6) + "#.......2........#\n" + wall))
	if err != nil {
		t.Fatal(err)
	}
	wish := modes.Plan{Maze: &room}.Wish()
	rules := &wish.Duel.Rules
	rules.CloseTicks, rules.RoundTicks, rules.PickupTicks, rules.Friction = math.MaxUint16, math.MaxUint16, 0, 60*fixed.One
	if !c.lan {
		if err := local.PlayTwo(app, wish); err != nil {
			t.Fatal(err)
		}
		return
	}
	lan := netsim.Profile{RTT: 2 * time.Millisecond, Jitter: 500 * time.Microsecond}
	host := match.OnlineConfig{Wish: wish, Player: match.Player{Pilot: app.Pilot(), Person: true}}
	online.Show(app, match.HostSimulated(t, lan, host, match.OnlineConfig{Player: match.Player{Pilot: model.Bots{}}}).Online)
}

// toAndFro returns keystrokes at odd times, that walk left and then as far right again.
func toAndFro(from time.Time, length time.Duration) (keys []keystroke) {
	random := rand.New(rand.NewPCG(3, 4))
	for at := from; at.Sub(from) < length; {
		walk := 170*time.Millisecond + time.Duration(random.Int64N(int64(100*time.Millisecond)))
		keys = append(keys, keystroke{at: at}, keystroke{at: at.Add(walk), right: true})
		at = at.Add(2 * walk)
	}
	return keys
}

// judge finds the flip that shows each key, and measures the walks between them.
func judge(t *testing.T, keys []keystroke, pictures []picture, period time.Duration) (f feel) {
	flips := float64(pictures[len(pictures)-1].flip.Sub(pictures[0].flip))/float64(period) + 1
	f.missed = max(0, 1-float64(len(pictures))/flips)
	// The first key may find the player facing its way.
	pictures = pictures[slices.IndexFunc(pictures, func(p picture) bool { return !p.facingRight }):]
	keys = keys[1:]
	var steps []float64
	for _, key := range keys {
		turn := slices.IndexFunc(pictures, func(p picture) bool { return p.facingRight == key.right })
		if turn < 0 || pictures[turn].flip.Before(key.at) {
			t.Fatalf("the key at %v was not shown in its turn", key.at)
		}
		took := pictures[turn].flip.Sub(key.at)
		f.mean, f.worst = f.mean+took/time.Duration(len(keys)), max(f.worst, took)
		steps, pictures = appendSteps(steps, pictures[:turn], period), pictures[turn:]
	}
	f.uneven = countUneven(t, steps)
	return f
}

// appendSteps appends how far each flip of one walk moved the player, but for
// those beside a flip that was missed, which are counted as that.
func appendSteps(steps []float64, walk []picture, period time.Duration) []float64 {
	for i := 2; i < len(walk); i++ {
		if steady := walk[i].flip.Sub(walk[i-2].flip) < period*5/2; steady {
			steps = append(steps, math.Abs(float64(walk[i].x-walk[i-1].x)))
		}
	}
	return steps
}

func countUneven(t *testing.T, steps []float64) int {
	if len(steps) == 0 {
		return 0
	}
	slices.Sort(steps)
	usual := steps[len(steps)/2]
	if usual == 0 {
		t.Fatal("the player did not walk")
	}
	even := slices.DeleteFunc(slices.Clone(steps), func(step float64) bool { return math.Abs(step-usual) > 1 })
	return len(steps) - len(even)
}
