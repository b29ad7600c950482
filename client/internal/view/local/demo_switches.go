package local

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// What the demo says, at first and after each of its switches.
const (
	lessonOpening = "One match, as two machines see it. Neither waits for the other's input: it guesses that nothing " +
		"changed. When a guess proves wrong, it goes back and simulates those ticks again."
	lessonRoundTrip = "A longer round trip means more guessed ticks and deeper rollbacks. Each machine's own player " +
		"still answers at once; only the other one is corrected."
	lessonLoss = "Loss hardly shows. Every datagram repeats all the inputs that are not yet acknowledged, " +
		"so the next one fills the gap."
	lessonSmoothing = "A rollback moves the other player in the simulation at once. Smoothing only draws them gliding " +
		"there. Switch it off, and watch them jump."
	lessonTrue = "The white ring is where the simulation has each player. After a rollback the ring jumps, " +
		"and the picture catches up in a fraction of a second."
	lessonDesync = "The right machine's state was corrupted. The hashes of a confirmed tick differed, so both took " +
		"the referee's snapshot, replayed the inputs since, and played on."
	lessonRecorded = "The right machine is on a recorded link. Each datagram waits for the next moment at which " +
		"that link could carry one."
)

// steadyLine is what the demo calls having no uneven line.
const steadyLine = "steady"

// lineLessons are by the name of a standard line.
var lineLessons = map[string]string{
	steadyLine: "A steady line treats every moment alike. Real ones have good and bad moments: try the others.",
	"scans": "The right machine's Wi-Fi looks for other networks, and holds everything for 150 ms in every 3 s. " +
		"Both machines guess further for a moment, and neither waits.",
	"bursts": "Interference on the right loses everything for 100 ms at a time. " +
		"The first datagram to get through fills the whole gap, with one deeper rollback.",
	"bloat": "For 8 s in every 20, someone's upload on the right fills a queue of 120 ms. " +
		"Only one direction is slower, but the clocks shift until both machines guess as far.",
	"gaps": "The right machine's uplink is dead for 1 s in every 4. The left runs out of guesses and stands still first. " +
		"Afterwards it hurries for a moment, until the two are level.",
}

func lineName(network match.DemoNetwork) string {
	if network.Line == nil {
		return steadyLine
	}
	return plain.Name(network.Line.Name, "recorded")
}

func lineLesson(network match.DemoNetwork) string {
	if lesson, standard := lineLessons[lineName(network)]; standard {
		return lesson
	}
	return lessonRecorded
}

// A demoSwitch is one thing that can be changed in the demo.
type demoSwitch struct {
	label string
	// keys are for less and for more, or there is one for both.
	keys   []device.Key
	lesson string
	turn   func(step int)
}

// The places of switches that the screen must know.
const (
	noSwitch   = -1
	lineSwitch = 5
)

func (s *demoScreen) switches(network match.DemoNetwork) []demoSwitch {
	const rttStep, lossStep = 50 * time.Millisecond, 0.05
	return []demoSwitch{
		{
			fmt.Sprintf("round trip %.0f ms", arena.Millis(network.RTT)), []device.Key{device.Key1, device.Key2}, lessonRoundTrip,
			func(step int) { s.demo.Adjust(time.Duration(step)*rttStep, 0) },
		},
		{
			fmt.Sprintf("loss %.0f%%", 100*network.Loss), []device.Key{device.Key3, device.Key4}, lessonLoss,
			func(step int) { s.demo.Adjust(0, float64(step)*lossStep) },
		},
		{"smoothing: " + view.OnOff(!s.rough), []device.Key{device.Key5}, lessonSmoothing, func(int) { s.rough = !s.rough }},
		{"true position: " + view.OnOff(s.showTrue), []device.Key{device.Key6}, lessonTrue, func(int) { s.showTrue = !s.showTrue }},
		{"cause a desync", []device.Key{device.Key7}, lessonDesync, func(int) { s.demo.InjectDesync() }},
		lineSwitch: {"line: " + lineName(network), []device.Key{device.Key8}, lineLesson(network), s.demo.ChangeLine},
	}
}

// runSwitches shows the switches and works them. It returns what there is to say of the last one used.
func (s *demoScreen) runSwitches(a *view.App, network match.DemoNetwork, row draw.Rect) (lesson string) {
	u, switches := &a.UI, s.switches(network)
	if s.tuning {
		s.tune(u, switches)
	}
	var hints []ui.Hint
	for i, sw := range switches {
		hint := ui.Hint{Does: sw.label, Color: theme.Ink}
		if s.tuning && i == s.chosen {
			hint.Color = theme.Accent
		}
		for k, key := range sw.keys {
			hint.Keys, hint.Clicks = append(hint.Keys, a.KeyLabel(key)), append(hint.Clicks, ui.Input{Key: key})
			if !u.TookKey(key) {
				continue
			}
			s.chosen = i
			if forMore := k == len(sw.keys)-1; forMore {
				sw.turn(1)
			} else {
				sw.turn(-1)
			}
		}
		hints = append(hints, hint)
	}
	u.Hints(row.Center(), draw.Center, hints...)
	if s.chosen == noSwitch {
		return lessonOpening
	}
	return switches[s.chosen].lesson
}

// tune works the switches with a pad, whose buttons are all needed for steering at other times.
func (s *demoScreen) tune(u *ui.UI, switches []demoSwitch) {
	s.chosen = max(s.chosen, 0)
	switch {
	case u.Moved(ui.Left):
		s.chosen = ui.Cycle(s.chosen, -1, len(switches))
	case u.Moved(ui.Right):
		s.chosen = ui.Cycle(s.chosen, 1, len(switches))
	case u.Moved(ui.Up):
		switches[s.chosen].turn(1)
	case u.Moved(ui.Down):
		switches[s.chosen].turn(-1)
	}
}
