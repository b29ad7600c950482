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
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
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
	Mode    sim.Mode // unless it was the Duel
	Duel    bool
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
	return SelfTestMode(sim.Mode(seed%2).String(), ticks, seed, progress)
}

// SelfTestMode is [SelfTest] for the mode of a name: duel, classic or ricochet.
func SelfTestMode(name string, ticks int32, seed uint64, progress func(done float64)) (SelfTestResult, error) {
	if name == duelName {
		return duelTrial(ticks, seed).run(progress)
	}
	mode, err := sim.ParseMode(name)
	if err != nil {
		return SelfTestResult{}, fmt.Errorf("no mode is called %q; choose duel, classic or ricochet", name)
	}
	return classicTrial(mode, ticks, seed).run(progress)
}

const duelName = "duel"

// trial is one self-test.
type trial[S comparable, I rollback.Input] struct {
	SelfTestResult
	rules[S, I]
	seed uint64
	wish []byte
	deal func() (setup []byte, err error)
	play func(*S) [2]I
	tick func(*S) int32

	setup    []byte
	script   [][2]I
	progress func(done float64)
}

func classicTrial(mode sim.Mode, ticks int32, seed uint64) *trial[sim.State, sim.Input] {
	wish := sim.Wish{Rules: sim.DefaultRules(mode), Seed: &seed}
	wish.Rules.Endless, wish.Rules.TickLimit = true, ticks
	a, b := bot.NewFighter(bot.Hard, seed), bot.NewFighter(bot.Hard, seed+1)
	return &trial[sim.State, sim.Input]{
		SelfTestResult: SelfTestResult{Mode: mode, Ticks: ticks}, rules: classicRules, seed: seed, wish: wish.Encode(),
		deal: func() ([]byte, error) { return sim.Game{}.Deal(wish.Encode(), seed) },
		play: func(s *sim.State) [2]sim.Input { return [2]sim.Input{a.Input(s, 0), b.Input(s, 1)} },
		tick: func(s *sim.State) int32 { return s.Tick },
	}
}

func duelTrial(ticks int32, seed uint64) *trial[duel.State, duel.Input] {
	wish := duel.Wish{Rules: duel.DefaultRules(), Seed: &seed}
	wish.Rules.TickLimit = ticks
	a, b := duelbot.NewFighter(bot.Hard, seed), duelbot.NewFighter(bot.Hard, seed+1)
	return &trial[duel.State, duel.Input]{
		SelfTestResult: SelfTestResult{Duel: true, Ticks: ticks}, rules: duelRules, seed: seed, wish: wish.Encode(),
		deal: func() ([]byte, error) { return duel.Game{}.Deal(wish.Encode(), seed) },
		play: func(s *duel.State) [2]duel.Input { return [2]duel.Input{a.Input(s, 0), b.Input(s, 1)} },
		tick: func(s *duel.State) int32 { return s.Tick },
	}
}

func (t *trial[S, I]) run(progress func(float64)) (_ SelfTestResult, err error) {
	if t.Ticks < 1 || t.Ticks > MaxSelfTestTicks {
		return SelfTestResult{}, fmt.Errorf("a self-test plays from 1 to %d ticks, not %d", MaxSelfTestTicks, t.Ticks)
	}
	if t.progress = progress; progress == nil {
		t.progress = func(float64) {}
	}
	if t.setup, err = t.deal(); err != nil {
		return SelfTestResult{}, err
	}
	if t.Err = t.playAlone(); t.Err == nil {
		t.Err = t.playOnline()
	}
	if t.Verdict = Same; t.Err != nil {
		t.Verdict = Diverged
	}
	return t.SelfTestResult, nil
}

func (t *trial[S, I]) playAlone() (err error) {
	t.Hash, err = rollback.SyncTest(t.Game, t.setup, int(t.Ticks), selfTestDepth, func(s *S) [2]I {
		if t.tick(s)%sim.TicksPerSecond == 0 {
			t.progress(syncTestShare * float64(t.tick(s)) / float64(t.Ticks))
		}
		t.script = append(t.script, t.play(s))
		return t.script[len(t.script)-1]
	})
	if wrong, ok := errors.AsType[*rollback.SyncError[S]](err); ok {
		t.FirstTick, t.Fields = int32(wrong.Tick), fieldsOf(t.DiffStates(&wrong.Want, &wrong.Got))
	}
	return err
}

func (t *trial[S, I]) playOnline() error {
	layout := p2ptest.Setup[S, I]{Seed: t.seed, Profile: netsim.Far()}
	for seat := range layout.Players {
		layout.Players[seat] = p2p.Config[S, I]{
			Game: t.Game, Wish: t.wish, Options: rollback.Options{Delay: rollback.FixedDelay(0)},
			Input: func(s *S) I { return t.script[min(int(t.tick(s)), len(t.script)-1)][seat] },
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
		switch hash := t.Game.Hash(p.StateAt(p.Confirmed())); {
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
	mode := r.Mode.String()
	if r.Duel {
		mode = duelName
	}
	text := fmt.Sprintf("%d ticks of %v, each rolled back 1 to %d ticks, then played over a lossy network with %d rollbacks\nsame: hash %016x\n",
		r.Ticks, mode, selfTestDepth, r.Rollbacks, r.Hash)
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
