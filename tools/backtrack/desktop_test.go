//go:build linux && cgo && !nosdl

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A desktop is a virtual X server with the game's window on it. Each player has
// their own, so that both can hold keys at once.
type desktop struct {
	*user
	game   *process
	window string
}

func openDesktop(tb testing.TB, args string) *desktop {
	tb.Helper()
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil {
			tb.Skipf("%s is not installed, so no real window can be driven", tool)
		}
	}
	server := exec.CommandContext(tb.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // so that it removes its socket
	announced, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = server.Wait() }) // it always ends by being cancelled
	number, err := bufio.NewReader(announced).ReadString('\n')
	if err != nil {
		tb.Fatal("Xvfb did not start:", err)
	}

	d := &desktop{user: newUser(tb, "DISPLAY=:"+strings.TrimSpace(number),
		"SDL_VIDEODRIVER=x11", "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0")}
	d.game = d.start(args)
	d.await("a window", func() bool {
		d.window, _ = d.xdotool("search", "--onlyvisible", "--name", " - Backtrack$")
		return d.window != ""
	})
	d.do("windowfocus --sync " + d.window)
	return d
}

func (d *desktop) xdotool(args ...string) (string, error) {
	command := exec.CommandContext(d.tb.Context(), "xdotool", args...)
	command.Env = d.env
	out, err := command.Output()
	return strings.TrimSpace(string(out)), err
}

func (d *desktop) do(args string) {
	d.tb.Helper()
	if _, err := d.xdotool(strings.Fields(args)...); err != nil {
		d.tb.Fatalf("xdotool %s: %v", args, err)
	}
}

func (d *desktop) await(what string, done func() bool) {
	d.tb.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			title, _ := d.xdotool("getwindowname", d.window)
			d.tb.Fatalf("waited in vain for %s; the title is %q", what, title)
		}
	}
}

// see waits until the window's title, which names the screen, matches a pattern.
// It returns the pattern's last group.
func (d *desktop) see(pattern string) string {
	d.tb.Helper()
	var found []string
	d.await(pattern, func() bool {
		title, _ := d.xdotool("getwindowname", d.window)
		found = regexp.MustCompile(pattern).FindStringSubmatch(title)
		return found != nil
	})
	return found[len(found)-1]
}

// hostAndJoin takes two players from the menu into a classic match in the maze Pillars.
func hostAndJoin(tb testing.TB) (host, guest *desktop) {
	tb.Helper()
	host, guest = openDesktop(tb, "--name Ann"), openDesktop(tb, "--name Bo")
	for _, d := range []*desktop{host, guest} {
		d.see("^Lesson")
		d.do("key Escape")
		d.see("^Menu")
	}
	// Host a game; the last row, Maze, and in its picker two on from Random; Mode, two on from Duel; Create the game.
	host.do("key Down Down Return Up Return Right Right Return Up Right Right Down Down Return")
	host.see("^Hosting")
	guest.do("key Down Down Down Return")
	guest.see("^Join a game")
	guest.do("type " + strings.ToLower(host.see(`^Hosting (\S+)`)))
	guest.do("key Return")
	host.see("^Round 1: Ann 0-0 Bo")
	guest.see("^Round 1: Ann 0-0 Bo")
	return host, guest
}

func TestTwoWindowsPlayFromTheMenuToAFinishedRound(t *testing.T) {
	t.Parallel()
	host, guest := hostAndJoin(t)
	// Walls stop both in one corner, so it does not matter when the keys land:
	// Ann goes down the left side, and Bo along the bottom, firing at her.
	host.do("keydown s")
	guest.do("keydown Left keydown space")
	host.see("Ann 0-1 Bo")
	guest.see("Ann 0-1 Bo")

	guest.do("keyup Left keyup space key Escape Up Return")
	guest.see("^Join a game")
	host.see("^Match stopped")
	for _, d := range []*desktop{host, guest} {
		d.game.signal(os.Interrupt)
		d.game.wantExit(exitOK)
	}
}

func TestAWindowPlaysTheDuelAndTheMouseAimsAndFires(t *testing.T) {
	t.Parallel()
	room := filepath.Join(t.TempDir(), "room.txt")
	if err := os.WriteFile(room, []byte(`
		###########
		#.1.......#
		#.........#
		#.........#
		#.......2.#
		#.........#
		###########`), 0o600); err != nil {
		t.Fatal(err)
	}
	d := openDesktop(t, "play --local --maze "+room)
	d.see("^Round 1")
	// Player 2 is here, on none of the keyboard's eight lines. Classic ignores the mouse's aim.
	d.do("mousemove --window " + d.window + " 898 458 mousedown 1")
	d.see("Player 1 1-0")
}

// BenchmarkResidentMemory reports what a host's window holds during a match, and
// the most it ever held. The target is under 80 MiB in a match.
func BenchmarkResidentMemory(b *testing.B) {
	host, guest := hostAndJoin(b)
	host.do("key F3 keydown s keydown space")
	guest.do("keydown Left keydown space")
	mebibytes := func(field string) float64 {
		status, err := os.ReadFile("/proc/" + strconv.Itoa(host.game.Process.Pid) + "/status")
		if err != nil {
			b.Fatal(err)
		}
		kibibytes, err := strconv.Atoi(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(string(status))[1])
		if err != nil {
			b.Fatal(err)
		}
		return float64(kibibytes) / 1024
	}
	var most float64
	for b.Loop() {
		for range 25 {
			time.Sleep(time.Second)
			most = max(most, mebibytes("VmRSS"))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(most, "MiB-in-match")
	b.ReportMetric(mebibytes("VmHWM"), "MiB-peak")
}
