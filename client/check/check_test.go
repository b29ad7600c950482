package check_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/check"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
	"github.com/backtrack-game/backtrack/sim/replay"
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
	sound := recording(t).end(300).file.Bytes()
	damaged := slices.Clone(sound)
	damaged[len(damaged)/2]++
	for want, paths := range map[string][]string{
		"side.btr: the file is empty":                        {save(t, nil)},
		"side.btr: this is not a Backtrack replay":           {save(t, []byte("<html>"))},
		"side.btr: the replay is damaged at byte":            {save(t, sound), save(t, damaged)},
		"format is newer than this program (version 2, and":  {save(t, withVersions(sound, 2, 1))},
		"rules are newer than this program (version 99, and": {save(t, withVersions(sound, 1, 99))},
		"cut short within its header":                        {save(t, sound[:100])},
		"two different matches":                              {save(t, sound), save(t, newRecorder(t).begin(2).end(9).file.Bytes())},
		"missing.btr: ":                                      {"missing.btr"},
		"unreadable: .: ":                                    {"."},
		"give one replay or two, not 3":                      {"a", "b", "c"},
	} {
		wantReport(t, check.Files(paths, nil), check.Unreadable, want)
	}
}

func TestJSONHasTheFieldsThatScriptsRelyOn(t *testing.T) {
	whole, cut := recording(t).end(100), recording(t).playTo(100)
	wrong := recording(t).spoil(10, sim.Corrupt).playTo(20).notice(16).repair(20).end(100)
	hash := func(tick int) string { return fmt.Sprintf(`"hash":"%016x"`, whole.truth[tick].Hash()) }
	for _, c := range []struct {
		result check.Result
		want   string
	}{
		{check.Verify(whole.source()), `{"verdict":"same","ticks":100,` + hash(100) + `,"truncated":false,"mode":"ricochet","finished":true}`},
		{check.Verify(cut.source()), `{"verdict":"same","ticks":90,` + hash(90) + `,"truncated":true,"mode":"ricochet","finished":false}`},
		{check.Compare(cut.source(), whole.source()), `{"verdict":"same","ticks":100,` + hash(100) + `,"truncated":true,"mode":"ricochet","finished":true}`},
		{
			check.Compare(whole.source(), wrong.source()),
			`{"verdict":"diverged","ticks":100,` + hash(100) + `,"truncated":false,"mode":"ricochet","finished":true,"first_tick":10,` +
				`"fields":[{"name":"players[1].hp","a":"100","b":"99"}],"fields_tick":10,"cause":"state","wrong":["b"]}`,
		},
		{
			check.Verify(check.Source{Name: "x", Data: strings.NewReader("")}),
			`{"verdict":"unreadable","ticks":0,"hash":"0000000000000000","truncated":false,"finished":false,"message":"x: the file is empty"}`,
		},
	} {
		if got, err := json.Marshal(c.result); err != nil || string(got) != c.want {
			t.Errorf("got  %s (%v)\nwant %s", got, err, c.want)
		}
	}
}

// saveLong records two fighters for the given time.
func saveLong(tb testing.TB, minutes int) (path string, ticks int) {
	tb.Helper()
	path, ticks = save(tb, nil), minutes*60*sim.TicksPerSecond
	file, err := os.Create(path)
	must(tb, err)
	state, out := opening(tb), bufio.NewWriter(file)
	w, err := replay.Begin(out, replay.Header{}, &state)
	must(tb, err)
	bots := [2]bot.Bot{bot.NewFighter(bot.Normal, 1), bot.NewFighter(bot.Normal, 2)}
	for range ticks {
		inputs := [2]sim.Input{bots[0].Input(&state, 0), bots[1].Input(&state, 1)}
		sim.Step(&state, inputs)
		if err := w.Tick(inputs, &state); err != nil {
			tb.Fatal(err)
		}
	}
	must(tb, w.End("finished"))
	must(tb, out.Flush())
	must(tb, file.Close())
	return path, ticks
}

func TestALongCheckReportsProgressInFlatMemory(t *testing.T) {
	path, ticks := saveLong(t, 90)
	var reports []float64
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result := check.Files([]string{path}, func(done float64) { reports = append(reports, done) })
	runtime.ReadMemStats(&after)

	wantReport(t, result, check.Same, fmt.Sprintf("up to tick %d", ticks))
	if len(reports) < 2 || !slices.IsSorted(reports) || slices.Max(reports) > 1 {
		t.Errorf("progress went %v", reports)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 512<<10 {
		t.Errorf("it allocated %d bytes", allocated)
	}
}

// BenchmarkVerify's targets are two million ticks a second, and no more memory
// for ten hours than for one minute.
func BenchmarkVerify(b *testing.B) {
	for _, minutes := range []int{1, 600} {
		b.Run(fmt.Sprintf("%dmin", minutes), func(b *testing.B) {
			path, ticks := saveLong(b, minutes)
			b.ReportAllocs()
			for b.Loop() {
				if result := check.Files([]string{path}, nil); result.Verdict != check.Same {
					b.Fatal(result)
				}
			}
			b.ReportMetric(float64(ticks)*float64(b.N)/b.Elapsed().Seconds(), "ticks/s")
		})
	}
}

// FuzzStory tells two sides' recordings any story that a Writer accepts.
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
					r.spoil(r.tick()+1+amount, sim.Corrupt)
				case 2:
					r.notice(r.tick() - amount)
				case 3:
					r.repair(max(r.tick()-amount, 0))
				}
			}
			return r.end(r.tick() + 1)
		}
		a, b := tell(first), tell(second)
		result := check.Compare(a.source(), b.source())
		healthy := a.own[a.tick()] == a.truth[a.tick()] && b.own[b.tick()] == b.truth[b.tick()]
		if result.Verdict == check.Unreadable || !healthy && result.Verdict != check.Diverged {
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
	result := check.Verify(check.Source{Name: "guest.btr", Data: bytes.NewReader(file)})
	if err := result.WriteText(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// a: guest.btr: player 2 "hard bot", classic, ticks 0 to 700, finished
	//    resynced to tick 12 by the relay, which found player 2 wrong
	// tick 5: players[1].hp  a=99  b=100  (b is a fresh simulation; a is wrong)
	// diverged: first at tick 5 of 700
}
