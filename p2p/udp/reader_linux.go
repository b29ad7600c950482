package udp

import (
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// batchSize is the most datagrams that one system call takes. So the busier a relay is, the less each costs it.
const batchSize = 16

// reader reads with recvmmsg. x/net has that too, but allocates for each datagram.
type reader struct {
	socket syscall.RawConn
	// attempt is recvmmsg, bound once so that a read allocates nothing. It leaves its result in count and errno.
	attempt func(fd uintptr) (done bool)
	count   uintptr
	errno   syscall.Errno

	headers [batchSize]mmsghdr
	slots   [batchSize]slot
	batch   [batchSize]datagram.Datagram
	zones   map[uint32]string // the names of interfaces, by index
}

type mmsghdr struct {
	unix.Msghdr
	size uint32
}

// slot is where the system leaves one datagram.
type slot struct {
	vector unix.Iovec
	oob    [oobSize]byte
	from   [unix.SizeofSockaddrInet6]byte
	data   [maxRead]byte
}

func newReader(c *net.UDPConn) *reader {
	r := &reader{count: batchSize, zones: map[uint32]string{}}
	r.socket, _ = c.SyscallConn() // it fails only for a nil c
	r.attempt = r.recvmmsg
	return r
}

// read waits for a datagram, and returns it with any that are behind it. They are valid until the next call.
func (r *reader) read() ([]datagram.Datagram, error) {
	for i := range r.count { // the system has written in the headers that it used
		r.headers[i].Msghdr = r.slots[i].header()
	}
	if err := r.socket.Read(r.attempt); err != nil {
		return nil, err
	}
	if r.errno != 0 {
		return nil, os.NewSyscallError("recvmmsg", r.errno)
	}
	for i := range r.count {
		header, slot := &r.headers[i], &r.slots[i]
		r.batch[i] = datagram.Datagram{Remote: r.sender(slot.from[:]), Local: parseLocal(slot.oob[:header.Controllen]), Data: slot.data[:header.size]}
	}
	return r.batch[:r.count], nil
}

func (s *slot) header() unix.Msghdr {
	s.vector = unix.Iovec{Base: &s.data[0], Len: maxRead}
	return unix.Msghdr{Name: &s.from[0], Namelen: unix.SizeofSockaddrInet6, Iov: &s.vector, Iovlen: 1, Control: &s.oob[0], Controllen: oobSize}
}

// recvmmsg never blocks, so the scheduler need not be told of it.
func (r *reader) recvmmsg(fd uintptr) (done bool) {
	r.count, _, r.errno = unix.RawSyscall6(unix.SYS_RECVMMSG, fd, uintptr(unsafe.Pointer(&r.headers)), batchSize, 0, 0, 0)
	if r.errno != 0 {
		r.count = 0
	}
	return r.errno != unix.EAGAIN
}

// sender reads a socket address.
//
//	IPv4: | family (2) | port (2) | address (4) |
//	IPv6: | family (2) | port (2) | flow (4) | address (16) | interface, if it is link-local (4) |
func (r *reader) sender(from []byte) netip.AddrPort {
	port := binary.BigEndian.Uint16(from[2:])
	if binary.NativeEndian.Uint16(from) == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(from[4:])), port)
	}
	index := binary.NativeEndian.Uint32(from[24:])
	if index != 0 && r.zones[index] == "" {
		if adapter, err := net.InterfaceByIndex(int(index)); err == nil {
			r.zones[index] = adapter.Name
		}
	}
	return netip.AddrPortFrom(netip.AddrFrom16([16]byte(from[8:])).WithZone(r.zones[index]), port)
}
