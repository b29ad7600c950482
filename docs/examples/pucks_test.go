//go:build cgo && !nosdl

package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestPucksPassesTheSyncTest(t *testing.T) {
	bots := func(s *rules.State) [2]rules.Input {
		return [2]rules.Input{{rules.Bot(s, 0), rules.Bot(s, 1)}, {rules.Bot(s, 2), {}}}
	}
	if _, err := rollback.SyncTest(rules.Game{}, []byte{30}, 1800, 4, bots); err != nil {
		t.Error(err)
	}
}

func TestPucksPlaysOnItsRelayThroughACrashAndIsWatchedCheckedAndReplayed(t *testing.T) {
	t.Setenv("BACKTRACK_RELAY_KEY", "secret")
	t.Setenv("SDL_VIDEODRIVER", "dummy")
	t.Setenv("SDL_AUDIODRIVER", "dummy")
	dir := t.TempDir()
	goCommand(t, "pucks", "build", "-o", dir, "./...")
	pucks := func(args ...string) *program {
		return start(t, filepath.Join(dir, "pucks"), append([]string{"-bind", "127.0.0.1", "-bots", "-seconds", "3"}, args...)...)
	}
	hosts, guests := filepath.Join(dir, "host"), filepath.Join(dir, "guest")

	relay := start(t, filepath.Join(dir, "relay"), "--listen", "127.0.0.1:0", "--drain", "0s")
	host := pucks("-relay", relay.await("line="), "-record", hosts, "host")
	invite := host.await("joins with: ")
	spectator := pucks("watch", host.await("watches with: "))
	guest := pucks("-seats", guests, "join", invite)
	guest.await("playing from tick 0")
	must(0, guest.cmd.Process.Kill())
	guest = pucks("-seats", guests, "-record", guests, "join", invite)
	result := host.await("the score is ")
	host.finish()

	recordings := must(filepath.Glob(filepath.Join(hosts, "*.btrec")))
	for _, other := range []*program{guest, spectator, pucks("replay", recordings[0])} {
		if theirs := other.await("the score is "); theirs != result {
			t.Errorf("%v ended on %s, and the host on %s", other.cmd.Args, theirs, result)
		}
		other.finish()
	}

	offline := pucks("-seconds", "1", "offline")
	offline.await("the score is ")
	offline.finish()

	recordings = must(filepath.Glob(filepath.Join(dir, "*", "*.btrec")))
	check := start(t, filepath.Join(dir, "check"), recordings...)
	check.await("player 2, pucks, ticks")
	check.await("same: every hash holds up to tick 180")
	check.finish()
	unreadable := exec.CommandContext(t.Context(), filepath.Join(dir, "check"), "--json", "pucks_test.go")
	if output, _ := unreadable.Output(); unreadable.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), `"verdict":"unreadable"`) {
		t.Errorf("%v: %s", unreadable.ProcessState, output)
	}
	if runtime.GOOS != "windows" {
		must(0, relay.cmd.Process.Signal(os.Interrupt))
		relay.finish()
	}
}
