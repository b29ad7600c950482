package main

import (
	"strings"
	"testing"
)

func TestVersionKeepsItsLineAndTellsOfTheDuelApart(t *testing.T) {
	var stdout, stderr strings.Builder
	if status := run(t.Context(), []string{"backtrack-relay", "--version"}, &stdout, &stderr); status != 0 {
		t.Errorf("the status is %d", status)
	}
	if want := "backtrack-relay version " + release + " (protocol 2, rules 1, replay 1)\n"; stdout.String() != want {
		t.Errorf("it printed %q, want %q", &stdout, want)
	}
	if !strings.Contains(stderr.String(), "rules 2, the duel") {
		t.Errorf("it added %q", &stderr)
	}
}
