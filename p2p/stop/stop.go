// Package stop gives a program one way to take signals.
//
// A program catches none until it has someone to say goodbye to. So whatever it
// waits for before then, such as a FIFO, the first signal ends it.
package stop

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

const (
	// echoTime is how long a signal again is the same request. timeout(1) sends its
	// signal twice, and a closing terminal and its shell each send a hang-up.
	echoTime = 100 * time.Millisecond
	// exitStuck is the status of a program whose goodbye never finished.
	exitStuck = 1
)

// Politely returns a context that ends at the first Ctrl-C, SIGTERM or other signal
// named. The program then has patience to finish, after which it is ended, as it
// is by a second signal. Call release once the goodbyes are said.
func Politely(parent context.Context, patience time.Duration, others ...os.Signal) (ctx context.Context, release func()) {
	// Under nohup a hang-up is ignored, and to ask for it would undo that.
	others = slices.DeleteFunc(slices.Clone(others), signal.Ignored)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, append(others, os.Interrupt, syscall.SIGTERM)...)
	stopCatching := func() { time.AfterFunc(echoTime, func() { signal.Stop(signals) }) }

	ctx, cancel := context.WithCancel(parent)
	released := make(chan struct{})
	go func() {
		select {
		case <-released:
			return
		case <-signals:
		}
		cancel()
		stopCatching()
		select {
		case <-released:
		case <-time.After(patience):
			os.Exit(exitStuck)
		}
	}()
	return ctx, func() {
		stopCatching()
		close(released)
		cancel()
	}
}
