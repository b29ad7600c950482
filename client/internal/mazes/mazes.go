// Package mazes holds the mazes that a player can choose from: the built-in ones,
// and those in a folder of their own. It must never overwrite or remove a file
// there, and no file there may keep the others from being offered.
package mazes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/newfile"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim/maze"
)

const (
	// maxFiles is how many maze files are read. Package maze bounds the size of each.
	maxFiles = 200
	// maxEntries bounds the search for them, in a folder that holds much else.
	maxEntries = 5000
)

// Extensions are those of a maze's file.
var Extensions = []string{".txt", ".maze"}

// A Maze is one that a player can choose.
type Maze struct {
	Name   string // safe to draw
	Path   string // empty if it is built in
	Layout maze.Layout
}

// Load returns the built-in mazes and then those in dir, by name, and what is wrong
// with each file that it skipped. A folder that does not exist has none.
func Load(dir string) (mazes []Maze, skipped []error) {
	for _, arena := range maze.BuiltIn() {
		mazes = append(mazes, Maze{Name: arena.Name, Layout: arena.Layout})
	}
	names, err := mazeFiles(dir)
	if err != nil {
		skipped = append(skipped, err)
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		layout, err := read(path)
		if err != nil {
			skipped = append(skipped, fmt.Errorf("%s: %w", name, err))
			continue
		}
		mazes = append(mazes, Maze{plain.Line(strings.TrimSuffix(name, filepath.Ext(name))), path, layout})
	}
	return mazes, skipped
}

// mazeFiles returns the names to read. With an error, they are only some of those there.
func mazeFiles(dir string) ([]string, error) {
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.IsDir() { // a FIFO would hang whoever opened it
		return nil, fmt.Errorf("%s: it is not a folder", dir)
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	names, err := folder.Readdirnames(maxEntries + 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if err = errors.Join(err, folder.Close()); len(names) > maxEntries {
		err = fmt.Errorf("some files: only %d in the folder are looked at", maxEntries)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !isMazeName(name) })
	slices.Sort(names)
	if len(names) > maxFiles {
		return names[:maxFiles], fmt.Errorf("%s and all after it: only %d mazes are read", names[maxFiles], maxFiles)
	}
	return names, err
}

func isMazeName(name string) bool {
	hidden := strings.HasPrefix(name, ".")
	return !hidden && slices.Contains(Extensions, strings.ToLower(filepath.Ext(name)))
}

func read(path string) (maze.Layout, error) {
	// To open a FIFO would be to wait for its other end.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return maze.Layout{}, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // Load names the file
	}
	if err != nil {
		return maze.Layout{}, err
	}
	layout, err := maze.ReadLayout(file)
	return layout, errors.Join(err, file.Close())
}

// keeping is held while a maze is kept, so that two presses make one file.
var keeping sync.Mutex

// Keep puts a maze in dir, in a new file named for the time. If the player has that
// very maze already, it writes nothing and returns that one.
func Keep(dir string, layout maze.Layout, now time.Time) (kept Maze, isNew bool, err error) {
	return keepAs(dir, now.Format("kept-2006-01-02-1504"), layout)
}

// Adopt is [Keep] for a file from elsewhere, whose name it takes.
func Adopt(dir, name string, content []byte) (Maze, error) {
	layout, err := maze.ReadLayout(bytes.NewReader(content))
	if err != nil {
		return Maze{}, fmt.Errorf("%s: %w", name, err)
	}
	kept, _, err := keepAs(dir, newfile.Stem(name), layout)
	return kept, err
}

func keepAs(dir, name string, layout maze.Layout) (kept Maze, isNew bool, err error) {
	keeping.Lock()
	defer keeping.Unlock()
	if dir == "" {
		return Maze{}, false, errors.New("there is no data folder")
	}
	mazes, _ := Load(dir)
	if i := slices.IndexFunc(mazes, func(m Maze) bool { return m.Layout == layout }); i >= 0 {
		return mazes[i], false, nil
	}
	const extension = ".txt"
	path, err := newfile.Save(filepath.Join(dir, name+extension), []byte(layout.String()))
	if err != nil {
		return Maze{}, false, err
	}
	return Maze{strings.TrimSuffix(filepath.Base(path), extension), path, layout}, true, nil
}
