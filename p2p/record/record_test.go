package record_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/inspect"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var game = toy.Large{Size: 2000, Rate: 30}

type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Close() error { return nil }

func into(file io.WriteCloser) record.Options {
	return record.Options{Create: func(record.Header) (io.WriteCloser, error) { return file, nil }, Name: "Ann\x1b", Program: "1.0"}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// script is one side's match, played with no network.
type script struct {
	id          uint64
	first, last rollback.Tick
	// tamper may change a tick's inputs before it is played, and its state after.
	press  func(rollback.Tick, *[2]toy.Input)
	tamper func(rollback.Tick, *toy.Estate)
	// noticed, unless zero, is when a desync is found. It is repaired ten ticks later.
	noticed rollback.Tick
}

func inputsAt(tick rollback.Tick) [2]toy.Input {
	return [2]toy.Input{toy.Input(tick / 7), toy.Input(tick % 3)}
}

// truth returns the state of a sound match at tick.
func truth(tick rollback.Tick) *toy.Estate {
	state := must(game.Start(nil))
	for t := range tick {
		game.Step(&state, inputsAt(t+1))
	}
	return &state
}

func (s script) play(journal p2p.Journal[toy.Estate, toy.Input]) {
	state := truth(s.first)
	journal.Begin(p2p.Started{ID: s.id, Player: rollback.Guest, PeerName: "Bo", Tick: s.first}, state)
	var evidence []toy.Estate
	for tick := s.first + 1; tick <= s.last; tick++ {
		inputs := inputsAt(tick)
		if s.press != nil {
			s.press(tick, &inputs)
		}
		game.Step(state, inputs)
		if s.tamper != nil {
			s.tamper(tick, state)
		}
		journal.Confirm(tick, inputs, state, game.Hash(state))
		switch age := s.noticed - tick; {
		case age >= 0 && age < 8:
			evidence = append(evidence, toy.Estate{})
			game.CopyState(&evidence[len(evidence)-1], state)
		case s.noticed > 0 && age == -3:
			journal.Desync(p2p.Desync{Tick: s.noticed}, evidence)
		case s.noticed > 0 && age == -10:
			state = truth(tick)
			journal.Resync(p2p.Resync{Tick: s.noticed, Confirmed: tick, Source: p2p.FromSelf, Wrong: []p2p.Party{p2p.GuestParty}}, state)
		}
	}
}

func (s script) file() []byte {
	var file memoryFile
	recorder := must(record.NewRecorder(game, into(&file)))
	s.play(recorder)
	return must(&file, recorder.Close()).Bytes()
}

func corruptAt(at rollback.Tick) func(rollback.Tick, *toy.Estate) {
	return func(tick rollback.Tick, state *toy.Estate) {
		if tick == at {
			state.Land[7] = 0
		}
	}
}

func source(file []byte) record.Source[toy.Estate, toy.Input] {
	return must(record.NewReader(game, bytes.NewReader(file)))
}

func TestAReplaySeeksAnywhereInAFewSteps(t *testing.T) {
	steps, counting := 0, game
	counting.Bug = func(*toy.Estate) { steps++ }
	replay := must(record.Open(counting, bytes.NewReader(script{id: 9, first: 50, last: 2000}.file())))
	header := record.Header{Game: "large toy", TicksPerSecond: 30, MatchID: 9, Player: rollback.Guest, Names: [2]string{"Bo", "Ann"}, Program: "1.0"}
	header.Started = replay.Header.Started
	wantEqual(t, replay.Header, header)
	if replay.Cut != nil || replay.Reason != record.ReasonLeft || time.Since(header.Started).Abs() > time.Hour {
		t.Errorf("cut by %v, ended %q, started %v", replay.Cut, replay.Reason, header.Started)
	}
	for _, seek := range [][2]rollback.Tick{{1999, 1999}, {51, 51}, {900, 900}, {899, 899}, {-5, 50}, {9999, 2000}} {
		steps = 0
		if err := replay.Seek(seek[0]); err != nil || replay.Tick() != seek[1] || steps >= 300 {
			t.Fatalf("seeking %d took %d steps to %d: %v", seek[0], steps, replay.Tick(), err)
		}
		wantEqual(t, inspect.Diff(replay.State(), truth(seek[1]), 1), nil)
	}
	if inputs, ok := replay.InputsAt(70); !ok || inputs != inputsAt(71) {
		t.Errorf("the inputs of tick 70 are %v", inputs)
	}
}

func TestATickLooksTheSameHoweverItIsReached(t *testing.T) {
	file := script{last: 450, tamper: corruptAt(290), noticed: 400}.file()
	stepped, sought := must(record.Open(game, bytes.NewReader(file))), must(record.Open(game, bytes.NewReader(file)))
	for tick := range rollback.Tick(450) {
		if err := errors.Join(stepped.Seek(tick), sought.Seek(450), sought.Seek(tick)); err != nil {
			t.Fatal(err)
		}
		wantEqual(t, inspect.Diff(stepped.State(), sought.State(), 1), nil)
	}
	wantEqual(t, inspect.Diff(stepped.State(), truth(449), 1), nil)
}

func TestARepairOfTheFirstTickCountsFromTheStart(t *testing.T) {
	var file memoryFile
	recorder := must(record.NewRecorder(game, into(&file)))
	wrong := truth(50)
	wrong.Land[7]++
	recorder.Begin(p2p.Started{Tick: 50}, wrong)
	recorder.Resync(p2p.Resync{Tick: 50, Confirmed: 50}, truth(50))
	recorder.Confirm(51, inputsAt(51), truth(51), game.Hash(truth(51)))
	replay := must(record.Open(game, bytes.NewReader(must(&file, recorder.Close()).Bytes())))
	for _, tick := range []rollback.Tick{50, 51, 50} {
		wantEqual(t, replay.Seek(tick), nil)
		wantEqual(t, inspect.Diff(replay.State(), truth(tick), 1), nil)
	}
}

func TestAFileThatIsCutOrDamagedAnywherePlaysThePartBefore(t *testing.T) {
	file := script{last: 400, tamper: corruptAt(95), noticed: 100}.file()
	last := rollback.Tick(-1)
	for size := 1; size < len(file); size += 23 {
		flipped := slices.Clone(file)
		flipped[size] ^= 4
		for want, broken := range map[error][][]byte{
			record.ErrTruncated: {file[:size], slices.Concat(file[:size], make([]byte, 300))},
			record.ErrDamaged:   {flipped},
		} {
			for _, data := range broken {
				replay, err := record.Open(game, bytes.NewReader(data))
				if err != nil && last < 0 {
					continue // it is within the first state
				}
				if err != nil || !errors.Is(replay.Cut, want) || replay.Seek(replay.Last()) != nil || replay.Last() < last-15 {
					t.Fatalf("at byte %d, want %v: %v, %+v", size, want, err, replay)
				}
				last = replay.Last()
			}
		}
	}
	report := must(record.Verify(game, source(script{last: 400}.file()[:4000])))
	if _, diverged := report.First(); diverged || !report.Recordings[0].Truncated || last < 385 {
		t.Errorf("the last cut played to tick %d; %v", last, report)
	}
}

func TestAFileThatCannotBePlayedSaysWhy(t *testing.T) {
	file := script{last: 10}.file()
	newer := slices.Clone(file)
	newer[9] = 2
	for _, c := range []struct {
		data []byte
		want error
	}{{nil, record.ErrForeign}, {[]byte("GIF89a and so on"), record.ErrForeign}, {newer, record.ErrNewerFormat}, {file[:30], record.ErrTruncated}} {
		if _, err := record.Open(game, bytes.NewReader(c.data)); !errors.Is(err, c.want) {
			t.Errorf("want %v: %v", c.want, err)
		}
	}
	if _, err := record.NewReader(toy.Game{}, bytes.NewReader(file)); !errors.Is(err, record.ErrOtherGame) || !strings.Contains(err.Error(), "large toy") {
		t.Error(err)
	}
	if _, err := record.Compare(game, source(file), source(script{id: 1, last: 10}.file())); !errors.Is(err, record.ErrDifferentMatches) {
		t.Error(err)
	}
}

func TestCompareNamesTheTickTheFieldAndTheSide(t *testing.T) {
	right := strconv.Itoa(int(truth(511).Land[7]))
	land := []record.Field{{Name: "Land[7]", A: right, B: "0"}}
	sound, wrong := script{last: 700, noticed: 515}, script{last: 700, tamper: corruptAt(511), noticed: 515}
	for name, c := range map[string]struct {
		a, b script
		want []record.Divergence
	}{
		"the same":    {script{last: 700}, script{first: 300, last: 650}, nil},
		"b is wrong":  {sound, wrong, []record.Divergence{{Tick: 511, FieldsTick: 511, Wrong: [2]bool{false, true}, Fields: land}}},
		"no evidence": {script{last: 700}, script{last: 550, tamper: corruptAt(511)}, []record.Divergence{{Tick: 511, FieldsTick: 511, Wrong: [2]bool{false, true}}}},
		"a keyframe":  {script{last: 700}, script{last: 700, tamper: corruptAt(599)}, []record.Divergence{{Tick: 599, FieldsTick: 600, Wrong: [2]bool{false, true}, Fields: land}}},
		"a third was": {sound, sound, []record.Divergence{{Tick: 515, FieldsTick: 515, Cause: record.OtherSideDiffers}}},
		"wrong alike": {wrong, wrong, []record.Divergence{{
			Tick: 511, FieldsTick: 511, Wrong: [2]bool{true, true}, AgainstFresh: true, Fields: []record.Field{{Name: "Land[7]", A: "0", B: right}},
		}}},
	} {
		t.Run(name, func(t *testing.T) {
			wantEqual(t, must(record.Compare(game, source(c.a.file()), source(c.b.file()))).Divergences, c.want)
		})
	}
}

func TestCompareTellsOtherInputsFromADesync(t *testing.T) {
	other := script{last: 100, press: func(tick rollback.Tick, inputs *[2]toy.Input) {
		if tick == 42 {
			inputs[1] = 9
		}
	}}
	first, _ := must(record.Compare(game, source(script{last: 100}.file()), source(other.file()))).First()
	if first.Tick != 42 || first.Cause != record.InputsDiffer || first.Fields[0] != (record.Field{Name: "inputs[1]", A: "0", B: "9"}) {
		t.Errorf("%+v", first)
	}
}

func TestADivergenceThatHasSpreadIsCutShortAndStaysText(t *testing.T) {
	spread := record.Divergence{Tick: 5, FieldsTick: 5, Fields: slices.Repeat([]record.Field{{Name: "x\n\x1b[2J"}}, 60)}
	text := record.Report{Last: 9, Divergences: []record.Divergence{spread}}.String()
	lines := strings.Split(text, "\n")
	wantEqual(t, lines[50:], []string{"   and 10 more fields", "diverged: first at tick 5 of 9"})
	wantEqual(t, strings.Contains(text, "\x1b"), false)
}

// stuckFile takes nothing until it is freed.
type stuckFile struct {
	memoryFile
	free chan struct{}
}

func (f *stuckFile) Write(data []byte) (int, error) {
	<-f.free
	return f.memoryFile.Write(data)
}

func TestAStuckDiskNeverHoldsUpPlayAndKeepsWhatWasQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file, started := &stuckFile{free: make(chan struct{})}, time.Now()
		recorder := must(record.NewRecorder(game, into(file)))
		script{last: 130_000}.play(recorder)
		if err := recorder.Err(); time.Since(started) > 0 || err == nil || !strings.Contains(err.Error(), "too slow") {
			t.Errorf("after %v: %v", time.Since(started), err)
		}
		if recorder.Close() == nil {
			t.Error("Close did not tell of it")
		}
		close(file.free)
		synctest.Wait()
		if replay := must(record.Open(game, bytes.NewReader(file.Bytes()))); replay.Last() < 30*30*60 || !errors.Is(replay.Cut, record.ErrTruncated) {
			t.Errorf("the file plays to tick %d: %v", replay.Last(), replay.Cut)
		}
	})
}

