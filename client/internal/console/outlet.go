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

// An outlet writes lines from its own goroutine, so that a full pipe or a paused
// terminal holds up nobody. When it falls too far behind it drops the oldest,
// because the last lines say how the match ended, and says so in their place.
type outlet struct {
	mu     sync.Mutex
	closed bool
	queue  chan string
	lost   atomic.Int64
	done   chan struct{}
}

// newOutlet takes a function that makes a line of its own message.
func newOutlet(w io.Writer, asLine func(message string) string) *outlet {
	o := &outlet{queue: make(chan string, maxQueuedLines), done: make(chan struct{})}
	go func() {
		defer close(o.done)
		for line := range o.queue {
			if lost := o.lost.Swap(0); lost > 0 {
				line = asLine(fmt.Sprintf("%d lines were not read in time, and are left out", lost)) + "\n" + line
			}
			_, _ = io.WriteString(w, line) // with the reader gone, there is nobody to tell
		}
	}()
	return o
}

func (o *outlet) println(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for !o.closed {
		select {
		case o.queue <- line + "\n":
			return
		default:
		}
		select {
		case <-o.queue:
			o.lost.Add(1)
		default:
		}
	}
}

func (o *outlet) close() {
	o.mu.Lock()
	if !o.closed {
		o.closed = true
		close(o.queue)
	}
	o.mu.Unlock()
	select {
	case <-o.done:
	case <-time.After(drainPatience):
	}
}
