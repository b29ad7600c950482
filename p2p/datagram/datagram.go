// Package datagram is the contract between the netcode's state machines and
// whatever drives them: a real socket (package udp) or a simulated network
// (package netsim). It does no I/O and reads no clock.
package datagram

import (
	"net/netip"
	"time"
)

// MaxSize is the most bytes in a datagram. It fits the smallest IPv6 link
// with room for a tunnel, so nothing is ever fragmented.
const MaxSize = 1200

// Datagram is one UDP payload, coming or going.
type Datagram struct {
	// Remote is the sender of an incoming datagram and the destination of an
	// outgoing one. IPv4 addresses are never in IPv6-mapped form.
	Remote netip.AddrPort
	// Local is this machine's address, if known. A reply repeats it so that a
	// machine with several addresses answers from the one that was asked.
	Local netip.Addr
	// TTL limits how many hops an outgoing datagram travels. Zero is the
	// system's default.
	TTL  uint8
	Data []byte
	// Spare is the socket that it leaves or came by.
	Spare Spare
	// WebSocket is the connection that it leaves a relay or came to one by.
	WebSocket WebSocket
}

// WebSocket numbers the connections to a relay's web port, from 1. Zero is UDP. Remote
// alone cannot tell them apart: a TCP port may equal a UDP one, and a proxy hides it.
type WebSocket uint32

// WebRelay is the Remote of what a relay's client sends and receives by WebSocket, since behind
// a proxy or in a browser it never learns the address. The prefix is reserved for discarding.
var WebRelay = netip.MustParseAddrPort("[100::2]:443")

// Origin is all that tells one sender from another.
type Origin struct {
	Remote    netip.AddrPort
	WebSocket WebSocket
}

// Origin returns who sent d.
func (d Datagram) Origin() Origin { return Origin{d.Remote, d.WebSocket} }

// Spare numbers the extra sockets of a machine, from 1. Zero is its main one. A
// driver opens each, on any port, for the first datagram that is to leave by it.
// A machine uses only as many as it has been told that its driver has.
type Spare uint16

// Close returns what a machine sends to have a spare socket closed. It has no Remote.
func Close(spare Spare) Datagram { return Datagram{Spare: spare} }

// Closes reports whether d came from Close.
func (d Datagram) Closes() bool { return d.Spare != 0 && !d.Remote.IsValid() }

// Reply returns a datagram that carries data back to d's sender.
func (d Datagram) Reply(data []byte) Datagram {
	return Datagram{Remote: d.Remote, Local: d.Local, WebSocket: d.WebSocket, Data: data}
}

// Machine is a protocol that owns no socket, clock or goroutine. Its driver
// calls Advance once at the start, after one Receive or several, and when the time
// that Advance asked for has come. Calling it more often is harmless.
type Machine interface {
	// Receive hands over one datagram, whose Data is valid only for the call.
	Receive(now time.Time, d Datagram)
	// Advance does whatever is due. The datagrams to send are valid until the
	// next call of either method.
	Advance(now time.Time) (send []Datagram, wake time.Time)
}

// Carrier drives a machine in real time: a socket, or a transport of the game's own.
type Carrier interface {
	// Run drives m until step returns false, or until Close. It calls step after m has run.
	Run(m Machine, step func() bool) error
	// Send is for a program whose machine sends nothing through Run. One other goroutine may call it.
	Send([]Datagram)
	Close() error
}

// Outbox collects a machine's datagrams between two calls of Advance, reusing
// its memory. The zero value is ready.
type Outbox struct {
	queue []Datagram
	bytes []byte
}

// burst is more datagrams than a machine sends at once as a rule. The memory that
// they took is not kept: port probing, for one, closes 256 sockets together.
const burst = 128

// Add queues a copy of d.
func (o *Outbox) Add(d Datagram) {
	start := len(o.bytes)
	o.bytes = append(o.bytes, d.Data...)
	d.Data = o.bytes[start:len(o.bytes):len(o.bytes)]
	o.queue = append(o.queue, d)
}

// Take empties the outbox. The result is valid until the next Add.
func (o *Outbox) Take() []Datagram {
	queue := o.queue
	o.queue, o.bytes = o.queue[:0], o.bytes[:0]
	if len(queue) > burst {
		*o = Outbox{}
	}
	return queue
}
