//go:build dist && linux

package dist

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	ticks = 600
	// patience bounds any one program.
	patience = 3 * time.Minute
)

// playOnLoopback joins the reference build's duel, with a window if the copy has one, and requires the same last hash.
func (t trial) playOnLoopback(reference string, headless bool) {
	flags := []string{"--bind", "127.0.0.1", "--bot", "random", "--json"}
	host := t.start(reference, append(flags, "host", "--headless", "--ticks", fmt.Sprint(ticks))...)
	guestFlags := append([]string{"join", host.next("hosting").Invite, "--record", "guest.btrec"}, flags...)
	if headless {
		guestFlags = append(guestFlags, "--headless")
	} else {
		t.useDisplay()
	}
	guest := t.start(filepath.Join(t.dir, "backtrack"), guestFlags...)
	hosts, guests := host.next("summary"), guest.next("summary")
	if hosts.Ticks != ticks || hosts.Hash == "" || guests != hosts || guests.Desyncs > 0 {
		t.Errorf("the host ended on %+v, and the guest on %+v", hosts, guests)
	}
	must(t.T, guest.Wait())
	run(t.T, t.dir, reference, "check", "guest.btrec")
}

// playInLab has the copy take both seats of a duel by internet code, and host a browser if it holds the
// page. The NAT lab runs the programs that lie beside it.
func (t trial) playInLab(hasPage bool) {
	lab := filepath.Join(t.dir, "natlab")
	run(t.T, t.checkout, "env", "CGO_ENABLED=0", "go", "build", "-o", lab, "./tools/lab/natlab")
	t.Log(run(t.T, t.checkout, "tools/make/as-root.sh", lab, "code/mailbox"))
	if hasPage {
		t.Log(run(t.T, t.checkout, "tools/make/as-root.sh", lab, "link/lan"))
		return
	}
	host := t.start(filepath.Join(t.dir, "backtrack"), "host", "--browser", "--headless", "--bind", "127.0.0.1")
	if err := host.Wait(); err == nil || !strings.Contains(host.stderr.String(), "make build") {
		t.Errorf("with no page, host --browser ended with %v, and said %q", err, &host.stderr)
	}
}

// useDisplay gives the programs started after it a desktop of their own.
func (t trial) useDisplay() {
	server := t.start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp")
	if !server.lines.Scan() {
		t.Fatal("Xvfb did not start")
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(server.lines.Text()))
	t.Setenv("WAYLAND_DISPLAY", "none")
}

// A process runs beside the test, with none of the user's settings.
type process struct {
	*exec.Cmd
	t      trial
	lines  *bufio.Scanner
	stderr bytes.Buffer
}

func (t trial) start(program string, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	p := &process{Cmd: exec.CommandContext(ctx, program, args...), t: t}
	p.Dir, p.Stderr, p.WaitDelay = t.dir, &p.stderr, 20*time.Second
	p.Cancel = func() error { return p.Process.Signal(syscall.SIGTERM) }
	p.Env = append(os.Environ(), "XDG_CONFIG_HOME="+t.dir, "XDG_DATA_HOME="+t.dir, "SDL_AUDIODRIVER=dummy")
	stdout, err := p.StdoutPipe()
	must(t.T, err)
	must(t.T, p.Start())
	p.lines = bufio.NewScanner(stdout)
	t.Cleanup(func() {
		cancel()
		_ = p.Wait() // the test has judged whatever mattered
	})
	return p
}

// An event has the fields of --json that the trials read.
type event struct {
	Event, Invite, Hash string
	Ticks, Desyncs      int
}

// next waits for an event, and passes over any others.
func (p *process) next(name string) event {
	for p.lines.Scan() {
		var e event
		if json.Unmarshal(p.lines.Bytes(), &e) == nil && e.Event == name {
			return e
		}
	}
	err := p.Wait()
	p.t.Fatalf("%q ended with no %s event: %v\n%s", p.Args, name, err, &p.stderr)
	return event{}
}
