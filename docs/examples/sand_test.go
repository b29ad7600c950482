package examples_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestSandPlaysOnItsRelayThroughACrashAndItsRecordingsAgree(t *testing.T) {
	t.Setenv("RELAY_KEY", "secret")
	dir := t.TempDir()
	sand, relayPath := filepath.Join(dir, "sand.exe"), filepath.Join(dir, "relay.exe")
	goCommand(t, "sand", "build", "-o", sand)
	goCommand(t, "sand/relay", "build", "-o", relayPath)
	hosts, guests := filepath.Join(dir, "host"), filepath.Join(dir, "guest")

	relay := start(t, relayPath, "-listen", "127.0.0.1:0")
	host := start(t, sand, "-bind", "127.0.0.1", "-relay", relay.await("address="), "-seconds", "3", "-record", hosts, "host")
	invite := host.await("joins with: ")
	guest := start(t, sand, "-bind", "127.0.0.1", "-seats", guests, "join", invite)
	guest.await("they say")
	must(0, guest.cmd.Process.Kill())
	guest = start(t, sand, "-bind", "127.0.0.1", "-seats", guests, "-record", guests, "join", invite)
	if a, b := host.await("the score is "), guest.await("the score is "); a != b {
		t.Errorf("the results are %s and %s", a, b)
	}
	host.finish()
	guest.finish()

	recordings := must(filepath.Glob(filepath.Join(dir, "*", "*.btrec")))
	check := start(t, sand, append([]string{"check"}, recordings...)...)
	check.await(`ended "finished"`)
	check.await(`ended "finished"`)
	check.await("same: every hash holds up to tick 90")
	if runtime.GOOS != "windows" {
		must(0, relay.cmd.Process.Signal(os.Interrupt))
		relay.finish()
	}
}
