//go:build linux && cgo && !nosdl

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// openMenu starts the game for someone who skips the lesson.
func openMenu(tb testing.TB, name string) *desktop {
	tb.Helper()
	d := openDesktop(tb, "--name "+name)
	d.see("^Lesson")
	d.do("key Escape")
	d.see("^Menu")
	return d
}

// host opens a room from the menu, and returns its code.
func (d *desktop) host() string {
	d.tb.Helper()
	d.do("key Down Down Return Return")
	return d.see(`^Hosting (\S+)`)
}

func (d *desktop) join(code string) {
	d.tb.Helper()
	d.do("key Down Down Down Return")
	d.see("^Join a game")
	d.do("type " + strings.ToLower(code))
	d.do("key Return")
	d.see("^Room: ")
}

// start has two players who are in a room begin its match.
func start(host, guest *desktop) {
	host.tb.Helper()
	for _, d := range []*desktop{host, guest} {
		d.do("key r")
	}
	for _, d := range []*desktop{host, guest} {
		d.see("^Round 1")
	}
}

// alley is a maze in which the players start face to face, so that whoever holds fire wins.
const alley = `
	#########
	#.......#
	#.......#
	#.1...2.#
	#.......#
	#.......#
	#########`

func TestSeveralMatchesInRealWindows(t *testing.T) {
	t.Parallel()
	ann, bo := openMenu(t, "Ann"), openMenu(t, "Bo")
	ann.file("backtrack/mazes/alley.txt", alley)
	code := ann.host()
	bo.join(code)
	ann.see("^Room: Ann 0-0 Bo")
	both := func(pattern string) {
		t.Helper()
		ann.see(pattern)
		bo.see(pattern)
	}

	bo.do("key t")
	bo.see("^Talking")
	bo.do("type hello")
	bo.do("key Return")
	ann.see(`^Room: .*\(Bo: hello\)`)

	// Mode, one on; First to, three back; and the last maze in the picker, which is Ann's own.
	ann.do("key Down Right Down Left Left Left Down Down Down Return")
	ann.see("^Choose a maze")
	ann.do("key Down Down Down Down Return")
	both("^Room: Ann 0-0 Bo. One-hit duel, first to 1. Maze: Alley")
	start(ann, bo)
	bo.do("keydown space")
	both("^Result: Ann 0-1 Bo")
	bo.do("keyup space key F9 key Escape")
	bo.await("a clip", func() bool {
		clips, _ := filepath.Glob(filepath.Join(bo.home, "backtrack", "clips", "*.gif"))
		return len(clips) == 1
	})

	ann.do("key Escape")
	both("^Room: Ann 0-1 Bo")
	ann.do("sleep 1 key Down Left Left Left") // the keys of the fight are ignored for a moment
	both("^Room: Ann 0-1 Bo. Classic")
	start(ann, bo)
	ann.do("keydown space keydown d")
	both("^Result: Ann 1-0 Bo")
	ann.do("keyup space keyup d key Escape")
	ann.see("^Room: Ann 1-1 Bo")

	bo.do("key Escape")
	bo.see("^Room: Ann 1-1 Bo")
	bo.do("key Escape")
	bo.see("^Leave the room")
	bo.do("sleep 1 key Down Return")
	bo.see("^Join a game")
	bo.game.signal(os.Interrupt)
	ann.see("^Hosting " + code)

	cy := openMenu(t, "Cy")
	cy.join(code)
	ann.see("^Room: Ann 0-0 Cy")
	cy.see("^Room: Ann 0-0 Cy. Classic")
	start(ann, cy)
	ann.game.signal(os.Interrupt)
	cy.see("^Result") // by forfeit
	cy.game.signal(os.Interrupt)
	for _, d := range []*desktop{ann, bo, cy} {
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
	b.Run("Latin", func(b *testing.B) { measureMemory(b, "Ann", "Bo") })
	b.Run("EastAsian", func(b *testing.B) { measureMemory(b, "さくら田中", "김민준") })
}

func measureMemory(b *testing.B, hostName, guestName string) {
	host, guest := openMenu(b, hostName), openMenu(b, guestName)
	// The settings show the name, so its font is loaded as the room opens.
	host.do("key Up Up Return")
	host.see("^Settings")
	host.do("sleep 2 key Escape Down Down")
	guest.join(host.host())
	host.see("^Room: ")
	start(host, guest)
	host.do("key F3 keydown s keydown space")
	guest.do("keydown Left keydown space")
	var most float64
	for b.Loop() {
		for range 25 {
			time.Sleep(time.Second)
			most = max(most, host.game.mebibytes("VmRSS"))
		}
	}
	host.do("key F9 sleep 4") // a clip
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(most, "MiB-in-match")
	b.ReportMetric(host.game.mebibytes("VmHWM"), "MiB-peak")
}
