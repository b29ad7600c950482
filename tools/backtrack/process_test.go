package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/daemon"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// asProgram makes the test binary act as the program, which saves building it.
const asProgram = "RUN_AS_BACKTRACK"

// patience bounds every process. Nothing waits this long unless it has failed.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Args[0] = "backtrack"
		main()
	}
	// Whoever runs the tests may have flags of their own in the environment.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "BACKTRACK_") {
			_ = os.Unsetenv(name) // it fails only for a name that cannot be set
		}
	}
	os.Exit(m.Run())
}

// A user runs the program, with a home of their own and only loopback to talk to.
type user struct {
	tb   testing.TB
	home string
	env  []string
	// patience is how long any of their processes may run.
	patience time.Duration
}

func newUser(tb testing.TB, env ...string) *user {
	home := tb.TempDir()
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SDL_") || strings.HasPrefix(entry, "WAYLAND_")
	})
	return &user{tb, home, slices.Concat(inherited, []string{
		asProgram + "=1", "BACKTRACK_BIND=127.0.0.1", "SDL_AUDIODRIVER=dummy", "SDL_VIDEODRIVER=none",
		"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_DATA_HOME=" + home, "XDG_CACHE_HOME=" + home, "AppData=" + home,
	}, env), patience}
}

// file writes a file in the user's home, and returns its path.
func (u *user) file(name, content string) string {
	path := filepath.Join(u.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.tb.Fatal(err)
	}
	return path
}

// An event is one line of --json.
type event map[string]any

func (e event) text(field string) string {
	text, _ := e[field].(string)
	return text
}

// A process is the program, running.
type process struct {
	*exec.Cmd
	tb             testing.TB
	stdout, stderr bytes.Buffer // whole once wait has returned
	events         chan event
	wait           func()
}

// command prepares the program, with arguments split at spaces.
func (u *user) command(args string, more ...string) *process {
	self, err := os.Executable()
	if err != nil {
		u.tb.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(u.tb.Context(), u.patience)
	u.tb.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, self, append(strings.Fields(args), more...)...), tb: u.tb, events: make(chan event, 1000)}
	p.Env, p.Dir, p.Stderr = u.env, u.home, &p.stderr
	return p
}

func (u *user) start(args string, more ...string) *process { return u.command(args, more...).start() }

func (p *process) start() *process {
	lines, stdout := io.Pipe()
	if p.Stdout == nil {
		p.Stdout = io.MultiWriter(&p.stdout, stdout)
	}
	if err := p.Start(); err != nil {
		p.tb.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { stdout.CloseWithError(p.Wait()) })
	running.Go(func() {
		defer close(p.events)
		for scanner := bufio.NewScanner(lines); scanner.Scan(); {
			if e := (event{}); json.Unmarshal(scanner.Bytes(), &e) == nil {
				p.events <- e
			}
		}
	})
	p.wait = running.Wait
	p.tb.Cleanup(p.wait)
	return p
}

// next waits for an event, and passes over any others.
func (p *process) next(name string) event {
	p.tb.Helper()
	for e := range p.events {
		if e["event"] == name {
			return e
		}
	}
	p.wait()
	p.tb.Fatalf("%q ended with no %s event:\n%s%s", p.Args[1:], name, &p.stdout, &p.stderr)
	return nil
}

func (p *process) signal(signal os.Signal) {
	p.tb.Helper()
	if err := p.Process.Signal(signal); err != nil {
		p.tb.Fatal(err)
	}
}

// wantExit waits for the process to end.
func (p *process) wantExit(status int) *process {
	p.tb.Helper()
	if p.wait(); p.ProcessState.ExitCode() != status {
		p.tb.Fatalf("%q: %v, want exit status %d\n%s%s", p.Args[1:], p.ProcessState, status, &p.stdout, &p.stderr)
	}
	return p
}

// wantSameEnd waits for processes to succeed on one tick and hash, and returns
// the first one's summary.
func wantSameEnd(ticks int, processes ...*process) (first event) {
	for _, p := range processes {
		p.tb.Helper()
		summary := p.next("summary")
		if p.wantExit(exitOK); first == nil {
			first = summary
		}
		if summary["ticks"] != float64(ticks) || summary.text("hash") == "" || summary["hash"] != first["hash"] {
			p.tb.Errorf("%q ended on %v, want tick %d and hash %v", p.Args[1:], summary, ticks, first["hash"])
		}
	}
	return first
}

// wantServed waits for a guest to finish a match with a host who stays, and to leave the seat open.
func wantServed(ticks int, host, guest *process) {
	host.tb.Helper()
	theirs := wantSameEnd(ticks, guest)
	var ours, vacated event
	// A summary waits for the disk, so the two come in either order.
	for e := range host.events {
		switch e["event"] {
		case "summary":
			ours = e
		case "vacated":
			vacated = e
		}
		if ours != nil && vacated != nil {
			break
		}
	}
	if ours["hash"] != theirs["hash"] || vacated["reason"] != "peer_left" {
		host.tb.Fatalf("the host said %v and %v, and the guest %v", ours, vacated, theirs)
	}
}

// startRelay runs a relay on loopback until the test ends, and returns its address.
func startRelay(t *testing.T) string {
	config := relay.Config{Games: []referee.Game{referee.For(modes.Game{})}, MaxState: modes.MaxState}
	d, err := daemon.Listen(netip.MustParseAddr("127.0.0.1"), 0, config, daemon.Web{}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := d.Run(t.Context(), 0); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return d.Addr().String()
}
