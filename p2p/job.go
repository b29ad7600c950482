package p2p

import "context"

// job is slow work on a goroutine of its own, so that a seat need not wait for
// it. The zero value has no work.
type job[T any] struct {
	outcome chan T // nil once it has been taken
	cancel  context.CancelFunc
}

func startJob[T any](work func(context.Context) T) job[T] {
	ctx, cancel := context.WithCancel(context.Background())
	outcome := make(chan T, 1)
	go func() { outcome <- work(ctx) }()
	return job[T]{outcome, cancel}
}

// busy reports whether await would have to wait.
func (j *job[T]) busy() bool { return j.outcome != nil && len(j.outcome) == 0 }

// await returns the outcome once, and after that the zero value.
func (j *job[T]) await() (outcome T) {
	if j.outcome != nil {
		outcome, j.outcome = <-j.outcome, nil
		j.cancel()
	}
	return outcome
}

// abandon cancels any work, and waits for it to end.
func (j *job[T]) abandon() {
	if j.outcome != nil {
		j.cancel()
		j.await()
	}
}
