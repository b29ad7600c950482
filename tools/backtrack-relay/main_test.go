package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/daemon"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBadUsageGetsOneLineAndItsStatus(t *testing.T) {
	for want, args := range map[string][]string{
		"2 --listen is":         {"--listen", "127.0.0.1:99999"},
		"2 --max-rooms is 0":    {"--max-rooms", "0"},
		"2 --max-room-age is":   {"--max-room-age", "1ms"},
		"2 --log is":            {"--log", "xml"},
		"2 not defined":         {"--nope"},
		"2 no argument":         {"extra"},
		"2 not both":            {"--key", "a", "--key-file", "b"},
		"2 must hold one line":  {"--key-file", writeFile(t, "key", " \r\n")},
		"2 line 2":              {"--mazes", filepath.Dir(writeFile(t, "ragged.txt", "#########\n#1.2#\n"+strings.Repeat("#########\n", 6)))},
		"2 open no-such-folder": {"--mazes", "no-such-folder"},
		"2 a\ufffd[2J b":        {"--key-file", "a\x1b[2J\nb"},
		"2 needs a certificate": {"--https", "192.0.2.1:443"},
		"2 give both":           {"--tls-cert", "a"},
		"2 --domain or":         {"--domain", "relay.example.org", "--tls-cert", "a", "--tls-key", "b"},
		"2 --proxy is":          {"--https", "127.0.0.1:0", "--proxy", "nginx"},
		"2 --proxy needs":       {"--proxy", "127.0.0.1"},
		"1 must be a name like": {"--domain", "https://relay.example.org/"},
		"1 give --cert-dir":     {"--domain", "relay.example.org", "--cert-dir", filepath.Join(os.DevNull, "certs")},
		"1 not a certificate":   {"--tls-cert", writeFile(t, "cert", "junk"), "--tls-key", writeFile(t, "key", "junk")},
		"1 cannot listen":       {"--listen", "192.0.2.1:7847"},
		"1 cannot serve metric": {"--metrics", "127.0.0.1:99999"},
	} {
		var stderr strings.Builder
		status := program().Run(t.Context(), append([]string{"backtrack-relay", "--listen", "127.0.0.1:0"}, args...), io.Discard, &stderr)
		if status != int(want[0]-'0') || !strings.Contains(stderr.String(), want[2:]) || strings.Count(stderr.String(), "\n") != 1 {
			t.Errorf("%v: status %d, %q; want %q", args, status, &stderr, want)
		}
	}
}

// running is a relay program in this process.
type running struct {
	udp, https, metrics string
	stop                func()
	// wait returns the log once the program has ended with status 0.
	wait func() string
}

func start(t *testing.T, relay daemon.Program, args ...string) running {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	var work sync.WaitGroup
	work.Go(func() {
		args := append([]string{"backtrack-relay", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--log", "json"}, args...)
		if status := relay.Run(ctx, args, io.Discard, writer); status != 0 {
			t.Errorf("status %d", status)
		}
		_ = writer.Close()
	})
	var log strings.Builder
	var said struct{ UDP, TCP, Addr, Line string }
	lines := bufio.NewScanner(io.TeeReader(reader, &log))
	for said.Line == "" {
		if !lines.Scan() || json.Unmarshal(lines.Bytes(), &said) != nil {
			t.Fatal(log.String())
		}
	}
	work.Go(func() {
		for lines.Scan() {
		}
	})
	return running{udp: said.UDP, https: said.TCP, metrics: said.Addr, stop: stop, wait: func() string { work.Wait(); return log.String() }}
}

func (r running) get(path string) string {
	answer, err := http.Get("http://" + r.metrics + path)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = answer.Body.Close() }()
	body, _ := io.ReadAll(answer.Body)
	return string(body)
}

// await polls until path says want.
func (r running) await(t *testing.T, path, want string) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !strings.Contains(r.get(path), want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("%s never said %q:\n%s", path, want, r.get(path))
		}
	}
}

func TestAGatedRelayDealsForwardsReportsAndDrains(t *testing.T) {
	const key = "correct horse"
	arena := maze.BuiltIn()[0].Grid
	relay := start(t, program(), "--key", key, "--mazes", filepath.Dir(writeFile(t, "arena.txt", arena.String())), "--drain", "1h")
	network := p2p.Network{Bind: netip.MustParseAddr("127.0.0.1"), Relay: relay.udp, RelayOnly: true}
	type seat = p2p.Seat[modes.State, modes.Input]
	player := p2p.Config[modes.State, modes.Input]{
		Game: modes.Game{}, Wish: modes.Plan{}.Wish().Encode(), Input: func(*modes.State) modes.Input { return 0 },
	}
	wantRefusal := func(network p2p.Network, words string) {
		t.Helper()
		if err := p2p.Host(t.Context(), player, network, func(*seat) {}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	wantRefusal(network, "needs a key")

	ctx, leave := context.WithCancel(t.Context())
	var match sync.WaitGroup
	var hosting p2p.Hosting
	var dealt maze.Grid
	var errs [2]error
	withKey := network
	withKey.RelayKey = key
	match.Go(func() {
		errs[0] = p2p.Host(ctx, player, withKey, func(host *seat) {
			for _, event := range host.Events() {
				if event, ok := event.(p2p.Hosting); ok {
					hosting = event
					match.Go(func() { errs[1] = p2p.Join(t.Context(), event.Invite, player, network, func(*seat) {}) })
				}
			}
			if state := host.State(); state != nil {
				dealt = state.Duel.Maze.Grid
			}
		})
	})
	relay.await(t, "/metrics", `backtrack_relay_matches{path="forwarded"} 1`)
	relay.await(t, "/metrics", `backtrack_relay_drops_total{reason="needs_key"} 1`)
	relay.await(t, "/healthz", "ok")

	relay.stop()
	relay.await(t, "/healthz", "draining")
	wantRefusal(withKey, "shutting down")
	leave()
	match.Wait()
	if failure, ok := errors.AsType[*p2p.Failure](errs[1]); errs[0] != nil || !ok || failure.Reason != p2p.PeerQuit || dealt != arena {
		t.Errorf("%v; dealt\n%v", errs, dealt)
	}
	log := relay.wait()
	for _, secret := range []string{key, hosting.Code[:5], hosting.Watch[2:7]} {
		if strings.Contains(log, secret) || !strings.Contains(log, `"max-rooms":4096`) || !strings.Contains(log, `"room opened"`) {
			t.Errorf("looked for %q in:\n%s", secret, log)
		}
	}
}

func TestTheRelayLinksNeitherRendezvousService(t *testing.T) {
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for linked := range strings.Lines(string(deps)) {
		if strings.Contains(linked, "/dht") || strings.Contains(linked, "/mailbox") {
			t.Errorf("it links %s", linked)
		}
	}
}
