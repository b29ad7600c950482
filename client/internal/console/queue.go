package console

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxQueuedLines is more than a long, troubled match prints in all.
	maxQueuedLines = 1024
	// drainPatience is how long an exit waits for a reader that has stopped reading.
	drainPatience = 2 * time.Second
)

// A lineQueue writes lines from its own goroutine, so that a full pipe or a paused
// terminal holds up nobody. When it falls too far behind it drops the oldest,
// because the last lines say how the match ended, and says so in their place.
type lineQueue struct {
	mu     sync.Mutex
	closed bool
	lines  chan string
	lost   atomic.Int64
	done   chan struct{}
}

// newLineQueue takes a function that makes a line of its own message.
func newLineQueue(w io.Writer, asLine func(message string) string) *lineQueue {
	q := &lineQueue{lines: make(chan string, maxQueuedLines), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for line := range q.lines {
			if lost := q.lost.Swap(0); lost > 0 {
				line = asLine(fmt.Sprintf("%d lines were not read in time, and are left out", lost)) + "\n" + line
			}
			_, _ = io.WriteString(w, line) // with the reader gone, there is nobody to tell
		}
	}()
	return q
}

func (q *lineQueue) println(line string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed {
		select {
		case q.lines <- line + "\n":
			return
		default:
		}
		select {
		case <-q.lines:
			q.lost.Add(1)
		default:
		}
	}
}

func (q *lineQueue) close() {
	q.mu.Lock()
	if !q.closed {
		q.closed = true
		close(q.lines)
	}
	q.mu.Unlock()
	select {
	case <-q.done:
	case <-time.After(drainPatience):
	}
}
