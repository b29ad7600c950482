package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// inShell runs the program from a shell script, in which it is "$@".
func (p *process) inShell(script string) *process {
	p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, p.Args...)
	return p
}

func TestAHangUpEndsAHostPolitelyUnlessItIsUnderNohup(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.command("host --ticks 30" + headless).inShell(`exec nohup "$@"`).start()
	invitation := host.next("hosting").text("invite")
	host.signal(syscall.SIGHUP)
	wantSameEnd(30, u.start("join"+headless, invitation), host)

	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("these tests are under nohup themselves")
	}
	host = u.start("host" + headless)
	host.next("hosting")
	host.signal(syscall.SIGHUP)
	host.wantExit(exitOK)
}

func TestTheFirstSignalEndsAWaitForAFIFO(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"watch --headless", "maze", "host --headless --maze", "check", "check --trace"} {
		u := newUser(t)
		fifo := filepath.Join(u.home, "fifo")
		if err := unix.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		p := u.start(args, fifo)
		// This returns once the program has the other end, and is waiting to read.
		silent, err := os.OpenFile(fifo, os.O_WRONLY, 0)
		if err != nil {
			t.Fatal(err)
		}
		p.signal(syscall.SIGTERM)
		p.wait()
		if err := silent.Close(); err != nil || p.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
			t.Errorf("%s: %v, %v", args, p.ProcessState, err)
		}
	}
}

// openTerminal returns the two ends of a pseudo-terminal.
func openTerminal(t *testing.T) (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("this system has no pseudo-terminals: ", err)
	}
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	if err = errors.Join(err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)); err != nil {
		t.Fatal(err)
	}
	if terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = keyboard.Close() })
	return keyboard, terminal
}

func TestAHostInTheBackgroundRunsAndReadsWhatIsTypedAfterFg(t *testing.T) {
	t.Parallel()
	keyboard, terminal := openTerminal(t)
	host := newUser(t).command("host --internet --headless --stun", listen(t).LocalAddr().String())
	host.inShell(`set -m; "$@" & read -r line; fg`)
	host.Stdin, host.Stdout, host.Stderr = terminal, terminal, terminal
	host.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	host.start()
	if err := terminal.Close(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(patience, func() { _, _ = keyboard.WriteString("\n\x03") }).Stop() // so that a failure ends
	screen := bufio.NewScanner(keyboard)
	for _, step := range []struct{ await, thenType string }{
		{"and press Enter, for invites", "to the foreground\naddresses\n"},
		{"backtrack join BT1-", "no reply\n"},
		{"That reply code cannot be used", "\x03"},
	} {
		for !strings.Contains(screen.Text(), step.await) {
			if !screen.Scan() {
				t.Fatalf("the terminal never showed %q", step.await)
			}
		}
		if _, err := keyboard.WriteString(step.thenType); err != nil {
			t.Fatal(err)
		}
	}
	host.wantExit(exitOK)
}

func TestQuittingAFrozenCopyLeavesTheKeyOfTheOneThatRejoined(t *testing.T) {
	t.Parallel()
	ann, bo := newUser(t), newUser(t)
	host := ann.start("host --ticks 36000" + headless)
	join := "join " + host.next("hosting").text("invite") + headless
	frozen := bo.start(join)
	frozen.next("started")
	frozen.signal(syscall.SIGSTOP)
	host.next("interrupted")

	second := bo.start(join)
	second.next("started")
	host.next("resumed")
	second.signal(os.Kill)
	second.wait()
	frozen.signal(syscall.SIGTERM)
	frozen.signal(syscall.SIGCONT)
	frozen.wait()

	third := bo.start(join)
	third.next("started")
	third.signal(os.Interrupt)
	third.wantExit(exitOK)
	if keys, err := os.ReadDir(filepath.Join(bo.home, "backtrack", "seats")); err != nil || len(keys) > 0 {
		t.Errorf("left %v, %v", keys, err)
	}
}
