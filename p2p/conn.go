package p2p

import (
	"context"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/pump"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// maxFrameGap is the longest wait between frames that counts against the
	// other side's time to answer, before there is a match.
	maxFrameGap = 500 * time.Millisecond
	// goodbyeCopies is how often Close sends its last datagrams, since it awaits no answer.
	goodbyeCopies = 3
)

// Conn is a seat on a socket, for an engine that owns the loop. It runs the
// game's code only within Update and Close, on the caller's goroutine, and never
// waits for the other player. It is not safe for concurrent use.
type Conn[S any, I rollback.Input] struct {
	driver *driver
	seat   *Seat[S, I]

	// The seat is opened once the driver has been prepared.
	preparation job.Job[error]

	pump    *pump.Pump // nil until the seat is open
	machine datagram.Machine
	last    time.Time     // the latest that the seat has been told
	skipped time.Duration // how much of the real time it has not
	closed  bool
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

func connect[S any, I rollback.Input](cfg Config[S, I], open func() (*driver, error)) (*Conn[S, I], error) {
	if err := cfg.validate(); err != nil {
		return nil, asFailure(err)
	}
	d, err := open()
	if err != nil {
		return nil, err
	}
	c := &Conn[S, I]{driver: d, seat: newSeat(cfg, d.player, d.network.Logger)}
	c.preparation = job.Start(func(ctx context.Context) error { return prepare(ctx, d, cfg) })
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
	if c.seat.in(preparing) {
		c.takeSeat()
	}
	if c.pump != nil && !c.seat.Done() {
		c.runFrame()
	}
	c.updating = false
	return c.seat
}

func (c *Conn[S, I]) runFrame() {
	c.skipPause()
	c.pump.Deliver(func(at time.Time, d datagram.Datagram) { c.machine.Receive(c.clock(at), d) })
	send, _ := c.machine.Advance(c.clock(time.Now()))
	c.pump.Send(send)
	tend(c.driver, c.seat)
}

// takeSeat opens the seat, if the driver is ready.
func (c *Conn[S, I]) takeSeat() {
	if c.preparation.Busy() {
		return
	}
	err := c.preparation.Await()
	if err == nil {
		err = openSeat(c.driver, c.seat)
	}
	if err != nil {
		c.seat.endOn(asFailure(err))
		return
	}
	c.pump, c.machine = pump.Start(c.driver.endpoint.Socket), c.driver.clocked(&byFrames[S, I]{machine: machine[S, I]{c.seat}})
}

// skipPause keeps an engine that stopped to load a level from finding that its own patience has run out.
func (c *Conn[S, I]) skipPause() {
	if c.seat.match == nil && !c.last.IsZero() {
		c.skipped += max(time.Since(c.last)-c.skipped-maxFrameGap, 0)
	}
}

// clock returns the seat's time for a real one. It never runs backward.
func (c *Conn[S, I]) clock(actual time.Time) time.Time {
	c.last = pace.Later(c.last, actual.Add(-c.skipped))
	return c.last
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
	if c.closed {
		return nil
	}
	c.closed = true
	c.preparation.Abandon()
	c.seat.Leave()
	if panicked := c.updating; panicked {
		c.seat.dropOut() // as a crash would
	} else {
		c.hurryOut()
		c.driver.release(c.seat.Err())
	}
	if c.pump != nil {
		c.pump.Close()
	}
	c.driver.close()
	return nil
}

// hurryOut runs the seat to its end, as if each wait for an answer had run out.
// One that was never opened has ended already.
func (c *Conn[S, I]) hurryOut() {
	for now := c.clock(time.Now()); !c.seat.Done(); now = now.Add(resultPatience) {
		send, _ := c.machine.Advance(now)
		for range goodbyeCopies {
			c.pump.Send(send)
		}
	}
}
