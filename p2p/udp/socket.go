// Package udp runs a [datagram.Machine] on a real socket, and on any spare
// ones that it asks for. It knows nothing of what the datagrams mean. It treats every
// error of the network as loss: its loop ends only when told to, or on Close.
package udp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

const (
	// maxWait is the longest that the loop sleeps, and so how late it can be
	// to notice that it should stop.
	maxWait = 100 * time.Millisecond
	// After a step that took longer than slowStep, the loop only reads for
	// that long. Otherwise a slow caller would get one datagram for each step,
	// and fall ever further behind.
	slowStep = 2 * time.Millisecond
	// After turnLength delivered datagrams in a row, as many may be read from the socket, which gets a glance for each.
	turnLength = 64
	glance     = 100 * time.Microsecond
	// errorPause keeps an error that repeats from spinning a core.
	errorPause = time.Millisecond
	// receiveBuffer holds a relay's datagrams through a few tens of
	// milliseconds without the CPU. The system may grant less.
	receiveBuffer = 4 << 20
	// sendBuffer holds a knock at every neighbour while the system looks for each on the LAN.
	sendBuffer = 1 << 20
	// maxRead holds the largest datagram in a tunnel's wrapping. One that is cut short is still too large for a machine.
	maxRead = 2048
)

// conn is the part of [net.UDPConn] that the loop uses, so that tests can make it fail.
type conn interface {
	WriteMsgUDPAddrPort(b, oob []byte, addr netip.AddrPort) (n, oobn int, err error)
	WriteToUDPAddrPort(b []byte, addr netip.AddrPort) (int, error)
	SetReadDeadline(time.Time) error
	SetWriteDeadline(time.Time) error
	Close() error
}

// Tunnel carries some of a machine's datagrams in another protocol, such as a WebSocket.
// It gives those that come back to [Socket.Deliver].
type Tunnel interface {
	// Send reports whether d is the tunnel's to carry. It must neither block nor keep d's Data.
	Send(d datagram.Datagram) bool
	// Close sends what it can of what waits, and ends the tunnel's goroutines. It may be called again.
	Close()
}

// Socket is an unconnected UDP socket.
type Socket struct {
	conn conn
	raw  *net.UDPConn // conn, for its options
	addr netip.AddrPort
	// tracksLocal says that datagrams come with the address they were sent to.
	tracksLocal bool
	sides       sides
	tunnels     []Tunnel
	claims      func(datagram.Datagram) bool // nil unless a tunnel shares the socket
	lanDenied   atomic.Bool
	nat64       *atomic.Pointer[nat64]

	readWire func() ([]datagram.Datagram, error)
	deadline time.Time
	streak   int

	// sending guards the rest, and the socket's TTL.
	sending       sync.Mutex
	writeDeadline time.Time
	oobOut        []byte
}

// Listen binds a socket. The zero ip means every address, IPv4 and IPv6 alike
// as far as the machine has them, and port 0 means any. A socket bound to a
// loopback address sends to no other kind.
func Listen(ip netip.Addr, port uint16) (*Socket, error) {
	network, local := "udp", &net.UDPAddr{Port: int(port)}
	if ip = ip.Unmap(); ip.IsValid() {
		local = net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, port))
	}
	if ip.Is4() {
		network = "udp4"
	}
	c, err := net.ListenUDP(network, local)
	if err != nil {
		var cause *os.SyscallError
		if errors.As(err, &cause) {
			err = cause.Err
		}
		return nil, fmt.Errorf("cannot listen on UDP %s: %w", local, err)
	}
	_ = c.SetReadBuffer(receiveBuffer) // the default works too, with more loss under load
	_ = c.SetWriteBuffer(sendBuffer)   // likewise
	allowBroadcast(c)
	s := &Socket{
		conn: c, raw: c, readWire: newReader(c).read, nat64: new(atomic.Pointer[nat64]),
		sides:  sides{queue: make(chan datagram.Datagram, sideQueue), ended: make(chan struct{}), spares: map[datagram.Spare]*net.UDPConn{}},
		addr:   unmap(c.LocalAddr().(*net.UDPAddr).AddrPort()),
		oobOut: make([]byte, oobSize),
	}
	s.tracksLocal = s.addr.Addr().IsUnspecified() && trackLocal(c, s.addr.Addr().Is4())
	return s, nil
}

// unmap gives each peer one identity, whichever family of socket heard it.
func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// Attach offers t every datagram that is to leave, and closes it with the socket. Call it before Run.
func (s *Socket) Attach(t Tunnel) { s.tunnels = append(s.tunnels, t) }

// Share is Attach for one tunnel whose protocol travels by this very socket. claims is
// offered each datagram that comes in, and the machine gets none for which it reports true.
func (s *Socket) Share(t Tunnel, claims func(datagram.Datagram) bool) {
	s.Attach(t)
	s.claims = claims
}

func (s *Socket) tunnelled(d datagram.Datagram) bool {
	for _, tunnel := range s.tunnels {
		if tunnel.Send(d) {
			return true
		}
	}
	return false
}

// Addr returns the address that the socket is bound to.
func (s *Socket) Addr() netip.AddrPort { return s.addr }

