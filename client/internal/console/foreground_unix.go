//go:build unix

package console

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// foregroundPoll is how soon after fg a job reads again. No signal tells a running job of it.
const foregroundPoll = 200 * time.Millisecond

// inForeground makes a terminal wait for the foreground, and leaves any other input as it is.
func inForeground(in io.Reader) io.Reader {
	file, ok := in.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return in
	}
	// A read from the background then fails, where it would have stopped the match.
	signal.Ignore(syscall.SIGTTIN)
	return terminal{file}
}

type terminal struct{ file *os.File }

func (t terminal) Read(data []byte) (int, error) {
	for {
		n, err := t.file.Read(data)
		if !errors.Is(err, syscall.EIO) {
			return n, err
		}
		time.Sleep(foregroundPoll)
	}
}
