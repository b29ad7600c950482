package check_test

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/check"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/modes"
)

type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Close() error { return nil }

// recordDuel plays a duel over a simulated network, in which the guest's state
// is spoiled at tick 400, and returns both recordings.
func recordDuel(t *testing.T, rules duel.Rules, players [2]duelbot.Bot) (files [2][]byte) {
	t.Helper()
	setup := p2ptest.Setup[modes.State, modes.Input]{Seed: 1, Profile: netsim.WiFi()}
	var written [2]memoryFile
	var recorders [2]*record.Recorder[modes.State, modes.Input]
	for seat := range setup.Players {
		var err error
		create := func(record.Header) (io.WriteCloser, error) { return &written[seat], nil }
		recorders[seat], err = record.NewRecorder(modes.Game{}, record.Options{Create: create, Name: [2]string{"Ada", "Bo"}[seat]})
		must(t, err)
		setup.Players[seat] = p2p.Config[modes.State, modes.Input]{
			Game: modes.Game{}, Wish: modes.Wish{Duel: &duel.Wish{Rules: rules}}.Encode(), Journal: recorders[seat],
			Input: func(s *modes.State) modes.Input { return modes.Input(players[seat].Input(&s.Duel, seat)) },
		}
	}
	setup.Players[1].Tamper = func(tick rollback.Tick, s *modes.State) {
		if tick == 400 {
			modes.Corrupt(s)
		}
	}
	table, err := p2ptest.New(setup)
	must(t, err)
	must(t, table.Meet())
	for seat, p := range table.Players {
		table.Net.RunUntil(10*time.Minute, func() bool { return len(p2ptest.Events[p2p.Finished](p)) > 0 })
		must(t, recorders[seat].Close())
		files[seat] = written[seat].Bytes()
	}
	return files
}

func shortDuel(t *testing.T) [2][]byte {
	rules := duel.DefaultRules()
	rules.TickLimit = 700
	return recordDuel(t, rules, [2]duelbot.Bot{duelbot.NewFighter(sim.Hard, 1), duelbot.NewFighter(sim.Hard, 2)})
}

func sourceOf(file []byte) checker.File {
	return checker.File{Name: "side.btrec", Data: bytes.NewReader(file)}
}

func TestADuelsDesyncIsNamedByTickAndField(t *testing.T) {
	files := shortDuel(t)
	wantReport(t, check.Check(sourceOf(files[0]), sourceOf(files[1])), checker.Diverged,
		`b: side.btrec: player 2 "Bo", duel, ticks 0 to 700, finished`, "by a player's fresh simulation, which found player 2 wrong",
		"tick 400: players[1].surplus  a=0  b=-1  (inputs equal; b is wrong)")
	wantReport(t, check.Check(sourceOf(files[0])), checker.Same, "a desync was noticed in play", "up to tick 700")

	var differing []string
	var traces [2]strings.Builder
	for i := range traces {
		must(t, check.Trace(&traces[i], sourceOf(files[i]), 399, 400))
	}
	for line := range strings.Lines(traces[1].String()) {
		if !strings.Contains(traces[0].String(), line) {
			differing = append(differing, strings.Fields(line)[:2]...)
		}
	}
	if got := strings.Join(differing, " "); got != "400 match 400 players[1]" || strings.Count(traces[0].String(), " mazes[") != 9 {
		t.Errorf("the traces differ at %s:\n%s", got, &traces[0])
	}
}

func TestADuelThatCannotBeReadIsNoDesync(t *testing.T) {
	sound := shortDuel(t)[0]
	damaged := slices.Clone(sound)
	damaged[len(damaged)-100]++
	ofClassic := recording(t).end(10)
	wantReport(t, check.Check(sourceOf(damaged)), checker.Unreadable, "side.btrec: the recording is damaged")
	wantReport(t, check.Check(sourceOf(sound[:len(sound)-100])), checker.Same, "cut short")
	wantReport(t, check.Check(ofClassic.source(), sourceOf(sound)), checker.Unreadable, "two different matches")
	wantReport(t, check.Check(sourceOf(sound), sourceOf(nil)), checker.Unreadable, "the file is empty")
}

// If this fails, Step or State of the duel has changed, and with them every recording that people keep.
func TestAKeptDuelStillPlays(t *testing.T) {
	file, err := os.ReadFile("testdata/v2-duel.btrec")
	must(t, err)
	result := check.Check(sourceOf(file))
	wantReport(t, result, checker.Diverged, "tick 400: players[1].surplus  a=-1  b=0", "diverged: first at tick 400 of 9000")
	if len(result.Divergences) != 1 {
		t.Errorf("it has more than the one desync that was put in: %+v", result.Divergences)
	}
}
