//go:build !js

package client

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/backtrack-game/backtrack/client/internal/check"
	"github.com/backtrack-game/backtrack/client/internal/console"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A Report is what a check found: words for people, and JSON for scripts.
type Report interface {
	WriteText(io.Writer) error
	json.Marshaler
}

// Check verifies one replay, or compares two and names the tick and field that differ.
// The report explains any error, which is of bad input if a file cannot be read.
func Check(paths []string) (Report, error) {
	progress := console.NewProgress(os.Stderr, "Checking")
	defer progress.Clear()
	result := check.Files(paths, progress.Show)
	return result, errorFor(result.Verdict)
}

// MaxSelfTestTicks is the longest [SelfTest].
const MaxSelfTestTicks = check.MaxSelfTestTicks

// SelfTest checks this build with no replay: bots play a match, which is rolled back on every
// tick, and then played over a lossy simulated network. Any report explains the error.
func SelfTest(mode modes.Mode, ticks int32, seed uint64) (Report, error) {
	progress := console.NewProgress(os.Stderr, "Testing")
	defer progress.Clear()
	result, err := check.SelfTest(mode, ticks, seed, progress.Show)
	if err != nil {
		return nil, badUsage(err)
	}
	return result, errorFor(result.Verdict)
}

func errorFor(verdict checker.Verdict) error {
	if verdict == checker.Same {
		return nil
	}
	return &Error{Reason: string(verdict), BadInput: verdict == checker.Unreadable}
}

// Trace prints every entity of a replay at every tick from first to last, for diff.
func Trace(w io.Writer, path string, first, last int32) error {
	file, err := os.Open(path)
	if err == nil {
		err = check.Trace(w, checker.File{Name: file.Name(), Data: file}, first, last)
		err = errors.Join(err, file.Close())
	}
	switch failed, ok := errors.AsType[*fs.PathError](err); {
	case err == nil, errors.Is(err, syscall.EPIPE): // head has seen enough
		return nil
	case ok && failed.Op == "write":
		return noOutput(err)
	}
	return badReplay(err)
}
