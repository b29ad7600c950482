package p2p

import (
	"context"
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Host opens a room under a new code and runs seat 1 on a socket, on this
// goroutine, until the seat is done. It calls step whenever the seat has run:
// at every tick, and at least 40 times a second. step reads the seat's events
// and state and gives it commands. It must not keep the seat, and should take
// well under a tick. An engine with a loop of its own calls [Open] instead.
//
// Cancelling ctx is the same as [Seat.Leave]. The error is nil or a [*Failure].
func Host[S any, I rollback.Input](ctx context.Context, cfg Config[S, I], network Network, step func(*Seat[S, I])) error {
	b, err := hostBerth(network)
	if err != nil {
		return err
	}
	return runSeat(ctx, b, cfg, step)
}

// Join is like [Host] for seat 2, given any form of invite. After a crash, the
// same call with the same Network.SeatDir rejoins the match, with the same [Choices].
func Join[S any, I rollback.Input](ctx context.Context, invitation string, cfg Config[S, I], network Network, step func(*Seat[S, I])) error {
	b, err := visitorBerth(invitation, false, network)
	if err != nil {
		return err
	}
	return runSeat(ctx, b, cfg, step)
}

// Watch is like [Join] for a spectator, given what [Hosting] has as Watch. A join code serves too.
func Watch[S any, I rollback.Input](ctx context.Context, invitation string, game rollback.Game[S, I], network Network, step func(*Spectator[S, I])) error {
	b, err := visitorBerth(invitation, true, network)
	if err != nil {
		return err
	}
	defer b.close()
	b.keys = b.to.Code.Keys()
	if err := b.findRoute(ctx); err != nil {
		return unlessCancelled(ctx, err)
	}
	if !b.route.Keys.Code.WatchOnly() {
		b.route.Keys = b.route.Keys.Watch.Keys()
	}
	spectator, err := NewSpectator(game, b.route)
	if err != nil {
		return asFailure(err)
	}
	if step == nil {
		return noStep()
	}
	return run(ctx, b, spectator, func(spectator *Spectator[S, I]) {
		tendSpectator(b, spectator)
		step(spectator)
	})
}

func runSeat[S any, I rollback.Input](ctx context.Context, b *berth, cfg Config[S, I], step func(*Seat[S, I])) error {
	defer b.close()
	if step == nil {
		return noStep()
	}
	if err := prepare(ctx, b, cfg); err != nil {
		return unlessCancelled(ctx, err)
	}
	seat := newSeat(cfg, b.player, b.network.Logger)
	err := openAt(b, seat)
	if err == nil {
		err = run(ctx, b, seat, func(seat *Seat[S, I]) {
			tend(b, seat)
			if !seat.in(playing) {
				finishSaving(b, seat) // so that no event is told before it could be resumed from
			}
			step(seat)
		})
	}
	b.retire(err)
	return err
}

func noStep() error { return failf(BadConfig, "there is no step function") }

// runner is a Seat or a Spectator.
type runner interface {
	datagram.Machine
	Leave()
	Done() bool
	Err() error
}

func run[R runner](ctx context.Context, b *berth, r R, step func(R)) error {
	err := b.socket.Run(stepping{b.clocked(r)}, func() bool {
		if ctx.Err() != nil {
			r.Leave()
		}
		step(r)
		return !r.Done()
	})
	if err != nil {
		return failf(CannotListen, "%v", err)
	}
	return r.Err()
}

// stepEvery keeps the promise of at least 40 calls of step a second.
const stepEvery = 25 * time.Millisecond

// stepping wakes a machine for the sake of step, even if it has nothing due.
type stepping struct{ datagram.Machine }

func (s stepping) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := s.Machine.Advance(now)
	return send, pace.Earlier(wake, now.Add(stepEvery))
}

// asFailure makes a Failure of an error in the caller's configuration.
func asFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return failf(BadConfig, "%v", err)
}

// unlessCancelled drops an error that only says that the caller has left.
func unlessCancelled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
