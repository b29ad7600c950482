// Package pipe runs a [datagram.Machine] on a transport of the game's own, which leads only to
// the other player. It must never let a slow or stuck pipe hold up the machine.
package pipe

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/inbox"
)

const (
	// maxWaiting is how many datagrams wait to be written: a transfer's largest window. More are lost.
	maxWaiting = 1024
	// errorPause keeps an error that repeats from spinning a core.
	errorPause = 10 * time.Millisecond
	// closePatience is how long Close gives the last datagrams to leave, and then the pipe to let go.
	closePatience = 100 * time.Millisecond
)

// A machine wants addresses, so each end of a pipe takes itself for Near, and the other for Far. Neither reaches a socket.
var (
	Near = netip.MustParseAddrPort("127.0.0.1:7847")
	Far  = netip.MustParseAddrPort("127.0.0.2:7847")
)

// Pipe has the methods of a udp.Socket by which a machine is driven.
type Pipe struct {
	inner       io.ReadWriteCloser
	in          inbox.Inbox
	out         chan []byte
	closing     chan struct{}
	read, wrote chan struct{} // closed when each goroutine has ended
	close       sync.Once
}

// Open takes inner over, until Close.
func Open(inner io.ReadWriteCloser) *Pipe {
	p := &Pipe{
		inner: inner, in: inbox.New(), out: make(chan []byte, maxWaiting),
		closing: make(chan struct{}), read: make(chan struct{}), wrote: make(chan struct{}),
	}
	go p.keepReading()
	go p.keepWriting()
	return p
}

// keepReading takes any error but the pipe's end for a loss, as a connected UDP socket reports one while its peer is away.
func (p *Pipe) keepReading() {
	defer close(p.read)
	buffer := make([]byte, datagram.MaxSize+1)
	for {
		n, err := p.inner.Read(buffer)
		if n > 0 {
			p.in.Deliver(datagram.Datagram{Remote: Far, Data: slices.Clone(buffer[:n])})
			continue
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) || errors.Is(err, net.ErrClosed) {
			return
		}
		select {
		case <-p.closing:
			return
		case <-time.After(errorPause):
		}
	}
}

func (p *Pipe) keepWriting() {
	defer close(p.wrote)
	for {
		select {
		case data := <-p.out:
			_, _ = p.inner.Write(data) // an error is a loss
		case <-p.closing:
			if len(p.out) == 0 {
				return
			}
		}
	}
}

// offer queues a copy of data, unless the queue is full.
func offer(queue chan<- []byte, data []byte) {
	select {
	case queue <- slices.Clone(data):
	default:
	}
}

// Send queues those of datagrams that are for the far end.
func (p *Pipe) Send(datagrams []datagram.Datagram) {
	for _, d := range datagrams {
		if d.Remote == Far {
			offer(p.out, d.Data)
		}
	}
}

// Run implements [datagram.Carrier].
func (p *Pipe) Run(m datagram.Machine, step func() bool) error {
	return p.in.Run(m, p.Send, step, p.closing)
}

// Close sends what is queued, and closes the pipe. It may be called again, and from any goroutine.
func (p *Pipe) Close() (err error) {
	p.close.Do(func() {
		close(p.closing)
		await(p.wrote)
		err = p.inner.Close()
		await(p.wrote)
		await(p.read)
	})
	return err
}

func await(ended <-chan struct{}) {
	select {
	case <-ended:
	case <-time.After(closePatience):
	}
}
