package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/replay"
)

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
func (p Place) create(name string, warn func(string)) (io.WriteCloser, string, error) {
	if p.File == "" {
		if err := os.MkdirAll(p.Dir, 0o700); err != nil {
			return nil, "", err
		}
		return inuse.CreateUnused(filepath.Join(p.Dir, name))
	}
	info, err := os.Stat(p.File)
	switch exists := err == nil; {
	case exists && info.IsDir():
		return inuse.CreateUnused(filepath.Join(p.File, name))
	case exists && !info.Mode().IsRegular(): // a pipe or the null device, which hold nothing to lose
		file, err := os.OpenFile(p.File, os.O_WRONLY, 0)
		return file, p.File, err
	}
	file, path, err := inuse.CreateUnused(p.File)
	if err == nil && path != p.File {
		warn(fmt.Sprintf("%s exists already, so this match is recorded to %s", p.File, path))
	}
	return file, path, err
}

// List returns the paths of the replays in a folder: those that someone has
// renamed, then the rest, newest first. A folder that does not exist has none.
func List(dir string) ([]string, error) {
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
	return IsClassic(path) || hasExtension(path, record.Extension)
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// IsClassic reports whether a path has the extension of rules 1's format.
func IsClassic(path string) bool { return hasExtension(path, replay.Extension) }
