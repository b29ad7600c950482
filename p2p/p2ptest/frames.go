package p2ptest

import (
	"math/rand/v2"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// frameJitter is the most by which a frame is early or late.
const frameJitter = 2 * time.Millisecond

// engine runs a seat as a Conn does: what arrives waits for the next frame.
type engine struct {
	seat        datagram.Machine
	period      time.Duration
	random      *rand.Rand
	ideal, next time.Time
	arrivals    []time.Time
	waiting     datagram.Outbox
}

func (e *engine) Receive(now time.Time, d datagram.Datagram) {
	e.arrivals = append(e.arrivals, now)
	e.waiting.Add(d)
}

func (e *engine) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	if now.Before(e.next) {
		return nil, e.next
	}
	for i, d := range e.waiting.Take() {
		e.seat.Receive(e.arrivals[i], d)
	}
	e.arrivals = e.arrivals[:0]
	send, _ := e.seat.Advance(now)
	// The first frame falls anywhere among the other player's, and so does the first after a pause.
	if now.Sub(e.ideal) > e.period {
		e.ideal = now.Add(time.Duration(e.random.Int64N(int64(e.period))))
	}
	e.ideal = e.ideal.Add(e.period)
	e.next = e.ideal.Add(time.Duration(e.random.Int64N(int64(2*frameJitter))) - frameJitter)
	return send, e.next
}
