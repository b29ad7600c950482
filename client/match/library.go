package match

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// DefaultDirs returns the folders for replays and for seat keys, within the
// user's data folder.
func DefaultDirs() (replays, seats string, err error) {
	data := os.Getenv("XDG_DATA_HOME")
	switch {
	case filepath.IsAbs(data):
	case runtime.GOOS == "windows":
		data, err = os.UserCacheDir() // %LocalAppData%
	case runtime.GOOS == "darwin":
		data, err = os.UserConfigDir() // Application Support
	default:
		data, err = os.UserHomeDir()
		data = filepath.Join(data, ".local", "share")
	}
	if err != nil {
		return "", "", fmt.Errorf("no data folder, so no replays and no rejoining after a crash: %w", err)
	}
	return filepath.Join(data, "backtrack", "replays"), filepath.Join(data, "backtrack", "seats"), nil
}

var (
	// datedName matches what defaultName makes, and some names that people have made of those.
	datedName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d{6}_[\w.-]*_p[12](-\d+)?\.btr(ec)?$`)
	// notInNames matches what some file system or shell would trip over.
	notInNames = regexp.MustCompile(`[^\w.-]`)
)

// defaultName sorts by date. It holds nothing that a peer chose, and lacks the extension.
func defaultName(h replay.Header) string {
	version := notInNames.ReplaceAllString(h.Program, "-")
	return fmt.Sprintf("%s_%s_p%d", h.Started.Local().Format("2006-01-02_150405"), version, h.Seat+1)
}

// create opens a new file for a recording. It takes the name unless File gives one.
func (c Recording) create(name string, warn func(string)) (io.WriteCloser, string, error) {
	if c.File == "" {
		if err := os.MkdirAll(c.Dir, 0o700); err != nil {
			return nil, "", err
		}
		return inuse.CreateUnused(filepath.Join(c.Dir, name))
	}
	switch info, err := os.Stat(c.File); {
	case err != nil:
	case info.IsDir():
		return inuse.CreateUnused(filepath.Join(c.File, name))
	case !info.Mode().IsRegular(): // a pipe or the null device, which hold nothing to lose
		file, err := os.OpenFile(c.File, os.O_WRONLY, 0)
		return file, c.File, err
	}
	file, path, err := inuse.CreateUnused(c.File)
	if err == nil && path != c.File {
		warn(fmt.Sprintf("%s exists already, so this match is recorded to %s", c.File, path))
	}
	return file, path, err
}

// Replays is [AllReplays] for those of rules 1, which [LoadReplay] reads.
func Replays(dir string) ([]string, error) {
	paths, err := AllReplays(dir)
	return slices.DeleteFunc(paths, func(path string) bool { return !hasExtension(path, replay.Extension) }), err
}

// AllReplays returns the paths of the replays in a folder: those that someone has
// renamed, then the rest, newest first. A folder that does not exist has none.
func AllReplays(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var renamed, dated []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !isReplayFile(path) {
			continue
		}
		if datedName.MatchString(entry.Name()) {
			dated = append(dated, path)
		} else {
			renamed = append(renamed, path)
		}
	}
	slices.SortFunc(dated, func(a, b string) int {
		return cmp.Compare(strings.TrimSuffix(b, filepath.Ext(b)), strings.TrimSuffix(a, filepath.Ext(a)))
	})
	return append(renamed, dated...), nil
}

// isReplayFile leaves out a FIFO, which would hang whoever opened it.
func isReplayFile(path string) bool {
	if !NamesAReplay(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// NamesAReplay reports whether a path has the extension of either format.
func NamesAReplay(path string) bool {
	return hasExtension(path, replay.Extension) || hasExtension(path, record.Extension)
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}
