package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/newfile"
)

// starSuffix ends the name of a starred replay. A star is a change of name, so that it shows in the folder.
const starSuffix = "_starred"

// Starred reports whether a replay has been given a star, which puts it first in a [List].
func Starred(path string) bool { return strings.HasSuffix(stem(path), starSuffix) }

// ToggleStar gives a replay a star or takes it away, and returns its new path. It replaces no other file.
func ToggleStar(path string) (string, error) {
	renamed := stem(path) + starSuffix + filepath.Ext(path)
	if Starred(path) {
		renamed = strings.TrimSuffix(stem(path), starSuffix) + filepath.Ext(path)
	}
	// A rename takes over whatever has the name, so an empty file claims it first.
	claim, err := newfile.Create(renamed)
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
