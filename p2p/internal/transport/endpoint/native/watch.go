package native

import (
	"context"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
)

// watch reads something of the network again and again, off the seat's goroutine, one reading at a time.
// The zero value reads nothing.
type watch[T any] struct {
	read    func(context.Context) T
	ended   time.Time // when the last reading did
	reading job.Job[*T]
	running bool
}

// start begins a reading, unless one is under way.
func (w *watch[T]) start() {
	if w.read != nil && !w.running {
		w.running, w.reading = true, job.Start(func(ctx context.Context) *T { return new(w.read(ctx)) })
	}
}

// take returns a reading once, when it has come in. It never waits.
func (w *watch[T]) take(now time.Time) *T {
	if !w.running || w.reading.Busy() {
		return nil
	}
	w.running, w.ended = false, now
	return w.reading.Await()
}

// repeat starts a reading if the last is so old.
func (w *watch[T]) repeat(now time.Time, after time.Duration) {
	if now.Sub(w.ended) >= after {
		w.start()
	}
}

func (w *watch[T]) stop() { w.reading.Abandon() }
