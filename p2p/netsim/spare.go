package netsim

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// firstSparePort is where a node's spare sockets start. Each has a port that none had before it.
const firstSparePort = 20000

// Spares returns how many spare sockets the node has open.
func (n *Node) Spares() int { return len(n.spares) }

// source returns the address of one of the node's sockets, and opens it if it is a spare that is not open.
func (n *Node) source(spare datagram.Spare) netip.AddrPort {
	if spare == 0 {
		return n.addr
	}
	if n.spares == nil {
		n.spares = map[datagram.Spare]uint16{}
	}
	if n.spares[spare] == 0 {
		n.sparesOpened++
		n.spares[spare] = firstSparePort + n.sparesOpened%firstSparePort
	}
	return netip.AddrPortFrom(n.addr.Addr(), n.spares[spare])
}

// socketAt reports whether the node listens at an address, and with which socket.
func (n *Node) socketAt(to netip.AddrPort) (datagram.Spare, bool) {
	if n.addr == to || to == netip.AddrPortFrom(broadcast, n.addr.Port()) {
		return 0, true
	}
	if to.Addr() == n.addr.Addr() {
		for spare, port := range n.spares {
			if port == to.Port() {
				return spare, true
			}
		}
	}
	return 0, false
}
