// Package check is the desync checker. It re-simulates recordings and says at
// which tick, in which field and on whose machine a match went wrong.
//
// The checking itself is done by package p2p/record.
//
// It reads a recording once, in memory that does not grow with the file. It
// must never call a file that it cannot read a desync.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/backtrack-game/backtrack/p2p/record"
)

// progressBytes is about 170,000 ticks: a few dozen reports a second.
const progressBytes = 1 << 20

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
	var files []*openSource
	var names []string
	for _, source := range sources {
		file, err := source.open()
		if err != nil {
			return unreadable(err)
		}
		files, names = append(files, file), append(names, source.Name)
	}
	a, b := files[0], files[len(files)-1]
	report, err := compare(a, b)
	if errors.Is(err, record.ErrDifferentMatches) {
		err = fmt.Errorf("%w: %s and %s", record.ErrDifferentMatches, a.describeMatch(), b.describeMatch())
	}
	if err != nil {
		return unreadable(cmp.Or(a.err, b.err, err))
	}
	result := Result{Verdict: Same, Report: report, Names: names, Rules: a.rules}
	if _, diverged := report.First(); diverged {
		result.Verdict = Diverged
	}
	return result
}

func compare(a, b *openSource) (record.Report, error) {
	if a == b {
		return record.Verify(game{}, a)
	}
	return record.Compare(game{}, a, b)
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
