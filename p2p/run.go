package p2p

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/portmap"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// Host opens a room under a new code and runs seat 1 on a socket, on this
// goroutine, until the seat is done. It calls step whenever the seat has run:
// at every tick, and at least 40 times a second. step reads the seat's events
// and state and gives it commands. It must not keep the seat, and should take
// well under a tick.
//
// Cancelling ctx is the same as [Seat.Leave]. The error is nil or a [*Failure].
func Host[S any, I rollback.Input](ctx context.Context, cfg Config[S, I], network Network, step func(*Seat[S, I])) error {
	code, err := invite.NewCode(rand.Reader)
	if network.Resume != "" {
		var resumed invite.Invite
		resumed, err = parseInvite(network.Resume, false)
		code, network.Relay = resumed.Code, cmp.Or(resumed.Relay, network.Relay)
	}
	if err != nil {
		return asFailure(err)
	}
	if network.Relay != "" && network.Internet {
		return failf(BadConfig, "a relay already reaches the internet; choose a relay or internet hosting, not both")
	}
	socket, err := network.listen(network.Relay == "")
	if err != nil {
		return err
	}
	defer closeSocket(socket)
	route, err := network.hostRoute(ctx, socket, code)
	if err != nil {
		return unlessCancelled(ctx, err)
	}
	return runSeat(ctx, socket, network, route, rollback.Host, cfg, step)
}

// Join is like [Host] for seat 2, given any form of invite. After a crash, the
// same call with the same Network.SeatDir rejoins the match.
func Join[S any, I rollback.Input](ctx context.Context, invitation string, cfg Config[S, I], network Network, step func(*Seat[S, I])) error {
	return visit(ctx, invitation, false, network, func(socket *udp.Socket, route Route) error {
		return runSeat(ctx, socket, network, route, rollback.Guest, cfg, step)
	})
}

// Watch is like [Join] for a spectator, given what [Hosting] has as Watch. A join code serves too.
func Watch[S any, I rollback.Input](ctx context.Context, invitation string, game rollback.Game[S, I], network Network, step func(*Spectator[S, I])) error {
	return visit(ctx, invitation, true, network, func(socket *udp.Socket, route Route) error {
		if !route.Keys.Code.WatchOnly() {
			route.Keys = route.Keys.Watch.Keys()
		}
		spectator, err := NewSpectator(game, route)
		if err != nil {
			return asFailure(err)
		}
		return run(ctx, socket, network, spectator, step)
	})
}

// visit opens a socket and finds the way to someone else's room, for use.
func visit(ctx context.Context, invitation string, watching bool, network Network, use func(*udp.Socket, Route) error) error {
	to, err := parseInvite(invitation, watching)
	if err != nil {
		return err
	}
	socket, err := network.listen(false)
	if err != nil {
		return err
	}
	defer closeSocket(socket)
	route, err := network.guestRoute(ctx, socket, to)
	if err != nil {
		return unlessCancelled(ctx, err)
	}
	return use(socket, route)
}

func parseInvite(text string, watching bool) (invite.Invite, error) {
	to, err := invite.Parse(text)
	switch {
	case err != nil:
		return to, failf(BadInvite, "%v", err)
	case to.Code.WatchOnly() && !watching:
		return to, failf(BadInvite, "%s is a watch code, which can only watch; ask for the join code", to.Code)
	}
	return to, nil
}

func runSeat[S any, I rollback.Input](ctx context.Context, socket *udp.Socket, network Network, route Route,
	player rollback.Player, cfg Config[S, I], step func(*Seat[S, I]),
) error {
	key, err := openSeatKey(network.SeatDir, route.Keys.Room, player, route.Resume)
	if err != nil {
		return err
	}
	defer key.close()
	err = playSeat(ctx, socket, network, route, player, cfg, step, key)
	key.retire(err) // not deferred: after a panic, the key is the way back in
	return err
}

func playSeat[S any, I rollback.Input](ctx context.Context, socket *udp.Socket, network Network, route Route,
	player rollback.Player, cfg Config[S, I], step func(*Seat[S, I]), key *seatKey,
) error {
	route.SeatKey, route.AwaitMapping = key.private, wantsMapping(socket.Addr().Addr(), route)
	if route.Resume {
		route.memo = key.loadMemo()
	}
	newSeat := NewGuest[S, I]
	if player == rollback.Host {
		newSeat = NewHost[S, I]
	}
	seat, err := newSeat(cfg, route)
	if err != nil {
		return asFailure(err)
	}
	if key.unsaved != nil {
		seat.tell(Notice{SeatNotSaved, "you could not rejoin after a crash: " + key.unsaved.Error()})
	}
	if resumable := player == rollback.Host && len(route.Relay) > 0; resumable && step != nil {
		step = withMemo(key, step)
	}
	if route.AwaitMapping && step != nil {
		keeper := portmap.Start(socket.Addr())
		defer keeper.Close()
		step = withMapping(keeper, step)
	}
	return run(ctx, socket, network, seat, withKey(key, step))
}

// withKey tells key when the seat has got into its match.
func withKey[S any, I rollback.Input](key *seatKey, step func(*Seat[S, I])) func(*Seat[S, I]) {
	if step == nil {
		return nil
	}
	return func(seat *Seat[S, I]) {
		if seat.State() != nil {
			key.play()
		}
		step(seat)
	}
}

// withMemo saves the host's memo at first, and as each match opens.
func withMemo[S any, I rollback.Input](key *seatKey, step func(*Seat[S, I])) func(*Seat[S, I]) {
	var saved *memo
	return func(seat *Seat[S, I]) {
		if saved == nil || saved.Match != seat.memo.Match {
			saved = new(seat.memo)
			if err := key.saveMemo(*saved); err != nil {
				seat.tell(Notice{SeatNotSaved, "after a crash, the match's terms would be lost: " + err.Error()})
			}
		}
		step(seat)
	}
}

// runner is a Seat or a Spectator.
type runner interface {
	datagram.Machine
	Leave()
	Done() bool
	Err() error
}

func run[R runner](ctx context.Context, socket *udp.Socket, network Network, r R, step func(R)) error {
	if step == nil {
		return failf(BadConfig, "there is no step function")
	}
	var machine datagram.Machine = r
	if network.ClockRate != 0 {
		machine = datagram.Skew(r, network.ClockRate)
	}
	err := socket.Run(stepping{machine}, func() bool {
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

// closeSocket ignores the error, since UDP has nothing left to flush.
func closeSocket(socket *udp.Socket) { _ = socket.Close() }

// asFailure makes a Failure of an error in the caller's configuration.
func asFailure(err error) error {
	var failure *Failure
	if errors.As(err, &failure) {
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
