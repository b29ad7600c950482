package examples_test

import (
	"bufio"
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience is far beyond what any program here takes on a busy machine.
const patience = 2 * time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func goCommand(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
}

// program is a running process, and all that it has printed.
type program struct {
	t     *testing.T
	cmd   *exec.Cmd
	lines *bufio.Scanner
	said  []string
}

func start(t *testing.T, path string, args ...string) *program {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	p := &program{t: t, cmd: exec.CommandContext(ctx, path, args...)}
	p.lines = bufio.NewScanner(must(p.cmd.StdoutPipe()))
	p.cmd.Stderr = p.cmd.Stdout
	must(0, p.cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait() // it has been killed, or finish has judged it
	})
	return p
}

// await returns what follows words in the next line that has them.
func (p *program) await(words string) string {
	p.t.Helper()
	for p.lines.Scan() {
		p.said = append(p.said, p.lines.Text())
		if _, rest, found := strings.Cut(p.lines.Text(), words); found {
			return rest
		}
	}
	p.t.Fatalf("%v never said %q, but:\n%s", p.cmd.Args, words, strings.Join(p.said, "\n"))
	return ""
}

// finish requires the program to end well.
func (p *program) finish() {
	p.t.Helper()
	for p.lines.Scan() {
		p.said = append(p.said, p.lines.Text())
	}
	if err := p.cmd.Wait(); err != nil {
		p.t.Errorf("%v: %v\n%s", p.cmd.Args, err, strings.Join(p.said, "\n"))
	}
}