// Close releases the socket, and makes Run return. It may be called from any goroutine.
func (s *Socket) Close() error {
	s.sides.end()
	for _, tunnel := range s.tunnels {
		tunnel.Close()
	}
	s.sides.close()
	return s.conn.Close()
}

// Run drives m until step returns false, or with [net.ErrClosed] until the
// socket is closed. step is called on this goroutine after each Advance, or
// after a few if it has been slow, and at least ten times a second. It may use m freely.
func (s *Socket) Run(m datagram.Machine, step func() bool) error {
	var readUntil time.Time
	for now := time.Now(); ; {
		send, wake := m.Advance(now)
		s.sendAll(now, send)
		if !now.Before(readUntil) {
			if !step() {
				return nil
			}
			if took := time.Since(now); took > slowStep {
				now = now.Add(took)
				readUntil = now.Add(slowStep)
			}
		}
		if now.Before(readUntil) {
			wake = readUntil
		}
		s.setDeadline(now, wake)
		arrived, err := s.receive()
		switch now = time.Now(); {
		case err == nil:
			for _, d := range arrived {
				m.Receive(now, d)
			}
		case errors.Is(err, net.ErrClosed):
			return net.ErrClosed
		case errors.Is(err, os.ErrDeadlineExceeded):
			s.deadline = time.Time{} // another socket's reader may have brought it forward
		default:
			// Windows reports an ICMP error, or an oversized datagram, this way.
			time.Sleep(errorPause)
		}
	}
}

// setDeadline keeps an earlier deadline that has not passed, which saves a busy relay the cost.
func (s *Socket) setDeadline(now, wake time.Time) {
	if now.Before(s.deadline) && !wake.Before(s.deadline) {
		return
	}
	s.deadline = now.Add(min(wake.Sub(now), maxWait))
	_ = s.conn.SetReadDeadline(s.deadline) // it fails only on a closed socket, which the next read reports
}

// Send is for a program whose machine sends nothing through Run. One other
// goroutine may then call it while Run reads. It may wait a fifth of a second for a full socket.
func (s *Socket) Send(datagrams []datagram.Datagram) { s.sendAll(time.Now(), datagrams) }

func (s *Socket) sendAll(now time.Time, datagrams []datagram.Datagram) {
	for _, d := range datagrams {
		if !s.tunnelled(d) {
			s.send(now, d)
		}
	}
}

// SendPlain sends a datagram that no tunnel is offered. Any goroutine may call it.
func (s *Socket) SendPlain(d datagram.Datagram) { s.send(time.Now(), d) }

// receive prefers what has been delivered, but a flood of that must take turns with the socket.
func (s *Socket) receive() ([]datagram.Datagram, error) {
	if s.streak < turnLength {
		if delivered := s.sides.take(); len(delivered) > 0 {
			s.streak += len(delivered)
			return delivered, nil
		}
		s.streak = 0
		return s.read()
	}
	s.deadline = time.Time{}
	_ = s.conn.SetReadDeadline(time.Now().Add(glance)) // as in setDeadline
	arrived, err := s.read()
	if s.streak += max(len(arrived), 1); s.streak >= 2*turnLength || err != nil {
		s.streak = 0
	}
	return arrived, err
}

// read waits for the socket, and returns what no tunnel claims.
func (s *Socket) read() ([]datagram.Datagram, error) {
	arrived, err := s.readWire()
	for i := range arrived {
		arrived[i].Remote = s.fromWire(arrived[i].Remote)
	}
	if s.claims != nil {
		arrived = slices.DeleteFunc(arrived, s.claims)
	}
	return arrived, err
}

// send drops d on any error, as the network might have.
func (s *Socket) send(now time.Time, d datagram.Datagram) {
	if d.Spare != 0 {
		s.sendBySpare(d)
		return
	}
	if !s.Reaches(d.Remote.Addr()) {
		return
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	// A socket whose buffer stays full is given up on, or it would hold up the loop.
	if s.writeDeadline.Sub(now) < maxWait {
		s.writeDeadline = now.Add(2 * maxWait)
		_ = s.conn.SetWriteDeadline(s.writeDeadline) // as for the read deadline
	}
	d.Remote = s.OnWire(d.Remote)
	if d.TTL != 0 {
		defer limitHops(s.raw, d)()
	}
	var err error
	if s.tracksLocal && d.Local.IsValid() {
		_, _, err = s.conn.WriteMsgUDPAddrPort(d.Data, formatLocal(s.oobOut, d.Local), d.Remote)
	} else {
		_, err = s.conn.WriteToUDPAddrPort(d.Data, d.Remote)
	}
	// No router can say that a broadcast address is out of reach, so the system has.
	if err != nil && deniesLAN(err) && slices.Contains(s.Broadcasts(), d.Remote.Addr()) {
		s.lanDenied.Store(true)
	}
}

// LANDenied reports whether the system has kept the socket off the local
// network, as macOS does until the user allows it.
func (s *Socket) LANDenied() bool { return s.lanDenied.Load() }

// Reaches reports whether the socket's own address allows it to send to ip.
func (s *Socket) Reaches(ip netip.Addr) bool {
	own := s.addr.Addr()
	inScope := ip.IsLoopback() || !own.IsLoopback()
	sameFamily := own == netip.IPv6Unspecified() || own.Is4() == ip.Is4()
	return ip.IsValid() && inScope && sameFamily
}
