package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestALineIsNamedOrReadFromOneTraceOrTwo(t *testing.T) {
	t.Chdir(t.TempDir())
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte("70\n"))
	if err := errors.Join(err, zipper.Close()); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"both": "30\n", "lte.up": "50\n", "lte.down.gz": zipped.String(), "half.up": "50\n", "words": "10\nsoon\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	const ms = time.Millisecond
	for name, want := range map[string][2]time.Duration{"SCANS": {0, 0}, "both": {29 * ms, 29 * ms}, "lte": {49 * ms, 69 * ms}} {
		line, err := parseLine(name)
		if err != nil {
			t.Fatal(err)
		}
		up, _ := line.Up(ms)
		down, _ := line.Down(ms)
		if got := [2]time.Duration{up, down}; got != want {
			t.Errorf("%s holds a datagram for %v, want %v", name, got, want)
		}
	}
	for name, want := range map[string]string{"wobbly": "scans, bursts", "half": "half.down", "words": "line 2"} {
		if _, err := parseLine(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want a word of %q", name, err, want)
		}
	}
}
