// Package check is the desync checker. It re-simulates recordings and says at
// which tick, in which field and on whose machine a match went wrong.
//
// It reads the replays of rules 1 and the recordings of the duel. The checking
// of both is done by package p2p/record.
//
// It reads a recording once, in memory that does not grow with the file. It
// must never call a file that it cannot read a desync.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/backtrack-game/backtrack/p2p/record"
)

// ErrDifferentMatches is two recordings that cannot be compared.
var ErrDifferentMatches = errors.New("the files are recordings of two different matches")

// progressBytes is about 170,000 ticks: a few dozen reports a second.
const progressBytes = 1 << 20

// Source is a recording to check.
type Source struct {
	Name string // for messages
	Data io.Reader
}

// Files checks the recordings at one or two paths, as [Verify] or [Compare]
// does. Unless progress is nil, a long run calls it now and then with the
// fraction that is done.
func Files(paths []string, progress func(done float64)) (result Result) {
	if len(paths) != 1 && len(paths) != 2 {
		return unreadable(fmt.Errorf("give one replay or two, not %d", len(paths)))
	}
	meter := &meter{report: progress}
	var sources []Source
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return unreadable(named(path, err))
		}
		defer func() {
			if err := file.Close(); err != nil && result.Err == nil {
				result = unreadable(named(path, err))
			}
		}()
		if info, err := file.Stat(); err == nil {
			meter.total += info.Size()
		}
		sources = append(sources, Source{path, io.TeeReader(file, meter)})
	}
	return run(sources...)
}

// Verify re-simulates one recording and checks every hash in it. In a
// divergence, a is the recording and b is the fresh simulation.
func Verify(a Source) Result { return run(a) }

// Compare verifies both sides' recordings of a match and compares them, tick by
// tick, wherever they overlap.
func Compare(a, b Source) Result { return run(a, b) }

func run(sources ...Source) Result {
	format := sniff(&sources[0])
	if len(sources) == 2 && sniff(&sources[1]) != format {
		return mixedRules(sources)
	}
	return format.check(sources)
}

// mixedRules explains two files that are not of one format.
func mixedRules(sources []Source) Result {
	for _, source := range sources {
		if alone := run(source); alone.Verdict == Unreadable {
			return alone
		}
	}
	return unreadable(fmt.Errorf("%w: only one of %s and %s is of a duel", ErrDifferentMatches, sources[0].Name, sources[1].Name))
}

func (r *rules[S, I]) check(sources []Source) Result {
	var files []*namedSource[S, I]
	for _, source := range sources {
		file, err := r.open(source)
		if err != nil {
			return unreadable(err)
		}
		files = append(files, file)
	}
	a, b := files[0], files[len(files)-1]
	if a.Header().MatchID != b.Header().MatchID {
		return unreadable(fmt.Errorf("%w: %s and %s", ErrDifferentMatches, a.describeMatch(), b.describeMatch()))
	}
	report, err := r.compare(a, b)
	if err != nil {
		return unreadable(cmp.Or(a.err, b.err, err))
	}
	result := newResult(report, sources)
	result.Rules = r.world(a.start).Rules
	return result
}

func (r *rules[S, I]) compare(a, b record.Source[S, I]) (record.Report, error) {
	if a == b {
		return record.Verify(r, a)
	}
	return record.Compare(r, a, b)
}

func (s *namedSource[S, I]) describeMatch() string {
	return fmt.Sprintf("%s (match %016x, %s UTC)", s.name, s.Header().MatchID, s.Header().Started.UTC().Format(time.DateTime))
}

// named puts a file's name before an error, once.
func named(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// meter counts the bytes that are read, to report progress.
type meter struct {
	report      func(done float64)
	read, total int64
}

func (m *meter) Write(data []byte) (int, error) {
	before := m.read
	m.read += int64(len(data))
	if m.report != nil && m.read <= m.total && m.read/progressBytes != before/progressBytes {
		m.report(float64(m.read) / float64(m.total))
	}
	return len(data), nil
}
