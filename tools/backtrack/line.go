package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// lineNames lists the standard lines.
func lineNames() string {
	var names []string
	for _, line := range netsim.Lines(0) {
		names = append(names, line.Name)
	}
	return strings.Join(names, ", ")
}

// parseLine finds a standard line or, if there is none of that name, reads a recorded one.
func parseLine(name string) (*netsim.Line, error) {
	for _, line := range netsim.Lines(rand.Uint64()) {
		if strings.EqualFold(line.Name, name) {
			return &line, nil
		}
	}
	upPath, downPath := name, name
	if up := plainOrZipped(name + ".up"); exists(up) {
		upPath, downPath = up, plainOrZipped(name+".down")
	} else if !exists(name) {
		return nil, fmt.Errorf("there is no trace %q; the built-in lines are %s", name, lineNames())
	}
	up, err := readTrace(upPath)
	if err != nil {
		return nil, err
	}
	down, err := readTrace(downPath)
	if err != nil {
		return nil, err
	}
	return &netsim.Line{Name: filepath.Base(name), Up: up.Lane(), Down: down.Lane()}, nil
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
		return nil, fmt.Errorf("the trace %q: %w", path, err)
	}
	return trace, nil
}
