package main

import (
	"io"
	"testing"

	"github.com/backtrack-game/backtrack/tools/internal/listing"
)

func TestTheCommandLineKeepsItsPromises(t *testing.T) {
	listing.Check(t, "testdata/flags.txt", listing.CommandLine(newApp(io.Discard, io.Discard)))
}
