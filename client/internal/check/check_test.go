package check_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/check"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
)

func save(tb testing.TB, data []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "side.btr")
	must(tb, os.WriteFile(path, data, 0o600))
	return path
}

// withVersions rewrites the preamble as a later release would.
func withVersions(file []byte, format, rules byte) []byte {
	preamble := append(slices.Clone(file[:8]), format, 0, rules, 0)
	sum := crc32.ChecksumIEEE(preamble)
	return slices.Concat(preamble, []byte{byte(sum), byte(sum >> 8), byte(sum >> 16), byte(sum >> 24)}, file[16:])
}

func TestEachUnreadableInputHasItsOwnMessageAndIsNoDesync(t *testing.T) {
	sound, err := os.ReadFile("../../testdata/v2-classic.btr")
	must(t, err)
	recorded := recording(t).end(300).written.Bytes()
	damaged := slices.Clone(sound)
	damaged[len(damaged)/2]++
	for want, paths := range map[string][]string{
		"side.btr: the file is empty":                        {save(t, nil)},
		"side.btr: this is not a Backtrack replay":           {save(t, []byte("<html>"))},
		"side.btr: the replay is damaged at byte":            {save(t, sound), save(t, damaged)},
		"format is newer than this program (version 2, and":  {save(t, withVersions(sound, 2, 1))},
		"rules are newer than this program (version 99, and": {save(t, withVersions(sound, 1, 99))},
		"cut short within its header":                        {save(t, sound[:100])},
		"two different matches":                              {save(t, sound), save(t, newRecorder(t).begin(2).end(9).written.Bytes())},
		"side.btr: the recording was cut short":              {save(t, recorded[:100])},
		"missing.btr: ":                                      {"missing.btr"},
		"unreadable: .: ":                                    {"."},
		"give one replay or two, not 3":                      {"a", "b", "c"},
	} {
		wantReport(t, check.Files(paths, nil), checker.Unreadable, want)
	}
}

func TestJSONHasTheFieldsThatScriptsRelyOn(t *testing.T) {
	whole, cut := recording(t).end(100), recording(t).crash(90)
	wrong := recording(t).spoil(10, classic.Corrupt).playTo(20).notice(16).repair(20).end(100)
	hash := func(tick int) string { return fmt.Sprintf(`"hash":"%016x"`, whole.truth[tick].Hash()) }
	for _, c := range []struct {
		result checker.Result
		want   string
	}{
		{check.Check(whole.source()), `{"verdict":"same","ticks":100,` + hash(100) + `,"truncated":false,"mode":"ricochet","finished":true}`},
		{check.Check(cut.source()), `{"verdict":"same","ticks":90,` + hash(90) + `,"truncated":true,"mode":"ricochet","finished":false}`},
		{check.Check(cut.source(), whole.source()), `{"verdict":"same","ticks":100,` + hash(100) + `,"truncated":true,"mode":"ricochet","finished":true}`},
		{
			check.Check(whole.source(), wrong.source()),
			`{"verdict":"diverged","ticks":100,` + hash(100) + `,"truncated":false,"mode":"ricochet","finished":true,"first_tick":10,` +
				`"fields":[{"name":"players[1].hp","a":"100","b":"99"}],"fields_tick":10,"cause":"state","wrong":["b"],"agrees_with":["a"]}`,
		},
		{
			check.Check(checker.File{Name: "x", Data: strings.NewReader("")}),
			`{"verdict":"unreadable","ticks":0,"hash":"0000000000000000","truncated":false,"message":"x: the file is empty"}`,
		},
	} {
		if got, err := json.Marshal(c.result); err != nil || string(got) != c.want {
			t.Errorf("got  %s (%v)\nwant %s", got, err, c.want)
		}
	}
}

type countedFile struct {
	*bufio.Writer
	writes atomic.Int64
}

func (f *countedFile) Write(data []byte) (int, error) {
	f.writes.Add(1)
	return f.Writer.Write(data)
}

func (f *countedFile) Close() error { return f.Flush() }

