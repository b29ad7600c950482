package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnotherReleaseWithNoCgoPlaysThisBuildAndSaysWhatItsWindowNeeds(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays programs that are built with no race detector")
	}
	t.Parallel()
	other := filepath.Join(t.TempDir(), "other.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags", "-X main.release=99.0.0", "-o", other, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	u := newUser(t)
	startOther := func(args string, more ...string) *process {
		p := u.command(args, more...)
		p.Path = other
		return p.start()
	}
	if said := startOther("--version").wantExit(exitOK).stdout.String(); !strings.Contains(said, "99.0.0") {
		t.Errorf("its version is %q", said)
	}
	if said := startOther("play").wantExit(exitFailed).stderr.String(); !strings.Contains(said, "libsdl2-dev") {
		t.Errorf("its window says %q", said)
	}
	u.copyIn("duel.btrec", "../../client/internal/check/testdata/v2-duel.btrec")
	startOther("clip duel.btrec --to 6").wantExit(exitOK)
	host := u.start("host --ticks 60" + headless)
	wantSameEnd(60, host, startOther("join"+headless, host.next("hosting").text("invite")))
}
