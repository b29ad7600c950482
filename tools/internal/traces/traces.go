// Package traces reads recorded links from files, for the demo and the benchmark.
package traces

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// A Link is what could be sent each way, and when.
type Link struct {
	Name     string
	Up, Down netsim.Trace
}

// Read reads name.up and name.down or, if there is no such pair, the one file name for both ways.
// Any may end in .gz. If there is neither, the error is [fs.ErrNotExist].
func Read(name string) (link Link, err error) {
	upPath, downPath := name, name
	if up := plainOrZipped(name + ".up"); exists(up) {
		upPath, downPath = up, plainOrZipped(name+".down")
	}
	link.Name = filepath.Base(name)
	if link.Up, err = readTrace(upPath); err == nil {
		link.Down, err = readTrace(downPath)
	}
	return link, err
}

// Line returns the link as a simulated network plays it.
func (l Link) Line() netsim.Line {
	return netsim.Line{Name: l.Name, Up: l.Up.Lane(), Down: l.Down.Lane()}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func plainOrZipped(path string) string {
	if exists(path + ".gz") {
		return path + ".gz"
	}
	return path
}

func readTrace(path string) (trace netsim.Trace, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	var text io.Reader = file
	if filepath.Ext(path) == ".gz" {
		text, err = gzip.NewReader(file)
	}
	if err == nil {
		trace, err = netsim.ReadTrace(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the trace %s: %w", plain.Quote(path), err)
	}
	return trace, nil
}
