package match

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p"
)

// Recording says where replays go. Its zero value records nothing.
type Recording struct {
	// File, if set, is where the replay goes. It is never overwritten: if the
	// name is taken, as it is in a rematch, a number is added.
	File string
	// Dir is where replays go otherwise, named by date and version, until it is full.
	Dir string
	// Program is the version of this program.
	Program string
}

// begin starts a recording. Notify may be called from any goroutine.
func (r Recording) begin(match p2p.Started, names [2]string, start *modes.State, notify func(p2p.Notice)) *archive.Recorder {
	return archive.Place{File: r.File, Dir: r.Dir, Program: r.Program}.Begin(match, names, start, notify)
}

// DefaultDirs returns the folders for replays and for seat keys, within the
// user's data folder.
func DefaultDirs() (replays, seats string, err error) {
	data, err := dataDir()
	if err != nil {
		return "", "", fmt.Errorf("no data folder, so no replays and no rejoining after a crash: %w", err)
	}
	return filepath.Join(data, "backtrack", "replays"), filepath.Join(data, "backtrack", "seats"), nil
}

func dataDir() (string, error) {
	if chosen := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(chosen) {
		return chosen, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir() // Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}
