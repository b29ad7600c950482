// Package client is the game as the programs run it, in a window, in a browser or at a terminal.
//
// A program makes one [Client]. To play, it loads the player's [Game], lays its flags
// over that, and calls one of the game's methods: Menu, PlayBot, PlayTwo, Demo, Host,
// Join or Watch, or for js/wasm InBrowser. Each runs to its end, and must be called from
// the main goroutine.
// [Check], [SelfTest], [Trace] and [Client.Clip] work on replays, with no game or window.
//
// The package must never read a flag or end the process.
package client

import (
	"context"
	"io/fs"
	"os"

	"github.com/backtrack-game/backtrack/client/internal/console"
)

// A Program is what the client needs from whoever runs it.
type Program struct {
	// Release is written into replays.
	Release string
	// PageFiles is the game's web page, for a host to serve on request, or nil if the build lacks it.
	PageFiles fs.FS
	// Page is where a static copy of that is, unless the settings name another. It may be empty.
	Page string
	// JSON keeps stdout for JSON, and sends the words for people to stderr.
	JSON bool
	// CatchSignals is called when there may be a peer to say goodbye to. Until release
	// is called, a request to stop must end the context that it returned, and not the process.
	CatchSignals func(context.Context) (_ context.Context, release func())
}

// A Client is one run of a program. It owns stdout and stderr, and never waits for either.
type Client struct {
	program Program
	console *console.Console
}

// New returns a client, which must be closed.
func New(program Program) *Client {
	return &Client{program: program, console: console.New(os.Stdout, os.Stderr, program.JSON)}
}

// Close writes what is waiting, unless the reader has stopped reading.
func (c *Client) Close() { c.console.Close() }

// Warn prints a line on stderr.
func (c *Client) Warn(message string) { c.console.Warn(message) }

// PrintError says why the program is failing, unless that has been said.
func (c *Client) PrintError(e *Error) {
	if e.Err != nil {
		c.console.Error(e.Reason, e.Err.Error())
	}
}
