package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/sim/replay"
)

const (
	// fewKept stands in for keptReplays, so that a short test prunes often.
	fewKept = 3
	// sharedDir makes the test binary the second process, and names its folder.
	sharedDir = "PRUNE_TEST_DIR"
)

// recordAt records a match with the clock at a time, and leaves its file open.
func recordAt(t *testing.T, dir string, clock time.Time, seat int, reason string) (io.Closer, string) {
	t.Helper()
	start, err := LoadClassic("../../../sim/replay/testdata/v1-classic.btr")
	if err != nil {
		t.Fatal(err)
	}
	header := replay.Header{Started: clock, Seat: seat, Program: "0.1.0"}
	file, path, err := Place{Dir: dir}.create(defaultName(header)+replay.Extension, nil)
	if err != nil {
		t.Fatal(err)
	}
	state := start.State()
	w, err := replay.Begin(file, header, &state)
	if err == nil {
		err = w.End(reason)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, path
}

func mustClose(t *testing.T, file io.Closer) {
	t.Helper()
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
}

// playSecondProcess records a match and prunes at each time that it is sent, and answers with the file.
func playSecondProcess(t *testing.T, dir string) {
	for clocks := bufio.NewScanner(os.Stdin); clocks.Scan(); {
		clock, err := time.Parse(time.RFC3339, clocks.Text())
		if err != nil {
			t.Fatal(err)
		}
		file, path := recordAt(t, dir, clock, 1, Finished)
		mustClose(t, file)
		prune(dir, fewKept, clock)
		fmt.Println(path)
	}
}

// startSecondProcess returns a function that has it play, and one that waits for the file.
func startSecondProcess(t *testing.T, dir string) (play func(time.Time), file func() string) {
	second := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	second.Env = append(os.Environ(), sharedDir+"="+dir)
	clocks, inErr := second.StdinPipe()
	out, outErr := second.StdoutPipe()
	if err := errors.Join(inErr, outErr, second.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(clocks.Close(), second.Wait()); err != nil {
			t.Error(err)
		}
	})
	paths := bufio.NewScanner(out)
	play = func(clock time.Time) {
		if _, err := fmt.Fprintln(clocks, clock.Format(time.RFC3339)); err != nil {
			t.Fatal(err)
		}
	}
	return play, func() string {
		if !paths.Scan() || filepath.Dir(paths.Text()) != dir {
			t.Fatalf("the second process says %q", paths.Text())
		}
		return paths.Text()
	}
}

// renames are ways to keep a replay that leave its name looking like the game's own.
var renames = [][2]string{
	{"_0.1.0_", "_the_final_"}, {"_0.1.0_", "_0.1.0_KEEP_"}, {"_0.1.0_", "_0.1.1_"}, {"_0.1.0_", "__"},
	{"20", "19"}, {".btr", "-2.btr"}, {".btr", ".BTR"}, {"_p1", "_p2"}, {"20", "best 20"},
}

// A shelf is what a test knows of a folder of replays.
type shelf struct {
	dates    []time.Time          // of every match played
	expiring map[string]time.Time // the files that may go once they are old
	kept     []string             // those that never may
	pruned   int
}

func (s *shelf) add(path string, started time.Time) {
	s.dates, s.expiring[path] = append(s.dates, started), started
}

func (s *shelf) keep(was, is string) {
	delete(s.expiring, was)
	s.kept = append(s.kept, is)
}

// audit fails unless whatever has gone had enough matches between it and now.
func (s *shelf) audit(t *testing.T, now time.Time) {
	t.Helper()
	for _, path := range s.kept {
		if _, err := os.Stat(path); err != nil {
			t.Fatal(err)
		}
	}
	for path, started := range s.expiring {
		if _, err := os.Stat(path); err == nil {
			continue
		}
		newer := 0
		for _, date := range s.dates {
			if date.After(started) && !date.After(now) {
				newer++
			}
		}
		if newer < fewKept {
			t.Fatalf("%s has gone at %v, with only %d newer", path, now, newer)
		}
		delete(s.expiring, path)
		s.pruned++
	}
}

func TestNothingElseGoesWhateverTheNamesTheClockAndAnotherProcessDo(t *testing.T) {
	if dir := os.Getenv(sharedDir); dir != "" {
		playSecondProcess(t, dir)
		return
	}
	const rounds = 150
	dir, random := t.TempDir(), rand.New(rand.NewPCG(11, 0))
	playThere, fileThere := startSecondProcess(t, dir)
	s, year := shelf{expiring: map[string]time.Time{}}, 2026
	for round := range rounds {
		if random.IntN(8) == 0 {
			year = 2001 + random.IntN(40)
		}
		here := time.Date(year, time.June, 1, 0, round, 0, 0, time.UTC)
		there := here.Add(time.Second)
		playThere(there)

		fate, reason := random.IntN(8), Finished
		if fate == 0 {
			reason = "timeout"
		}
		file, path := recordAt(t, dir, here, 0, reason)
		s.add(path, here)
		if fate == 1 { // still in use
			t.Cleanup(func() { mustClose(t, file) })
		} else {
			mustClose(t, file)
		}
		switch fate {
		case 0, 1:
			s.keep(path, path)
		case 2, 3, 4:
			rename := renames[random.IntN(len(renames))]
			renamed := filepath.Join(dir, strings.Replace(filepath.Base(path), rename[0], rename[1], 1))
			if err := os.Rename(path, renamed); err != nil {
				t.Fatal(err)
			}
			s.keep(path, renamed)
		}
		prune(dir, fewKept, here)
		s.add(fileThere(), there)
		s.audit(t, there)
	}
	if s.pruned < rounds/3 {
		t.Errorf("only %d were pruned", s.pruned)
	}
}
