// Package pump runs a socket on goroutines of its own, for a state machine that
// runs only once a frame. It notes when each datagram arrived, so that the wait
// for the frame is not taken for the network's. Its caller never waits for the
// socket, and it must never look into a datagram.
package pump

import (
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

const (
	// maxWaiting is how many datagrams wait each way, in two batches. It is
	// twice the largest window of a transfer, and takes up to 2.5 MB.
	maxWaiting = 2048
	// flushPatience is how long Close gives the last datagrams to leave.
	flushPatience = 100 * time.Millisecond
)

// batch is some datagrams, and when each was queued.
type batch struct {
	datagrams datagram.Outbox
	times     []time.Time
}

// queue hands datagrams from one goroutine to another, and reuses their memory.
// When it is full the older half goes, since the newest tell the most.
type queue struct {
	mutex   sync.Mutex
	waiting [2]batch // the older first
	taken   [2]batch // the reader's
}

func (q *queue) add(at time.Time, d datagram.Datagram) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	older, newer := &q.waiting[0], &q.waiting[1]
	if len(newer.times) == maxWaiting/2 {
		older.datagrams.Take()
		older.times = older.times[:0]
		*older, *newer = *newer, *older
	}
	newer.datagrams.Add(d)
	newer.times = append(newer.times, at)
}

// drain passes what is waiting to use, a batch at a time.
func (q *queue) drain(use func([]time.Time, []datagram.Datagram)) {
	q.mutex.Lock()
	q.waiting, q.taken = q.taken, q.waiting
	q.mutex.Unlock()
	for i := range q.taken {
		b := &q.taken[i]
		use(b.times, b.datagrams.Take())
		b.times = b.times[:0]
	}
}

// Pump is a running socket. Its methods are for one goroutine.
type Pump struct {
	socket      datagram.Carrier
	in, out     queue
	wake        chan struct{}
	read, wrote chan struct{} // closed when each goroutine has ended
}

// Start takes socket over, until Close.
func Start(socket datagram.Carrier) *Pump {
	p := &Pump{socket: socket, wake: make(chan struct{}, 1), read: make(chan struct{}), wrote: make(chan struct{})}
	go func() {
		defer close(p.read)
		_ = socket.Run(listener{&p.in}, func() bool { return true }) // it ends only by Close
	}()
	go func() {
		defer close(p.wrote)
		for range p.wake {
			p.out.drain(func(_ []time.Time, datagrams []datagram.Datagram) { socket.Send(datagrams) })
		}
	}()
	return p
}

// listener is a machine that only queues what it is given.
type listener struct{ queue *queue }

func (l listener) Receive(now time.Time, d datagram.Datagram) { l.queue.add(now, d) }

func (listener) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	return nil, now.Add(time.Hour)
}

// Deliver passes to receive each datagram that has come since the last call, and when it did.
func (p *Pump) Deliver(receive func(time.Time, datagram.Datagram)) {
	p.in.drain(func(times []time.Time, datagrams []datagram.Datagram) {
		for i, d := range datagrams {
			receive(times[i], d)
		}
	})
}

// Send queues copies of datagrams.
func (p *Pump) Send(datagrams []datagram.Datagram) {
	if len(datagrams) == 0 {
		return
	}
	for _, d := range datagrams {
		p.out.add(time.Time{}, d)
	}
	select {
	case p.wake <- struct{}{}:
	default: // the writer has yet to take the last call
	}
}

// Close sends what is queued, and closes the socket.
func (p *Pump) Close() {
	close(p.wake)
	select {
	case <-p.wrote:
	case <-time.After(flushPatience):
	}
	_ = p.socket.Close() // all that could be sent has been
	<-p.wrote
	<-p.read
}
