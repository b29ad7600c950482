package daemon

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/relay"
)

const (
	// A flood writes at most linesPerSecond after the first logBurst: under 50 MB a day.
	linesPerSecond = 5
	logBurst       = 100
	// logPatience is how long a stopping relay waits for a log that takes nothing.
	logPatience = time.Second
)

// eventLog writes the loop's lines from another goroutine. Lines beyond the
// rate or the queue are counted, and the count goes out with the next one.
type eventLog struct {
	logger  *slog.Logger
	limiter *rate.Limiter
	queue   chan line

	mutex   sync.Mutex
	omitted int
	stopped bool
}

type line struct {
	message string
	attrs   []slog.Attr
}

func newEventLog(logger *slog.Logger) *eventLog {
	return &eventLog{logger: logger, limiter: rate.NewLimiter(linesPerSecond, logBurst), queue: make(chan line, 2*logBurst)}
}

// start writes lines until the function that it returns is called.
func (l *eventLog) start() (stop func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		l.write()
	}()
	return func() {
		l.mutex.Lock()
		l.stopped = true
		close(l.queue)
		l.mutex.Unlock()
		select {
		case <-done:
		case <-time.After(logPatience):
		}
	}
}

func (l *eventLog) write() {
	for line := range l.queue {
		l.logger.LogAttrs(context.Background(), slog.LevelInfo, line.message, line.attrs...)
	}
}

func (l *eventLog) observe(event relay.Event) {
	if !l.limiter.Allow() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.omitted++
		return
	}
	var attrs []slog.Attr
	if event.Room != 0 {
		attrs = append(attrs, slog.Uint64("room", event.Room))
	}
	if event.Reason != "" {
		attrs = append(attrs, slog.String("reason", string(event.Reason)))
	}
	l.add(string(event.Kind), attrs...)
}

func (l *eventLog) add(message string, attrs ...slog.Attr) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.stopped {
		return
	}
	if l.omitted > 0 {
		attrs = append(attrs, slog.Int("lines_omitted", l.omitted))
	}
	select {
	case l.queue <- line{message, attrs}:
		l.omitted = 0
	default:
		l.omitted++
	}
}
