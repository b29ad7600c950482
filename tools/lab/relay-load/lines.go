//go:build linux

package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"time"
	"unsafe"

	"github.com/coder/websocket"
	"golang.org/x/sys/unix"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// line is one player's way to the relay. It notes when each datagram arrives, so that the wait for a visit is not measured.
type line interface {
	// drain passes on what has arrived, and never waits.
	drain(receive func(at time.Time, data []byte)) error
	write(data []byte) error
	close() error
}

// connect opens a WebSocket if the server takes them.
func (s *server) connect(from netip.Addr) (line, error) {
	if s.idle.WebAddr.IsValid() {
		return s.dialWeb(from)
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return udpLine(fd), errors.Join(
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1),
		unix.Bind(fd, &unix.SockaddrInet4{Addr: from.As4()}),
		unix.Connect(fd, &unix.SockaddrInet4{Addr: s.addr.Addr().As4(), Port: int(s.addr.Port())}),
	)
}

// udpLine is a socket whose arrivals the kernel stamps.
type udpLine int

func (fd udpLine) drain(receive func(time.Time, []byte)) error {
	var buffer, stamp [datagram.MaxSize]byte
	for {
		n, _, _, _, err := unix.Recvmsg(int(fd), buffer[:], stamp[:], 0)
		if errors.Is(err, unix.EAGAIN) {
			return nil
		} else if err != nil {
			return err
		}
		arrival := (*unix.Timespec)(unsafe.Pointer(&stamp[unix.CmsgLen(0)]))
		receive(time.Unix(arrival.Unix()), buffer[:n])
	}
}

func (fd udpLine) write(data []byte) error {
	_, err := unix.Write(int(fd), data)
	return err
}

func (fd udpLine) close() error { return unix.Close(int(fd)) }

// webLine is a WebSocket with a goroutine that reads it. Its delays include that goroutine's wait for a core.
type webLine struct {
	conn     *websocket.Conn
	arrivals chan arrival
}

type arrival struct {
	at   time.Time
	data []byte
}

func (s *server) dialWeb(from netip.Addr) (line, error) {
	dialer := net.Dialer{LocalAddr: net.TCPAddrFromAddrPort(netip.AddrPortFrom(from, 0))}
	client := &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, TLSClientConfig: s.trust}}
	conn, _, err := websocket.Dial(context.Background(), "wss://"+s.idle.WebAddr.String()+"/relay", &websocket.DialOptions{HTTPClient: client})
	if err != nil {
		return nil, err
	}
	const secondsOfPlay = 256
	l := webLine{conn, make(chan arrival, secondsOfPlay)}
	go func() {
		defer close(l.arrivals)
		for _, data, err := conn.Read(context.Background()); err == nil; _, data, err = conn.Read(context.Background()) {
			l.arrivals <- arrival{time.Now(), data}
		}
	}()
	return l, nil
}

func (l webLine) drain(receive func(time.Time, []byte)) error {
	for range len(l.arrivals) {
		next := <-l.arrivals
		receive(next.at, next.data)
	}
	return nil
}

func (l webLine) write(data []byte) error {
	return l.conn.Write(context.Background(), websocket.MessageBinary, data)
}

func (l webLine) close() error { return l.conn.CloseNow() }
