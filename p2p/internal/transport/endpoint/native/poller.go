package native

import (
	"context"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
)

// poller reads something of the network again and again, off the seat's goroutine, one reading at a time.
// The zero value reads nothing.
type poller[T any] struct {
	read    func(context.Context) T
	ended   time.Time // when the last reading did
	reading job.Job[*T]
	running bool
}

// start begins a reading, unless one is under way.
func (p *poller[T]) start() {
	if p.read != nil && !p.running {
		p.running, p.reading = true, job.Start(func(ctx context.Context) *T { return new(p.read(ctx)) })
	}
}

// take returns a reading once, when it has come in. It never waits.
func (p *poller[T]) take(now time.Time) *T {
	if !p.running || p.reading.Busy() {
		return nil
	}
	p.running, p.ended = false, now
	return p.reading.Await()
}

// repeat starts a reading if the last is so old.
func (p *poller[T]) repeat(now time.Time, after time.Duration) {
	if now.Sub(p.ended) >= after {
		p.start()
	}
}

func (p *poller[T]) stop() { p.reading.Abandon() }
