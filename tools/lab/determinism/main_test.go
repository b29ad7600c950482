package main

import (
	"strings"
	"testing"
)

func TestEachTickOfEachModeHasItsOwnRepeatableLine(t *testing.T) {
	const ticks = 2 * snapshotTicks
	var first, second strings.Builder
	for _, out := range []*strings.Builder{&first, &second} {
		if err := run(out, ticks); err != nil {
			t.Fatal(err)
		}
	}
	if first.String() != second.String() {
		t.Error("two runs differ")
	}
	hashes := map[string]bool{}
	for line := range strings.Lines(first.String()) {
		hashes[strings.Fields(line)[2]] = true
	}
	if len(hashes) != 4*ticks {
		t.Errorf("%d different hashes, want %d", len(hashes), 4*ticks)
	}
}
