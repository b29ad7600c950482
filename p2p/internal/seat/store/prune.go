package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/inuse"
)

// staleAge is twice the life of a room on a stock relay. A key that old was left by a crash and never used.
const staleAge = 48 * time.Hour

// keyName matches what [Path] makes.
var keyName = regexp.MustCompile(`^[0-9a-f]{32}-[12]\.seat$`)

// HasKeys reports whether dir has a key of any room.
func HasKeys(dir string) bool { return len(pathsIn(dir, "")) > 0 }

// pathsIn lists the files that are named as a key is, with suffix.
func pathsIn(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has none
	for _, entry := range entries {
		if key, named := strings.CutSuffix(entry.Name(), suffix); named && keyName.MatchString(key) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// prune is the one place that removes a file: a key that is released or stale and that
// no program has open, and then any memo whose key has gone.
func prune(dir string) {
	for _, path := range pathsIn(dir, "") {
		inuse.RemoveIf(path, func(file *os.File, info fs.FileInfo) bool {
			unwanted := holderOf(file) == released || time.Since(info.ModTime()) > staleAge
			return unwanted && isKeyFile(file)
		})
	}
	for _, path := range pathsIn(dir, memoSuffix) {
		inuse.RemoveIf(path, func(file *os.File, _ fs.FileInfo) bool {
			_, err := os.Lstat(strings.TrimSuffix(path, memoSuffix))
			return errors.Is(err, fs.ErrNotExist) && memoIn(file) != nil
		})
	}
}