// saveLong records two fighters for the given time.
func saveLong(tb testing.TB, minutes int) (path string, ticks int) {
	tb.Helper()
	path, ticks = save(tb, nil), minutes*60*sim.TicksPerSecond
	file, err := os.Create(path)
	must(tb, err)
	state, out := opening(tb), &countedFile{Writer: bufio.NewWriter(file)}
	w, err := record.NewRecorder(classic.Game{}, record.Options{Create: func(record.Header) (io.WriteCloser, error) { return out, nil }})
	must(tb, err)
	w.Begin(p2p.Started{}, &state)
	bots := [2]classicbot.Bot{classicbot.NewFighter(sim.Normal, 1), classicbot.NewFighter(sim.Normal, 2)}
	for tick := 1; tick <= ticks; tick++ {
		inputs := [2]classic.Input{bots[0].Input(&state, 0), bots[1].Input(&state, 1)}
		classic.Step(&state, inputs)
		w.Confirm(rollback.Tick(tick), inputs, &state, state.Hash())
		for out.writes.Load() < int64(tick/30-100) { // it writes every 30 ticks, and must not fall behind
			runtime.Gosched()
		}
	}
	must(tb, errors.Join(w.Close(), file.Close()))
	return path, ticks
}

func TestALongCheckReportsProgressInFlatMemory(t *testing.T) {
	path, ticks := saveLong(t, 100)
	var reports []float64
	before, peak := liveBytes(), int64(0)
	result := check.Files([]string{path}, func(done float64) { reports, peak = append(reports, done), max(peak, liveBytes()) })

	wantReport(t, result, checker.Same, fmt.Sprintf("up to tick %d", ticks))
	if len(reports) < 2 || !slices.IsSorted(reports) || slices.Max(reports) > 1 {
		t.Errorf("progress went %v", reports)
	}
	if held := peak - before; held > 512<<10 {
		t.Errorf("it held %d bytes", held)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools too
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// BenchmarkVerify's target is two million ticks a second.
func BenchmarkVerify(b *testing.B) {
	for _, minutes := range []int{1, 600} {
		b.Run(fmt.Sprintf("%dmin", minutes), func(b *testing.B) {
			path, ticks := saveLong(b, minutes)
			for b.Loop() {
				if result := check.Files([]string{path}, nil); result.Verdict != checker.Same {
					b.Fatal(result)
				}
			}
			b.ReportMetric(float64(ticks)*float64(b.N)/b.Elapsed().Seconds(), "ticks/s")
		})
	}
}

// FuzzStory tells two sides' recordings any story that a recorder accepts.
func FuzzStory(f *testing.F) {
	f.Add([]byte{80, 1, 40, 2, 11, 200}, []byte{120, 2, 3, 200})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		tell := func(story []byte) *recorder {
			r := recording(t)
			for _, b := range story[:min(len(story), 24)] {
				switch amount := int32(b / 4); b % 4 {
				case 0:
					r.playTo(r.tick() + amount)
				case 1:
					r.spoil(r.tick()+1+amount, classic.Corrupt)
				case 2:
					r.notice(max(r.tick()-amount, 0))
				case 3:
					r.repair(max(r.tick()-amount, 0))
				}
			}
			return r.end(r.tick() + 1)
		}
		a, b := tell(first), tell(second)
		result := check.Check(a.source(), b.source())
		healthy := a.own[a.tick()] == a.truth[a.tick()] && b.own[b.tick()] == b.truth[b.tick()]
		if result.Verdict == checker.Unreadable || !healthy && result.Verdict != checker.Diverged {
			t.Fatalf("%+v", result)
		}
		must(t, result.WriteText(io.Discard))
		must(t, check.Trace(io.Discard, a.source(), 0, 3))
	})
}

func ExampleVerify() {
	file, err := os.ReadFile("testdata/v1-desync.btr")
	if err != nil {
		fmt.Println(err)
		return
	}
	result := check.Check(checker.File{Name: "guest.btr", Data: bytes.NewReader(file)})
	if err := result.WriteText(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// a: guest.btr: player 2 "hard bot", classic, ticks 0 to 700, finished
	//    resynced to tick 12 by the relay, which found player 2 wrong
	// tick 5: players[1].hp  a=99  b=100  (b is a fresh simulation; a is wrong)
	// diverged: first at tick 5 of 700
}
