package p2p_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
)

// The tests here use real sockets and files. Whole matches on a simulated network are in internal/scenario.

func TestMain(m *testing.M) {
	const jsEventLoop = "runtime.handleEvent" // the runtime's own, under js/wasm
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction(jsEventLoop))
}

type config = p2p.Config[toy.State, toy.Input]

func wantReason(t *testing.T, err error, reason p2p.Reason, words ...string) {
	t.Helper()
	failure, ok := errors.AsType[*p2p.Failure](err)
	if !ok || failure.Reason != reason {
		t.Fatalf("got %#v, want the reason %s", err, reason)
	}
	for _, word := range words {
		if !strings.Contains(failure.Message, word) {
			t.Errorf("%q does not say %q", failure.Message, word)
		}
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
