package archive

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"

	"github.com/backtrack-game/backtrack/client/internal/newfile"
	"github.com/backtrack-game/backtrack/p2p/record"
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
	open func() namedFile
}

// full reports whether the place takes no more recordings. One that a player has named has no limit.
func (p Place) full() bool { return p.File == "" && Size(p.Dir) >= FolderLimit }

// notInNames matches what some file system or shell would trip over.
var notInNames = regexp.MustCompile(`[^\w.-]`)

// defaultName sorts by date. It holds nothing that a peer chose.
func defaultName(h record.Header) string {
	version := notInNames.ReplaceAllString(h.Program, "-")
	return fmt.Sprintf("%s_%s_p%d%s", h.Started.Local().Format("2006-01-02_150405"), version, h.Player+1, record.Extension)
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

type namedFile interface {
	io.WriteCloser
	Name() string
}

// A replayFile has just been created. It publishes its path once there is something to find there.
type replayFile struct {
	namedFile
	path *atomic.Pointer[string]
}

func (f *replayFile) Write(data []byte) (int, error) {
	n, err := f.namedFile.Write(data)
	if err == nil {
		f.path.Store(new(f.Name()))
	}
	return n, err
}

// Close removes a file that took nothing. A full disk would otherwise gain an empty one at every match.
func (f *replayFile) Close() error {
	closeErr := f.namedFile.Close()
	if info, err := os.Lstat(f.Name()); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return errors.Join(closeErr, os.Remove(f.Name()))
	}
	return closeErr
}
