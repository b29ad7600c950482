// Package check is the desync checker for this game: package checker, given both formats
// of replay and the rules' own names for things. It also has the trace and the self-test.
//
// It reads a recording once, in memory that does not grow with the file.
package check

import (
	"io"

	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// progressBytes is about 170,000 ticks: a few dozen reports a second.
const progressBytes = 1 << 20

// Files checks the recordings at one or two paths. Unless progress is nil,
// a long run calls it now and then with the fraction that is done.
func Files(paths []string, progress func(done float64)) checker.Result {
	return checker.Files(paths, func(files []checker.File) checker.Result {
		meter := &meter{report: progress}
		for i, file := range files {
			meter.total += file.Size
			files[i].Data = io.TeeReader(file.Data, meter)
		}
		return verify(files...)
	})
}

// verify checks one recording, or compares two.
func verify(files ...checker.File) checker.Result {
	var last *vetted
	result := checker.Check(game{}, files, func(in io.Reader) (_ record.Source[modes.State, modes.Input], err error) {
		last, err = open(in)
		return last, err
	})
	if result.Verdict != checker.Unreadable {
		result.Played, result.Mode, result.OneHit = last.rules.Name(), last.rules.Mode, last.rules.OneHit()
	}
	return result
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
