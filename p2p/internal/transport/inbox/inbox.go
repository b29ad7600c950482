// Package inbox drives a [datagram.Machine] whose datagrams come from goroutines, and not from a socket.
package inbox

import (
	"net"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// maxWaiting is a transfer's largest window. More are lost.
const maxWaiting = 1024

// Inbox holds the datagrams that the machine has yet to take.
type Inbox chan datagram.Datagram

// New returns an empty one.
func New() Inbox { return make(Inbox, maxWaiting) }

// Deliver takes d's Data over, and never waits.
func (in Inbox) Deliver(d datagram.Datagram) {
	select {
	case in <- d:
	default:
	}
}

// Run drives m until step returns false, or with [net.ErrClosed] until closing is closed. It calls step after each Advance.
func (in Inbox) Run(m datagram.Machine, send func([]datagram.Datagram), step func() bool, closing <-chan struct{}) error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for {
		datagrams, wake := m.Advance(time.Now())
		if send(datagrams); !step() {
			return nil
		}
		alarm.Reset(time.Until(wake))
		select {
		case d := <-in:
			m.Receive(time.Now(), d)
			// All that waits is taken at once, so that a slow step does not fall ever further behind.
			for range len(in) {
				m.Receive(time.Now(), <-in)
			}
		case <-alarm.C:
		case <-closing:
			return net.ErrClosed
		}
	}
}
