package main

import (
	"strings"
	"testing"
)

func TestVersionIsOneLineOnStdout(t *testing.T) {
	var stdout, stderr strings.Builder
	if status := program().Run(t.Context(), []string{"backtrack-relay", "--version"}, &stdout, &stderr); status != 0 {
		t.Errorf("the status is %d", status)
	}
	if want := "backtrack-relay version " + release + " (protocol 2, rules 2)\n"; stdout.String() != want || stderr.Len() > 0 {
		t.Errorf("it printed %q and %q, want only %q", &stdout, &stderr, want)
	}
}
