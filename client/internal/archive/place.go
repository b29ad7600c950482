package archive

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/backtrack-game/backtrack/internal/newfile"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// A Place is where recordings go. Its zero value records nothing.
type Place struct {
	// File, if set, is where a recording goes, with a number added if the name is taken.
	File string
	// Dir is where recordings go otherwise, until they take [FolderLimit].
	Dir string
	// Program is the version of this program.
	Program string

	// open replaces the disk in tests.
	open func() (file io.WriteCloser, path string, err error)
}

// full reports whether the place takes no more recordings. One that a player has named has no limit.
func (p Place) full() bool { return p.File == "" && Size(p.Dir) >= FolderLimit }

// notInNames matches what some file system or shell would trip over.
var notInNames = regexp.MustCompile(`[^\w.-]`)

// defaultName sorts by date. It holds nothing that a peer chose, and lacks the extension.
func defaultName(h replay.Header) string {
	version := notInNames.ReplaceAllString(h.Program, "-")
	return fmt.Sprintf("%s_%s_p%d", h.Started.Local().Format("2006-01-02_150405"), version, h.Seat+1)
}

// create opens a new file for a recording. It takes the name unless File gives
// one, and reports whether that was taken.
func (p Place) create(name string) (file *os.File, taken bool, err error) {
	if p.File == "" {
		if err = os.MkdirAll(p.Dir, 0o700); err == nil {
			file, err = newfile.CreateUnused(filepath.Join(p.Dir, name))
		}
		return file, false, err
	}
	info, err := os.Stat(p.File)
	switch exists := err == nil; {
	case exists && info.IsDir():
		file, err = newfile.CreateUnused(filepath.Join(p.File, name))
	case exists && !info.Mode().IsRegular(): // a pipe or the null device, which hold nothing to lose
		file, err = os.OpenFile(p.File, os.O_WRONLY, 0)
	default:
		file, err = newfile.CreateUnused(p.File)
		taken = err == nil && file.Name() != p.File
	}
	return file, taken, err
}

// removeIfEmpty is for a file that was just created and could not be written. A
// full disk would otherwise gain an empty one at every match.
func removeIfEmpty(path string) {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		_ = os.Remove(path) // the player is told of the write that failed
	}
}
