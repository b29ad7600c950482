// Package websock carries datagrams over a WebSocket, one to a message, in a program
// or in a browser. Whoever sends must never wait for TCP, so what cannot leave soon is dropped.
package websock

import (
	"context"
	"slices"
	"time"
)

const (
	// Port is where a client looks for a relay's WebSocket.
	Port = 443
	// Path is where on that port.
	Path = "/relay"
	// RelayTiming names the Server-Timing by which a relay tells its own page its UDP port. A page can read no other header.
	RelayTiming = "relay"
)

// Conn is an open WebSocket. One goroutine may read it while another writes.
type Conn interface {
	// Read waits for a message, which the caller may keep.
	Read() ([]byte, error)
	Write(message []byte) error
	// Close ends any Read or Write.
	Close()
}

// Dialer opens a WebSocket. ctx bounds only the opening.
type Dialer func(ctx context.Context, url string) (Conn, error)

// DialError is a program's failure to open a WebSocket. A browser does not say why it fails.
type DialError struct {
	Err error
	// Intercepted says that something else answered in the server's place.
	Intercepted bool
	// Unreached is a cause that a player could act on, if one is known. It has none of a server's own words.
	Unreached string
}

func (e DialError) Error() string { return e.Err.Error() }

const (
	// maxQueued is a second of play, and the first window of a transfer.
	maxQueued = 64
	// staleAfter is the longest that a datagram waits. By then each sender has repeated what matters in it.
	staleAfter = 250 * time.Millisecond
)

// Queue holds datagrams for a connection's writer. When it is full the oldest goes.
type Queue struct {
	waiting chan queued
	dropped func()
}

type queued struct {
	data []byte
	at   time.Time
}

// NewQueue returns a queue that calls dropped, from any goroutine, for each datagram that it gives up.
func NewQueue(dropped func()) Queue { return Queue{make(chan queued, maxQueued), dropped} }

// Add queues a copy of data, and never waits.
func (q Queue) Add(data []byte) {
	for next := (queued{slices.Clone(data), time.Now()}); ; {
		select {
		case q.waiting <- next:
			return
		default:
		}
		select {
		case <-q.waiting:
			q.dropped()
		default: // the writer has just made room
		}
	}
}

// WriteTo writes what is added until conn fails, or until stop is closed and nothing waits.
func (q Queue) WriteTo(conn Conn, stop <-chan struct{}) {
	for {
		select {
		case next := <-q.waiting:
			if time.Since(next.at) > staleAfter {
				q.dropped()
			} else if conn.Write(next.data) != nil {
				return
			}
		case <-stop:
			if len(q.waiting) == 0 {
				return
			}
		}
	}
}
