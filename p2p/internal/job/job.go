// Package job does slow work on a goroutine of its own, so that a seat need not wait for it.
package job

import "context"

// Job is one piece of such work. The zero value has no work.
type Job[T any] struct {
	outcome chan T // nil once it has been taken
	done    chan struct{}
	cancel  context.CancelFunc
}

// Start begins work.
func Start[T any](work func(context.Context) T) Job[T] {
	ctx, cancel := context.WithCancel(context.Background())
	outcome, done := make(chan T, 1), make(chan struct{})
	go func() {
		outcome <- work(ctx)
		close(done)
	}()
	return Job[T]{outcome, done, cancel}
}

// Busy reports whether Await would have to wait.
func (j *Job[T]) Busy() bool { return j.outcome != nil && len(j.outcome) == 0 }

// Wait returns when work that has been started is done, or ctx is.
func (j *Job[T]) Wait(ctx context.Context) {
	select {
	case <-j.done:
	case <-ctx.Done():
	}
}

// Await returns the outcome once, and after that the zero value.
func (j *Job[T]) Await() (outcome T) {
	if j.outcome != nil {
		outcome, j.outcome = <-j.outcome, nil
		j.cancel()
	}
	return outcome
}

// Abandon cancels any work, and waits for it to end.
func (j *Job[T]) Abandon() {
	if j.outcome != nil {
		j.cancel()
		j.Await()
	}
}