func TestEachMatchGetsAFileOfItsOwn(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	recorder := must(record.NewRecorder(game, record.Options{Create: record.InDir(dir)}))
	script{id: 1, last: 10}.play(recorder)
	script{id: 2, last: 20}.play(recorder)
	recorder.End("timeout")
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	var reasons []string
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*_p2"+record.Extension))) {
		reasons = append(reasons, must(record.Open(game, bytes.NewReader(must(os.ReadFile(path))))).Reason)
	}
	wantEqual(t, reasons, []string{record.ReasonLeft, "timeout"})

	recorder = must(record.NewRecorder(game, record.Options{Create: record.InDir(os.DevNull)}))
	script{last: 10}.play(recorder)
	if recorder.Close() == nil {
		t.Error("a directory that cannot be made went untold")
	}
}

var save = flag.Bool("save", false, "write the saved file, if there is none yet")

func TestASavedFileOfFormat1StillOpens(t *testing.T) {
	const path = "testdata/format-1.btrec"
	if _, err := os.Stat(path); err != nil && *save {
		must(0, os.WriteFile(path, script{id: 7, last: 400, tamper: corruptAt(95), noticed: 100}.file(), 0o600))
	}
	report := must(record.Verify(game, source(must(os.ReadFile(path)))))
	repair := p2p.Resync{Tick: 100, Confirmed: 110, Source: p2p.FromSelf, Wrong: []p2p.Party{p2p.GuestParty}}
	wantEqual(t, report.Recordings[0].Repairs, []record.Repair{{Resync: repair, Unvouched: true}})
	wantEqual(t, report.String(), `a: player 2 "Ann", large toy, ticks 0 to 400, unfinished: ended "left"
   resynced to tick 100 on the other player's word alone
tick 95: Land[7]  a=0  b=172  (b is a fresh simulation; a is wrong)
diverged: first at tick 95 of 400`)
}

// later is the same game after its version has risen, which may still read what it recorded.
type later struct {
	toy.Large
	reads bool
}

func (later) ID() (string, uint16)       { return "large toy", 5 }
func (l later) ReadsRules(v uint16) bool { return l.reads && v == 0 }

func TestARecordingOutlivesItsRulesVersionIfTheGameSaysSo(t *testing.T) {
	file := script{last: 100}.file()
	if _, err := record.Open(later{game, false}, bytes.NewReader(file)); !errors.Is(err, record.ErrOtherGame) {
		t.Errorf("a game that does not say so: %v", err)
	}
	replay := must(record.Open(later{game, true}, bytes.NewReader(file)))
	if err := replay.Seek(100); err != nil || game.Hash(replay.State()) != game.Hash(truth(100)) {
		t.Errorf("it does not play to its end: %v", err)
	}
}
