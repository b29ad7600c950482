package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/tools/internal/traces"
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
	link, err := traces.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no trace %s (%w); the built-in lines are %s", plain.Quote(name), err, lineNames())
	}
	return new(link.Line()), err
}
