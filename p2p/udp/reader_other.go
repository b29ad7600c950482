//go:build !linux

package udp

import (
	"net"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// batchSize is how many datagrams one system call takes.
const batchSize = 1

type reader struct {
	conn  *net.UDPConn
	batch [batchSize]datagram.Datagram
	data  [maxRead]byte
}

func newReader(c *net.UDPConn) *reader { return &reader{conn: c} }

// read waits for a datagram, which is valid until the next call.
func (r *reader) read() ([]datagram.Datagram, error) {
	n, from, err := r.conn.ReadFromUDPAddrPort(r.data[:])
	if err != nil {
		return nil, err
	}
	r.batch[0] = datagram.Datagram{Remote: from, Data: r.data[:n]}
	return r.batch[:], nil
}
