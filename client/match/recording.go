package match

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/backtrack-game/backtrack/client/internal/archive"
)

// Recording says where replays go. Its zero value records nothing.
type Recording = archive.Place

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
