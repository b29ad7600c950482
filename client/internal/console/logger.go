package console

import (
	"log/slog"
	"strings"
)

// Logger returns a logger that prints a line for each record on stderr, and never waits.
func (c *Console) Logger() *slog.Logger { return slog.New(slog.NewTextHandler(logLines{c}, nil)) }

// logLines takes one whole record in each Write, as slog's handlers give them.
type logLines struct{ console *Console }

func (l logLines) Write(record []byte) (int, error) {
	l.console.Warn(strings.TrimSuffix(string(record), "\n"))
	return len(record), nil
}
