package udp

import (
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// broadcastQueue bounds the broadcasts that wait for the loop. Their senders repeat them.
const broadcastQueue = 16

// broadcastListener hears a LAN's broadcasts for a socket that is bound to one
// address, which on Unix gets none. It only listens; answers use the socket.
type broadcastListener struct {
	conn   *net.UDPConn
	queue  chan datagram.Datagram
	reader sync.WaitGroup
}

// HearBroadcasts makes a socket that is bound to one LAN address hear that
// LAN's broadcasts too, as far as the system allows. Call it before Run.
func (s *Socket) HearBroadcasts() {
	if s.addr.Addr().IsUnspecified() || s.broadcasts != nil {
		return
	}
	for _, ip := range s.Broadcasts() {
		// Windows refuses this, and has no need of it.
		if c, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, s.addr.Port()))); err == nil {
			s.broadcasts = &broadcastListener{conn: c, queue: make(chan datagram.Datagram, broadcastQueue)}
			s.broadcasts.reader.Go(s.broadcasts.read)
			return
		}
	}
}

func (l *broadcastListener) read() {
	buffer := make([]byte, datagram.MaxSize)
	for {
		n, from, err := l.conn.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		select {
		case l.queue <- datagram.Datagram{Remote: unmap(from), Data: slices.Clone(buffer[:n])}:
		default:
		}
	}
}

func (l *broadcastListener) next() (datagram.Datagram, bool) {
	select {
	case d := <-l.queue:
		return d, true
	default:
		return datagram.Datagram{}, false
	}
}

func (l *broadcastListener) close() {
	_ = l.conn.Close() // it was only read from, so nothing can be lost
	l.reader.Wait()
}
