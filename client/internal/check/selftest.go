package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const (
	// MaxSelfTestTicks is ten hours of play. The test keeps about 80 bytes a tick.
	MaxSelfTestTicks = 10 * 3600 * sim.TicksPerSecond
	// selfTestDepth is the deepest rollback tried on every tick.
	selfTestDepth = 8
	// syncTestShare is the first part's share of the running time.
	syncTestShare = 0.7
)

// SelfTestResult is what [SelfTest] found.
type SelfTestResult struct {
	// Verdict is checker.Same or checker.Diverged. For checker.Diverged, Err says what went wrong.
	Verdict checker.Verdict
	Err     error
	Mode    modes.Mode
	Ticks   int32
	Hash    uint64
	// Rollbacks is how many the two peers made over the simulated network.
	Rollbacks int
	// FirstTick and Fields are set if the first part found a wrong state.
	FirstTick rollback.Tick
	Fields    []record.Field
}

// SelfTest checks this build with no recording. Two bots play ticks ticks, and
// on each the state is saved, loaded, rolled back by 1 to 8 ticks and compared.
// Two peers then play the same inputs over a lossy simulated network, and must
// end on the same hash. The hash depends on mode, ticks and seed alone.
// progress, if not nil, is given the share that is done.
func SelfTest(mode modes.Mode, ticks int32, seed uint64, progress func(done float64)) (SelfTestResult, error) {
	return newTrial(mode, ticks, seed).run(progress)
}

// trial is one self-test.
type trial struct {
	SelfTestResult
	game rollback.Game[modes.State, modes.Input]
	seed uint64
	wish []byte

	setup    []byte
	script   [][2]modes.Input
	progress func(done float64)
}

func newTrial(mode modes.Mode, ticks int32, seed uint64) *trial {
	wish := modes.Plan{Mode: mode, Seed: &seed, TickLimit: ticks}.Wish()
	if wish.Classic != nil {
		wish.Classic.Rules.Endless = true // it is in the state, and so in the hash
	}
	return &trial{SelfTestResult: SelfTestResult{Mode: mode, Ticks: ticks}, game: modes.Game{}, seed: seed, wish: wish.Encode()}
}

func tickOf(s *modes.State) int32 {
	if s.IsDuel {
		return s.Duel.Tick
	}
	return s.Classic.Tick
}

func (t *trial) run(progress func(float64)) (_ SelfTestResult, err error) {
	if t.Ticks < 1 || t.Ticks > MaxSelfTestTicks {
		return SelfTestResult{}, fmt.Errorf("a self-test plays from 1 to %d ticks, not %d", MaxSelfTestTicks, t.Ticks)
	}
	if t.progress = progress; progress == nil {
		t.progress = func(float64) {}
	}
	if t.setup, err = (modes.Game{}).Deal(t.wish, t.seed); err != nil {
		return SelfTestResult{}, err
	}
	if t.Err = t.playAlone(); t.Err == nil {
		t.Err = t.playOnline()
	}
	if t.Verdict = checker.Same; t.Err != nil {
		t.Verdict = checker.Diverged
	}
	return t.SelfTestResult, nil
}

func (t *trial) playAlone() (err error) {
	a, b := match.Fighter(sim.Hard, t.seed), match.Fighter(sim.Hard, t.seed+1)
	t.Hash, err = rollback.SyncTest(t.game, t.setup, int(t.Ticks), selfTestDepth, func(s *modes.State) [2]modes.Input {
		if tickOf(s)%sim.TicksPerSecond == 0 {
			t.progress(syncTestShare * float64(tickOf(s)) / float64(t.Ticks))
		}
		t.script = append(t.script, [2]modes.Input{a.Input(s, 0), b.Input(s, 1)})
		return t.script[len(t.script)-1]
	})
	if wrong, ok := errors.AsType[*rollback.SyncError[modes.State]](err); ok {
		t.FirstTick, t.Fields = wrong.Tick, game{}.DiffStates(&wrong.Want, &wrong.Got)
	}
	return err
}

func (t *trial) playOnline() error {
	layout := p2ptest.Setup[modes.State, modes.Input]{Seed: t.seed, Profile: netsim.Far()}
	for seat := range layout.Players {
		layout.Players[seat] = p2p.Config[modes.State, modes.Input]{
			Game: t.game, Wish: t.wish, Options: rollback.Options{Delay: rollback.FixedDelay(0)},
			Input: func(s *modes.State) modes.Input { return t.script[min(int(tickOf(s)), len(t.script)-1)][seat] },
		}
	}
	table, err := p2ptest.New(layout)
	if err != nil {
		return err
	}
	if err := table.Meet(); err != nil {
		return err
	}
	for _, p := range table.Players {
		for p.Err() == nil && len(p2ptest.Events[p2p.Finished](p)) == 0 {
			table.Net.Run(time.Second)
			t.progress(syncTestShare + (1-syncTestShare)*float64(p.Confirmed())/float64(t.Ticks))
		}
		stats := p.Stats()
		t.Rollbacks += stats.Rollbacks
		switch hash := t.game.Hash(p.StateAt(p.Confirmed())); {
		case p.Err() != nil:
			return fmt.Errorf("over the network, player %d failed: %w", p.Player()+1, p.Err())
		case stats.Desyncs > 0 || hash != t.Hash:
			return fmt.Errorf("over the network, player %d saw %d desyncs and ended on hash %016x", p.Player()+1, stats.Desyncs, hash)
		}
	}
	return table.Audit()
}

// WriteText writes the result for people to read. The last line is the verdict.
func (r SelfTestResult) WriteText(w io.Writer) error {
	text := fmt.Sprintf("%d ticks of %v, each rolled back 1 to %d ticks, then played over a lossy network with %d rollbacks\nsame: hash %016x\n",
		r.Ticks, r.Mode, selfTestDepth, r.Rollbacks, r.Hash)
	if r.Verdict != checker.Same {
		text = ""
		for _, f := range r.Fields {
			text += fmt.Sprintf("tick %d: %s  a=%s  b=%s  (a is the straight run)\n", r.FirstTick, f.Name, f.A, f.B)
		}
		text += fmt.Sprintf("diverged: %v\n", r.Err)
	}
	_, err := io.WriteString(w, text)
	return err
}

// MarshalJSON returns the same object as [checker.Result.MarshalJSON].
func (r SelfTestResult) MarshalJSON() ([]byte, error) {
	result := checker.Result{Verdict: r.Verdict, Err: r.Err, Mode: r.Mode.String()}
	result.Last, result.Hash = rollback.Tick(r.Ticks), r.Hash
	if len(r.Fields) > 0 {
		result.Divergences = []record.Divergence{{Tick: r.FirstTick, FieldsTick: r.FirstTick, Fields: r.Fields}}
	}
	return json.Marshal(result)
}
