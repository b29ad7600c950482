//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
)

const (
	// maxLines bounds the output that is kept of one program.
	maxLines = 200
	// shownLines is how many of the last of them a failure shows.
	shownLines = 20
)

// command runs a program to its end, and returns its output.
func (w *world) command(stdin string, args ...string) string {
	cmd := exec.CommandContext(w.ctx, args[0], args[1:]...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.failf("%s: %v\n%s%s", strings.Join(args, " "), err, stdin, output)
	}
	return string(output)
}

func (m *machine) within(args []string) []string {
	return append([]string{"ip", "netns", "exec", m.namespace}, args...)
}

// run is command on the machine.
func (m *machine) run(stdin string, args ...string) string {
	return m.world.command(stdin, m.within(args)...)
}

// waitForPort returns once something on the machine listens on a UDP port.
func (m *machine) waitForPort(port int)    { m.waitForListener("--udp", port) }
func (m *machine) waitForTCPPort(port int) { m.waitForListener("--tcp", port) }

func (m *machine) waitForListener(protocol string, port int) {
	for m.run("", "ss", "-Hnl", protocol, "sport", "=", fmt.Sprint(port)) == "" {
		time.Sleep(50 * time.Millisecond)
	}
}

// process is a program that runs beside the scenario.
type process struct {
	on    *machine
	args  []string
	cmd   *exec.Cmd
	stdin io.Writer
	// events has each line of output that is a JSON object, and is closed after the last.
	events chan event
	// lines is whole once ended is closed.
	lines []string
	ended chan struct{}
}

// event has the fields of `backtrack --json` that the lab reads.
type event struct {
	Event, Code, Invite, Watch, Reply, Path, Hash, Reason, Mode string
	Stage, Message, Link                                        string
	WebSocket                                                   bool
	RTT                                                         float64 `json:"rtt_ms"`
	InternetCode                                                string  `json:"internet_code"`
	ByAddress                                                   string  `json:"by_address"`
	WatchByAddress                                              string  `json:"watch_by_address"`
	Stalled                                                     int     `json:"stalled_ticks"`
	MaxRollback                                                 int     `json:"max_rollback"`
	Ticks                                                       int
	line                                                        []byte
}

func (m *machine) start(args ...string) *process {
	w, line := m.world, m.within(args)
	p := &process{on: m, args: args, cmd: exec.CommandContext(w.ctx, line[0], line[1:]...), events: make(chan event, maxLines), ended: make(chan struct{})}
	p.cmd.Env = slices.Concat(p.cmd.Environ(), w.env, m.env, []string{"XDG_DATA_HOME=" + m.file("data"), "XDG_CACHE_HOME=" + m.file("cache")})
	output, input := io.Pipe()
	p.cmd.Stdout, p.cmd.Stderr = input, input
	var err error
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		w.failf("starting %s: %v", args[0], err)
	}
	w.processes = append(w.processes, p)
	go func() { input.CloseWithError(p.cmd.Wait()) }()
	go p.read(output)
	return p
}

func (p *process) read(output io.Reader) {
	defer close(p.ended)
	defer close(p.events)
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 && len(p.lines) < maxLines {
			p.lines = append(p.lines, time.Now().Format("04:05.000 ")+strings.TrimSpace(string(line)))
			if e := (event{line: line}); json.Unmarshal(fromFirefox(line), &e) == nil {
				p.events <- e
			}
		}
		if err != nil {
			return
		}
	}
}

func (p *process) transcript() string {
	const indent = "        "
	return indent + strings.Join(p.lines[max(len(p.lines)-shownLines, 0):], "\n"+indent)
}

// await passes over events until one is wanted.
func (p *process) await(what string, wanted func(event) bool) event {
	for e := range p.events {
		if wanted(e) {
			return e
		}
	}
	p.on.world.failf("%s never reported %s", p.on.role, what)
	return event{}
}

func (p *process) next(name string) event {
	return p.await("the event "+name, func(e event) bool { return e.Event == name })
}

func (p *process) awaitPath(path string) {
	p.await("a "+path+" path", func(e event) bool { return e.Event == "path" && e.Path == path })
}

func (p *process) awaitNotice(reason p2p.Reason, words string) {
	p.await("that "+words, func(e event) bool { return e.Reason == string(reason) && strings.Contains(e.Message, words) })
}

func (p *process) signal(signal os.Signal) {
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.on.world.failf("signalling %s: %v", p.on.role, err)
	}
}

func (p *process) kill() {
	p.signal(os.Kill)
	<-p.ended
}

func (p *process) wantExit(status int) {
	if <-p.ended; p.cmd.ProcessState.ExitCode() != status {
		p.on.world.failf("%s: %v, want exit status %d", p.on.role, p.cmd.ProcessState, status)
	}
}

// said reports whether a program that has ended printed text.
func (p *process) said(text string) bool {
	<-p.ended
	return strings.Contains(strings.Join(p.lines, "\n"), text)
}

func (p *process) wantSaid(text string) {
	if !p.said(text) {
		p.on.world.failf("%s never said %q", p.on.role, text)
	}
}

func (p *process) typeLine(line string) {
	if _, err := fmt.Fprintln(p.stdin, line); err != nil {
		p.on.world.failf("typing at %s: %v", p.on.role, err)
	}
}
