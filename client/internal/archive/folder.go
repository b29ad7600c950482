package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/newfile"
	"github.com/backtrack-game/backtrack/p2p/record"
)

const (
	// FolderLimit is the size at which the default folder takes no more replays, so
	// that guests cannot fill a disk. It is about 950 hours of duels.
	FolderLimit = 2 * GB
	// GB is a gigabyte, as disks are sold.
	GB int64 = 1e9
	// blockSize is the least that a file takes of most disks. Counting it bounds the number of replays too.
	blockSize = 4096
)

// datedName matches what defaultName makes, and some names that people have made of those.
var datedName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d{6}_[\w.-]*_p[12](-\d+)?\.btr(ec)?$`)

// List returns the paths of the replays in a folder: those that someone has starred or
// renamed, then the rest, newest first. It opens none. A folder that does not exist has none.
func List(dir string) ([]string, error) {
	entries, err := replaysIn(dir)
	var renamed, dated []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); datedName.MatchString(entry.Name()) {
			dated = append(dated, path)
		} else {
			renamed = append(renamed, path)
		}
	}
	slices.SortFunc(dated, func(a, b string) int { return strings.Compare(stem(b), stem(a)) })
	return append(renamed, dated...), err
}

// Size returns how many bytes the replays in a folder take, as far as it can be read.
func Size(dir string) (total int64) {
	entries, _ := replaysIn(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			total += max(info.Size(), blockSize)
		}
	}
	return total
}

// replaysIn returns them in order of name.
func replaysIn(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !NamesAReplay(entry.Name()) || !isFile(dir, entry) }), err
}

// isFile leaves out a folder, and a FIFO, which would hang whoever opened it.
func isFile(dir string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type().IsRegular()
	}
	target, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && target.Mode().IsRegular()
}

// stem returns a path less its extension.
func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// NamesAReplay reports whether a path has the extension of either format.
func NamesAReplay(path string) bool {
	return slices.Contains(Extensions, strings.ToLower(filepath.Ext(path)))
}

// Extensions are those of the two formats.
var Extensions = []string{record.Extension, btrExtension}

// Adopt copies a replay from elsewhere into a folder, byte for byte, and returns its path
// there. It refuses a file that is no replay, and makes no second copy of one that it has.
func Adopt(dir, name string, content []byte) (path string, err error) {
	if _, err := load(bytes.NewReader(content)); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	extension := btrExtension
	if isRecording(bufio.NewReader(bytes.NewReader(content))) {
		extension = record.Extension
	}
	path = filepath.Join(dir, newfile.Stem(name)+extension)
	if kept, err := os.ReadFile(path); err == nil && bytes.Equal(kept, content) {
		return path, nil
	}
	return newfile.Save(path, content)
}
