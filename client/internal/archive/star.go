package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/backtrack-game/backtrack/internal/inuse"
)

// starSuffix ends the name of a starred replay. A star is a change of name because
// every build keeps a replay that has been renamed, and because it shows in the folder.
const starSuffix = "_starred"

func splitExtension(path string) (stem, extension string) {
	return strings.TrimSuffix(path, filepath.Ext(path)), filepath.Ext(path)
}

// Starred reports whether a replay has been given a star, which keeps it from being pruned.
func Starred(path string) bool {
	stem, _ := splitExtension(path)
	return strings.HasSuffix(stem, starSuffix)
}

// ToggleStar gives a replay a star or takes it away, and returns its new path. It replaces no other file.
func ToggleStar(path string) (string, error) {
	stem, extension := splitExtension(path)
	renamed := stem + starSuffix + extension
	if Starred(path) {
		renamed = strings.TrimSuffix(stem, starSuffix) + extension
	}
	// A rename takes over whatever has the name, so an empty file claims it first.
	claim, err := inuse.Create(renamed)
	if err != nil {
		return path, err
	}
	if err = claim.Close(); err == nil {
		err = os.Rename(path, renamed)
	}
	if err != nil {
		return path, errors.Join(err, os.Remove(renamed))
	}
	return renamed, nil
}
