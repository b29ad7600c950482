package p2p

import (
	"context"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Conn is a seat on a socket, for an engine that owns the loop. It runs the
// game's code only within Update and Close, on the caller's goroutine, and never
// waits for the other player. It is not safe for concurrent use.
type Conn[S any, I rollback.Input] struct {
	frames frames
	seat   *Seat[S, I]
	// updating is set for the length of an Update, so it stays set after a panic in one.
	updating bool
}

// Open is [Host] for an engine that owns the loop. It returns at once. The error
// is a [*Failure] that needed no wait to find; any other ends the seat.
func Open[S any, I rollback.Input](cfg Config[S, I], network Network) (*Conn[S, I], error) {
	return connect(cfg, func() (*driver, error) { return hostDriver(network) })
}

// Dial is [Join] for an engine that owns the loop, as [Open] is [Host].
func Dial[S any, I rollback.Input](invite string, cfg Config[S, I], network Network) (*Conn[S, I], error) {
	return connect(cfg, func() (*driver, error) { return visitorDriver(invite, false, network) })
}

// Connect is [Open] if invite is empty, and otherwise [Dial].
func Connect[S any, I rollback.Input](invite string, cfg Config[S, I], network Network) (*Conn[S, I], error) {
	if invite == "" {
		return Open(cfg, network)
	}
	return Dial(invite, cfg, network)
}

func connect[S any, I rollback.Input](cfg Config[S, I], open func() (*driver, error)) (*Conn[S, I], error) {
	if err := cfg.validate(); err != nil {
		return nil, asFailure(err)
	}
	d, err := open()
	if err != nil {
		return nil, err
	}
	c := &Conn[S, I]{frames: frames{driver: d}, seat: newSeat(cfg, d.player, d.network.Logger)}
	c.frames.preparation = job.Start(func(ctx context.Context) error { return prepare(ctx, d, cfg) })
	return c, nil
}

// Update takes what has arrived, plays what is due and sends the result. Call it
// once a frame, at any rate; at the game's own, it plays one tick a frame. If the
// calls stop in a match, play resumes when they do, within [OutageLimit].
//
// The seat is never nil, and is valid until the next call. Read its events and
// state, and give it commands.
func (c *Conn[S, I]) Update() *Seat[S, I] {
	c.updating = true
	f, seat := &c.frames, c.seat
	if seat.in(preparing) {
		seat.endOn(f.open(&byFrames[S, I]{machine: machine[S, I]{seat}}, func() error { return openSeat(f.driver, seat) }))
	}
	if f.pump != nil && !seat.Done() {
		f.run(seat.match != nil)
		tend(f.driver, seat)
	}
	c.updating = false
	return seat
}

// Close leaves the seat and releases the socket. It says goodbye, but waits for
// no answer. To be sure that the other player and any spectators hear, first call
// [Seat.Leave] and go on with Update until the seat is Done.
//
// After a panic in Update it says nothing and keeps the seat's key, so that the
// player can rejoin. It cannot see a panic elsewhere, so it is best not deferred.
//
// It returns when its own goroutines have ended, which takes a moment if the
// code is still being stretched, or the router has a port to give back.
//
// The error is nil. How the seat ended is in [Seat.Err], which Update still gives.
func (c *Conn[S, I]) Close() error {
	f := &c.frames
	if f.closed {
		return nil
	}
	f.preparation.Abandon()
	c.seat.Leave()
	if panicked := c.updating; panicked {
		c.seat.dropOut() // as a crash would
	} else {
		f.hurryOut(c.seat.Done)
		f.driver.release(c.seat.Err())
	}
	f.close()
	return nil
}

// SpectatorConn is to a [Spectator] what a [Conn] is to a seat.
type SpectatorConn[S any, I rollback.Input] struct {
	frames    frames
	game      rollback.Game[S, I]
	spectator *Spectator[S, I]
}

// Spectate is [Watch] for an engine that owns the loop, as [Open] is [Host].
func Spectate[S any, I rollback.Input](invite string, game rollback.Game[S, I], network Network) (*SpectatorConn[S, I], error) {
	d, err := visitorDriver(invite, true, network)
	if err != nil {
		return nil, err
	}
	return &SpectatorConn[S, I]{
		frames: frames{driver: d, preparation: job.Start(d.prepareToWatch)},
		game:   game, spectator: &Spectator[S, I]{lifecycle: newLifecycle(preparing, network.Logger)},
	}, nil
}

// Update is like [Conn.Update].
func (c *SpectatorConn[S, I]) Update() *Spectator[S, I] {
	f, w := &c.frames, c.spectator
	if w.in(preparing) {
		w.endOn(f.open(watcher[S, I]{w}, func() error { return w.open(c.game, *f.driver.endpoint.Route()) }))
	}
	if f.pump != nil && !w.Done() {
		f.run(w.State() != nil)
		tendSpectator(f.driver, w)
	}
	return w
}

// Close is like [Conn.Close].
func (c *SpectatorConn[S, I]) Close() error {
	if f := &c.frames; !f.closed {
		f.preparation.Abandon()
		c.spectator.Leave()
		f.hurryOut(c.spectator.Done)
		f.close()
	}
	return nil
}
