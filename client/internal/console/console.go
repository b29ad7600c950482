// Package console tells a terminal or a script what a match is doing: in words,
// and with --json as one object a line. docs/commands.md specifies the objects.
//
// It must never make a match wait, whatever becomes of the pipe it writes to, and
// never let text from a peer act on a terminal.
package console

import (
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// A Console is standard output and standard error. It is a [match.Observer], and
// is safe for concurrent use.
type Console struct {
	stdout, stderr *lineQueue
	json           bool
	invites        invites
}

var _ match.Observer = (*Console)(nil)

// New returns a console. With asJSON, stdout carries only JSON, and words go to stderr.
func New(stdout, stderr io.Writer, asJSON bool) *Console {
	asNote := func(message string) string { return "Note: " + message }
	asEvent := func(message string) string { return encode(errorEvent{"notice", "output_lost", message}) }
	if asJSON {
		return &Console{stdout: newLineQueue(plain.JSON(stdout), asEvent), stderr: newLineQueue(stderr, asNote), json: true}
	}
	return &Console{stdout: newLineQueue(stdout, asNote), stderr: newLineQueue(stderr, asNote)}
}

// Close writes what is waiting, unless the reader has stopped reading.
func (c *Console) Close() {
	var both sync.WaitGroup
	both.Go(c.stdout.close)
	both.Go(c.stderr.close)
	both.Wait()
}

// Warn prints a line on stderr.
func (c *Console) Warn(message string) { c.stderr.println(plain.Line(message)) }

// Error reports why the program is failing: a stable word, and one line for people.
func (c *Console) Error(reason, message string) {
	c.emit(errorEvent{"error", reason, plain.Line(message)})
	c.Warn("backtrack: " + message)
}

// say prints a line for people.
func (c *Console) say(format string, args ...any) {
	c.words().println(plain.Line(fmt.Sprintf(format, args...)))
}

func (c *Console) words() *lineQueue {
	if c.json {
		return c.stderr
	}
	return c.stdout
}

// emit prints one of the objects in json.go, if JSON was asked for.
func (c *Console) emit(event any) {
	if c.json {
		c.stdout.println(encode(event))
	}
}

func encode(event any) string {
	line, err := json.Marshal(event)
	if err != nil {
		panic(fmt.Sprintf("console: %#v is not JSON: %v", event, err))
	}
	return string(line)
}
