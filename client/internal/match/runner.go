package match

import (
	"context"
	"sync/atomic"
	"time"
)

// maxCommands is far more than a person can ask for between two ticks.
const maxCommands = 64

// A runner is what every kind of match has: a goroutine, a way to hand it work,
// and the status that it last published.
type runner[Status any] struct {
	status   atomic.Pointer[Status]
	commands chan func()
	stop     context.CancelFunc
	done     chan struct{}
}

// start publishes first, then calls run on the match's goroutine.
func (r *runner[Status]) start(first *Status, run func(context.Context)) {
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	r.commands, r.done = make(chan func(), maxCommands), make(chan struct{})
	r.status.Store(first)
	go func() {
		defer close(r.done)
		run(ctx)
	}()
}

// Status returns the match as it now stands. It never waits.
func (r *runner[Status]) Status() *Status { return r.status.Load() }

// Done is closed once the match has stopped and let go of everything it held.
func (r *runner[Status]) Done() <-chan struct{} { return r.done }

// Leave asks the match to stop. It never waits.
func (r *runner[Status]) Leave() { r.stop() }

// Close leaves the match and waits until it is done.
func (r *runner[Status]) Close() {
	r.stop()
	<-r.done
}

// send has the match's goroutine run a command. If that has stopped or is
// swamped, the command is dropped, as a key press would be.
func (r *runner[Status]) send(command func()) {
	select {
	case r.commands <- command:
	default:
	}
}

// obey runs the commands that are waiting.
func (r *runner[Status]) obey() {
	for range len(r.commands) {
		(<-r.commands)()
	}
}

// maxLate is how far behind the clock a match may fall and still catch up. After
// a longer gap, such as a laptop's sleep, it goes on from where it stopped.
const maxLate = 250 * time.Millisecond

// beat calls tick each time one is due, and runs commands in between, until ctx
// ends. The time between ticks is what period returns; zero means none are due.
func (r *runner[Status]) beat(ctx context.Context, period func() time.Duration, tick func(due time.Time)) {
	last := time.Now()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		every := period()
		if timer.Stop(); every > 0 {
			timer.Reset(time.Until(last.Add(every)))
		}
		select {
		case <-ctx.Done():
			return
		case command := <-r.commands:
			if command(); every == 0 {
				last = time.Now()
			}
		case <-timer.C:
			if last = last.Add(every); time.Since(last) > maxLate {
				last = time.Now()
			}
			tick(last)
		}
	}
}
