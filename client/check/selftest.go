package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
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
	// Verdict is Same or Diverged. For Diverged, Err says what went wrong.
	Verdict Verdict
	Err     error
	Mode    sim.Mode
	Ticks   int32
	Hash    uint64
	// Rollbacks is how many the two peers made over the simulated network.
	Rollbacks int
	// FirstTick and Fields are set if the first part found a wrong state.
	FirstTick int32
	Fields    []Field
}

// SelfTest checks this build with no recording. Two bots play ticks ticks, and
// on each the state is saved, loaded, rolled back by 1 to 8 ticks and compared.
// Two peers then play the same inputs over a lossy simulated network, and must
// end on the same hash. The hash depends on ticks and seed alone; odd seeds
// play ricochet. progress, if not nil, is given the share that is done.
func SelfTest(ticks int32, seed uint64, progress func(done float64)) (SelfTestResult, error) {
	return selfTest(sim.Game{}, ticks, seed, progress)
}

func selfTest(game rollback.Game[sim.State, sim.Input], ticks int32, seed uint64, progress func(float64)) (SelfTestResult, error) {
	if ticks < 1 || ticks > MaxSelfTestTicks {
		return SelfTestResult{}, fmt.Errorf("a self-test plays from 1 to %d ticks, not %d", MaxSelfTestTicks, ticks)
	}
	if progress == nil {
		progress = func(float64) {}
	}
	r := SelfTestResult{Verdict: Diverged, Mode: sim.Mode(seed % 2), Ticks: ticks}
	wish := sim.Wish{Rules: sim.DefaultRules(r.Mode), Seed: &seed}
	wish.Rules.Endless, wish.Rules.TickLimit = true, ticks
	setup, err := sim.Game{}.Deal(wish.Encode(), seed)
	if err != nil {
		return r, err
	}

	var script [][2]sim.Input
	bots := [2]bot.Bot{bot.NewFighter(bot.Hard, seed), bot.NewFighter(bot.Hard, seed+1)}
	r.Hash, r.Err = rollback.SyncTest(game, setup, int(ticks), selfTestDepth, func(s *sim.State) [2]sim.Input {
		if s.Tick%sim.TicksPerSecond == 0 {
			progress(syncTestShare * float64(s.Tick) / float64(ticks))
		}
		script = append(script, [2]sim.Input{bots[0].Input(s, 0), bots[1].Input(s, 1)})
		return script[len(script)-1]
	})
	if wrong, ok := errors.AsType[*rollback.SyncError[sim.State]](r.Err); ok {
		r.FirstTick, r.Fields = int32(wrong.Tick), diffStates(&wrong.Want, &wrong.Got)
	}
	if r.Err == nil {
		r.Err = r.playOnline(game, setup, script, seed, progress)
	}
	if r.Err == nil {
		r.Verdict = Same
	}
	return r, nil
}

// undealt hides a game's Deal, so that the host's wish is the set-up itself.
type undealt struct {
	rollback.Game[sim.State, sim.Input]
}

func (r *SelfTestResult) playOnline(game rollback.Game[sim.State, sim.Input], setup []byte, script [][2]sim.Input, seed uint64, progress func(float64)) error {
	layout := p2ptest.Setup[sim.State, sim.Input]{Seed: seed, Profile: netsim.Far()}
	for seat := range layout.Players {
		layout.Players[seat] = p2p.Config[sim.State, sim.Input]{
			Game: undealt{game}, Wish: setup, Options: rollback.Options{Delay: rollback.FixedDelay(0)},
			Input: func(s *sim.State) sim.Input { return script[min(int(s.Tick), len(script)-1)][seat] },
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
			progress(syncTestShare + (1-syncTestShare)*float64(p.Confirmed())/float64(r.Ticks))
		}
		stats := p.Stats()
		r.Rollbacks += stats.Rollbacks
		switch hash := game.Hash(p.StateAt(p.Confirmed())); {
		case p.Err() != nil:
			return fmt.Errorf("over the network, player %d failed: %w", p.Player()+1, p.Err())
		case stats.Desyncs > 0 || hash != r.Hash:
			return fmt.Errorf("over the network, player %d saw %d desyncs and ended on hash %016x", p.Player()+1, stats.Desyncs, hash)
		}
	}
	return table.Audit()
}

// WriteText writes the result for people to read. The last line is the verdict.
func (r SelfTestResult) WriteText(w io.Writer) error {
	text := fmt.Sprintf("%d ticks of %v, each rolled back 1 to %d ticks, then played over a lossy network with %d rollbacks\nsame: hash %016x\n",
		r.Ticks, r.Mode, selfTestDepth, r.Rollbacks, r.Hash)
	if r.Verdict != Same {
		text = ""
		for _, f := range r.Fields {
			text += fmt.Sprintf("tick %d: %s  a=%s  b=%s  (a is the straight run)\n", r.FirstTick, f.Name, f.A, f.B)
		}
		text += fmt.Sprintf("diverged: %v\n", r.Err)
	}
	_, err := io.WriteString(w, text)
	return err
}

// MarshalJSON returns the same object as [Result.MarshalJSON].
func (r SelfTestResult) MarshalJSON() ([]byte, error) {
	result := Result{Verdict: r.Verdict, Err: r.Err, Ticks: r.Ticks, Hash: r.Hash}
	if len(r.Fields) > 0 {
		result.Divergences = []Divergence{{Tick: r.FirstTick, FieldsTick: r.FirstTick, Fields: r.Fields}}
	}
	return json.Marshal(result)
}
