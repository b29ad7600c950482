package client

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/backtrack-game/backtrack/client/internal/gfx/typeset"
)

// folders are where a player's files are kept. With no data folder they are all
// empty, and nothing is kept.
type folders struct {
	replays, seats, mazes, clips, fontIndex string
	lessonMark                              string // the file that says that the lesson has been offered
}

func findFolders() (folders, error) {
	data, err := dataDir()
	if err != nil {
		return folders{}, fmt.Errorf("no data folder, so no replays and no rejoining after a crash: %w", err)
	}
	in := func(name string) string { return filepath.Join(data, "backtrack", name) }
	return folders{
		replays: in("replays"), seats: in("seats"), mazes: in("mazes"), clips: in("clips"), fontIndex: in("fonts"),
		lessonMark: in("lesson-offered"),
	}, nil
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

// useSystemFonts needs the data folder, for their index. Without it, what our own fonts lack is boxes.
func useSystemFonts() {
	if folders, err := findFolders(); err == nil {
		typeset.Enable(folders.fontIndex)
	}
}
