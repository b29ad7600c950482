package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/pump"
)

const (
	// maxFrameGap is the longest wait between frames that counts against the
	// other side's time to answer, before there is a match.
	maxFrameGap = 500 * time.Millisecond
	// goodbyeCopies is how often Close sends its last datagrams, since it awaits no answer.
	goodbyeCopies = 3
)

// frames runs a seat or a spectator once a frame, and never makes the frame wait.
type frames struct {
	driver *driver
	// The machine is started once the driver has been prepared.
	preparation job.Job[error]

	pump    *pump.Pump // nil until then
	machine datagram.Machine
	last    time.Time     // the latest that the machine has been told
	skipped time.Duration // how much of the real time it has not
	closed  bool
}

// open starts m, if the driver has been prepared and then takeRoute succeeds.
func (f *frames) open(m datagram.Machine, takeRoute func() error) *Failure {
	if f.preparation.Busy() {
		return nil
	}
	err := f.preparation.Await()
	if err == nil {
		err = takeRoute()
	}
	if err != nil {
		return asFailure(err)
	}
	f.pump, f.machine = pump.Start(f.driver.endpoint), f.driver.clocked(m)
	return nil
}

// run gives the machine what has arrived and one turn, and sends the result.
func (f *frames) run(hasMatch bool) {
	// An engine that stopped to load a level must not find that its own patience has run out.
	if !hasMatch && !f.last.IsZero() {
		f.skipped += max(time.Since(f.last)-f.skipped-maxFrameGap, 0)
	}
	f.pump.Deliver(func(at time.Time, d datagram.Datagram) { f.machine.Receive(f.clock(at), d) })
	send, _ := f.machine.Advance(f.clock(time.Now()))
	f.pump.Send(send)
}

// clock returns the machine's time for a real one. It never runs backward.
func (f *frames) clock(actual time.Time) time.Time {
	f.last = pace.Later(f.last, actual.Add(-f.skipped))
	return f.last
}

// hurryOut runs one that is leaving to its end, as if each wait for an answer had run out.
// One that was never opened has ended already.
func (f *frames) hurryOut(done func() bool) {
	for now := f.clock(time.Now()); !done(); now = now.Add(resultPatience) {
		send, _ := f.machine.Advance(now)
		for range goodbyeCopies {
			f.pump.Send(send)
		}
	}
}

func (f *frames) close() {
	if f.pump != nil {
		f.pump.Close()
	}
	f.driver.close()
	f.closed = true
}
