package p2p

import (
	"context"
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
	d, err := hostDriver(network)
	if err != nil {
		return err
	}
	return runSeat(ctx, d, cfg, step)
}

// Join is like [Host] for seat 2, given any form of invite. After a crash, the
// same call with the same Network.SeatDir rejoins the match, with the same [Choices].
func Join[S any, I rollback.Input](ctx context.Context, invitation string, cfg Config[S, I], network Network, step func(*Seat[S, I])) error {
	d, err := visitorDriver(invitation, false, network)
	if err != nil {
		return err
	}
	return runSeat(ctx, d, cfg, step)
}

// Watch is like [Join] for a spectator, given what [Hosting] has as Watch. A join code serves too.
func Watch[S any, I rollback.Input](ctx context.Context, invitation string, game rollback.Game[S, I], network Network, step func(*Spectator[S, I])) error {
	d, err := visitorDriver(invitation, true, network)
	if err != nil {
		return err
	}
	defer d.close()
	if err := d.prepareToWatch(ctx); err != nil {
		return unlessCancelled(ctx, err)
	}
	w := new(Spectator[S, I])
	if err := w.open(game, *d.endpoint.Route()); err != nil {
		return asFailure(err)
	}
	if step == nil {
		return noStep()
	}
	return run(ctx, d, watcher[S, I]{w}, func() {
		tendSpectator(d, w)
		step(w)
	})
}

func runSeat[S any, I rollback.Input](ctx context.Context, d *driver, cfg Config[S, I], step func(*Seat[S, I])) error {
	defer d.close()
	if step == nil {
		return noStep()
	}
	if err := prepare(ctx, d, cfg); err != nil {
		return unlessCancelled(ctx, err)
	}
	seat := newSeat(cfg, d.player, d.network.Logger)
	err := openSeat(d, seat)
	if err == nil {
		err = run(ctx, d, machine[S, I]{seat}, func() {
			tend(d, seat)
			if !seat.in(playing) {
				seat.tellUnsaved(d.key.Wait()) // so that no event is told before it could be resumed from
			}
			step(seat)
		})
	}
	d.release(err)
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

func run(ctx context.Context, d *driver, r runner, step func()) error {
	err := d.endpoint.Run(stepping{d.clocked(r)}, func() bool {
		if ctx.Err() != nil {
			r.Leave()
		}
		step()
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

// unlessCancelled drops an error that only says that the caller has left.
func unlessCancelled(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
