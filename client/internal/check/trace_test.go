package check_test

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/check"
	"github.com/backtrack-game/backtrack/sim/classic"
)

func trace(t *testing.T, r *recorder, first, last int32) []string {
	t.Helper()
	var text strings.Builder
	must(t, check.Trace(&text, r.source(), first, last))
	return strings.Split(strings.TrimSpace(text.String()), "\n")
}

func TestATraceHasOneLinePerEntityPerTick(t *testing.T) {
	r := recording(t).end(600)
	var want []string
	for tick, s := range r.truth {
		want = append(want, fmt.Sprintf("%d match hash=%08x ", tick, uint32(s.Hash())))
		if tick == 0 {
			want = append(want, "0 rules speed=4.5 ", "0 grid rows[0]=")
		}
		for seat, p := range s.Players {
			want = append(want, fmt.Sprintf("%d players[%d] pos.x=%v pos.y=%v ", tick, seat, p.Pos.X, p.Pos.Y))
		}
		for slot, b := range s.Bullets {
			if b.Live() {
				want = append(want, fmt.Sprintf("%d bullets[%d] pos.x=%v ", tick, slot, b.Pos.X))
			}
		}
	}
	got := trace(t, r, 0, math.MaxInt32)
	if len(got) != len(want) {
		t.Fatalf("%d lines, want %d", len(got), len(want))
	}
	for i := range got {
		if !strings.HasPrefix(got[i], want[i]) {
			t.Fatalf("got  %s\nwant %s...", got[i], want[i])
		}
	}
}

func TestTwoSidesTracesDifferOnlyWhereTheSidesDid(t *testing.T) {
	a := trace(t, recording(t).playTo(310).notice(304).repair(310).end(900), 298, 301)
	b := trace(t, recording(t).spoil(300, classic.Corrupt).playTo(310).notice(304).repair(310).end(900), 298, 301)
	var differing []string
	for i := range a {
		if a[i] != b[i] {
			differing = append(differing, strings.Fields(a[i])[:2]...)
		}
	}
	if got, want := strings.Join(differing, " "), "300 match 300 players[1] 301 match 301 players[1]"; got != want {
		t.Errorf("they differ at %s, want %s", got, want)
	}
}

func TestARangeWithNothingInItIsAnError(t *testing.T) {
	r := newRecorder(t).playTo(50).begin(1).end(100)
	for want, span := range map[string][2]int32{
		"it starts at tick 50": {0, 10},
		"it ends at tick 100":  {200, 300},
		"runs backward":        {70, 60},
	} {
		if err := check.Trace(io.Discard, r.source(), span[0], span[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
