package udp

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

const (
	// sideQueue bounds the datagrams of other sockets that wait for the loop. One of them may carry a whole match.
	sideQueue = 256
	// maxSpares bounds the spare sockets, whatever a machine asks for.
	maxSpares = 256
	// reservedFiles are left to the rest of the program, of those that the system lets it open.
	reservedFiles = 48
)

// sides are the sockets beside the main one: a listener for broadcasts, and the
// machine's spares. Each has a goroutine that reads into one queue.
type sides struct {
	queue   chan datagram.Datagram
	batch   [batchSize]datagram.Datagram
	ended   chan struct{} // closed with the socket
	readers sync.WaitGroup

	mutex     sync.Mutex
	broadcast *net.UDPConn
	spares    map[datagram.Spare]*net.UDPConn
	closed    bool
}

// HearBroadcasts makes a socket that is bound to one LAN address hear that
// LAN's broadcasts too, as far as the system allows. Call it before Run.
func (s *Socket) HearBroadcasts() {
	if s.addr.Addr().IsUnspecified() || s.sides.broadcast != nil {
		return
	}
	for _, ip := range s.Broadcasts() {
		// Windows refuses this, and has no need of it. It only listens; answers use the main socket.
		if c, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, s.addr.Port()))); err == nil {
			s.sides.broadcast = c
			s.sides.readers.Go(func() { s.readSide(c, 0) })
			return
		}
	}
}

// Spares returns how many spare sockets a machine may use: fewer, if the system allows few open files.
func (s *Socket) Spares() int {
	limit := openFileLimit()
	return min(maxSpares, max(limit-reservedFiles, limit/4))
}

func (s *Socket) readSide(c *net.UDPConn, spare datagram.Spare) {
	buffer := make([]byte, datagram.MaxSize+1)
	for {
		n, from, err := c.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(errorPause) // as in Run
			continue
		}
		s.Deliver(datagram.Datagram{Remote: s.fromWire(from), Spare: spare, Data: slices.Clone(buffer[:n])})
	}
}

// Deliver hands the machine a datagram that came some other way, and takes its Data over.
// Any goroutine may call it. It waits while the loop is behind, or until Close.
func (s *Socket) Deliver(d datagram.Datagram) {
	select {
	case s.sides.queue <- d:
		_ = s.conn.SetReadDeadline(time.Now()) // it wakes the loop, unless that has ended
	case <-s.sides.ended:
	}
}

// take returns a batch of what waits, which is valid until the next call. Only the loop may call it.
func (s *sides) take() []datagram.Datagram {
	taken := s.batch[:min(len(s.queue), batchSize)]
	for i := range taken {
		taken[i] = <-s.queue
	}
	return taken
}

// sendBySpare drops d on any error, a lack of descriptors included.
func (s *Socket) sendBySpare(d datagram.Datagram) {
	s.sides.mutex.Lock()
	defer s.sides.mutex.Unlock()
	c := s.sides.spares[d.Spare]
	if d.Closes() {
		delete(s.sides.spares, d.Spare)
		closeSide(c)
		return
	}
	if s.sides.closed || !s.Reaches(d.Remote.Addr()) || !d.Remote.Addr().Is4() {
		return
	}
	if c == nil {
		if c = s.openSpare(d.Spare); c == nil {
			return
		}
	}
	d.Remote = s.OnWire(d.Remote)
	if d.TTL != 0 {
		defer limitHops(c, d)()
	}
	_ = c.SetWriteDeadline(time.Now().Add(maxWait)) // as for the main socket
	_, _ = c.WriteToUDPAddrPort(d.Data, d.Remote)
}

func (s *Socket) openSpare(spare datagram.Spare) *net.UDPConn {
	if len(s.sides.spares) >= maxSpares {
		return nil
	}
	var local net.UDPAddr
	if ip := s.addr.Addr(); ip.Is4() {
		local.IP = ip.AsSlice()
	}
	network := "udp4"
	if s.nat64.Load() != nil {
		network = "udp6"
	}
	c, err := net.ListenUDP(network, &local)
	if err != nil {
		return nil
	}
	s.sides.spares[spare] = c
	s.sides.readers.Go(func() { s.readSide(c, spare) })
	return c
}

// end lets go of whoever waits to deliver, and opens no more spares.
func (s *sides) end() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.closed {
		s.closed = true
		close(s.ended)
	}
}

func (s *sides) close() {
	s.mutex.Lock()
	closeSide(s.broadcast)
	for _, c := range s.spares {
		closeSide(c)
	}
	s.mutex.Unlock()
	s.readers.Wait()
}

func closeSide(c *net.UDPConn) {
	if c != nil {
		_ = c.Close() // UDP has nothing left to flush
	}
}
