package websock

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/job"
)

const (
	// A dial gets dialPatience, which outlasts the system's own retries of a name and of a
	// connection. But the network may have changed under it, so after dialAgainAfter another runs beside it.
	dialPatience   = 30 * time.Second
	dialAgainAfter = 5 * time.Second
	// failurePause keeps a relay that is restarting from being hammered, and finds it within a second.
	failurePause = time.Second
	// silenceLimit ends a connection that is dead, or is no longer used. A relay in use
	// speaks twice a second, and TCP gets a segment through four losses in a row in that time.
	silenceLimit = 5 * time.Second
	// flushPatience is how long Close gives the last datagrams to leave.
	flushPatience = 100 * time.Millisecond
)

// Client is a tunnel for what is sent to [datagram.WebRelay]. It dials only when there is something to send.
type Client struct {
	url     string
	dial    Dialer
	deliver func(datagram.Datagram)
	queue   Queue

	wanted  chan struct{}
	status  atomic.Pointer[diagnosis.Web]
	stop    context.CancelFunc
	running sync.WaitGroup
}

// NewClient returns a client of the relay at url. deliver is given what comes back, on a goroutine of the client's.
func NewClient(url string, dial Dialer, deliver func(datagram.Datagram)) *Client {
	ctx, stop := context.WithCancel(context.Background())
	c := &Client{url: url, dial: dial, deliver: deliver, queue: NewQueue(func() {}), wanted: make(chan struct{}, 1), stop: stop}
	c.status.Store(&diagnosis.Web{})
	c.running.Go(func() { c.run(ctx) })
	return c
}

// Send reports whether d is for the relay's WebSocket, and queues it if so.
func (c *Client) Send(d datagram.Datagram) bool {
	if d.Remote != datagram.WebRelay {
		return false
	}
	c.queue.Add(d.Data)
	select {
	case c.wanted <- struct{}{}:
	default: // it is wanted already
	}
	return true
}

// Status says how dialling has gone, and is zero until the first dial. It may be called from any goroutine.
func (c *Client) Status() diagnosis.Web { return *c.status.Load() }

// Close sends what is queued, if there is a connection, and ends it.
func (c *Client) Close() {
	c.stop()
	c.running.Wait()
}

func (c *Client) run(ctx context.Context) {
	opened := make(chan Conn)
	failed := make(chan struct{}, 1)
	for first := true; ctx.Err() == nil; first = false {
		select {
		case <-ctx.Done():
			return
		case conn := <-opened: // by a dial that was slow
			c.carry(ctx, conn)
			continue
		case <-c.wanted:
		}
		if first {
			c.status.Store(&diagnosis.Web{Dialling: true})
		}
		c.running.Go(func() { c.open(ctx, opened, failed) })
		select {
		case <-ctx.Done():
		case <-time.After(dialAgainAfter):
		case <-failed:
			job.Sleep(ctx, failurePause)
		case conn := <-opened:
			c.carry(ctx, conn)
		}
	}
}

// open offers a new connection for as long as nothing else could be keeping run busy.
func (c *Client) open(ctx context.Context, opened chan<- Conn, failed chan<- struct{}) {
	dialling, stop := context.WithTimeout(ctx, dialPatience)
	defer stop()
	conn, err := c.dial(dialling, c.url)
	why, _ := errors.AsType[DialError](err)
	c.status.Store(&diagnosis.Web{Failed: err != nil, Intercepted: why.Intercepted, Unreached: why.Unreached})
	if err != nil {
		select {
		case failed <- struct{}{}:
		default: // one failure is news enough
		}
		return
	}
	select {
	case opened <- conn:
	case <-ctx.Done():
		conn.Close()
	case <-time.After(2 * failurePause): // another is in use
		conn.Close()
	}
}

// carry returns once conn has failed or fallen silent, or ctx has ended.
func (c *Client) carry(ctx context.Context, conn Conn) {
	began := time.Now()
	over, end := context.WithCancel(ctx)
	silence := time.AfterFunc(silenceLimit, end)
	defer silence.Stop()
	var ends sync.WaitGroup
	ends.Go(func() {
		defer end()
		for data, err := conn.Read(); err == nil; data, err = conn.Read() {
			silence.Reset(silenceLimit)
			c.deliver(datagram.Datagram{Remote: datagram.WebRelay, Data: data})
		}
	})
	flushed, done := context.WithCancel(context.Background())
	ends.Go(func() {
		defer done()
		defer end()
		c.queue.WriteTo(conn, over.Done())
	})
	<-over.Done()
	job.Sleep(flushed, flushPatience)
	conn.Close()
	ends.Wait()
	select {
	case <-c.wanted: // what it stood for has been sent
	default:
	}
	job.Sleep(ctx, failurePause-time.Since(began))
}
