package netsim

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

const (
	// socketBuffer is how many datagrams wait for a suspended process, about
	// what Linux's default receive buffer holds of small ones.
	socketBuffer = 256
	// hopsAcross is the smallest TTL that reaches another home: two routers
	// and the internet between them.
	hopsAcross = 3
)

// Node is one socket and the process behind it.
type Node struct {
	network   *Network
	router    *Router
	addr      netip.AddrPort
	machine   datagram.Machine
	wake      time.Duration
	suspended bool
	backlog   []datagram.Datagram
	// uplinkFree is when the last datagram will have left.
	uplinkFree time.Duration
	line       *Line // nil if it has none

	spares       map[datagram.Spare]uint16 // the port of each
	sparesOpened uint16

	blocksUDP bool
	webRelay  *Node
	webSocket *webSocket
}

// Addr returns the address that the node's socket is bound to.
func (n *Node) Addr() netip.AddrPort { return n.addr }

// Move gives the node a new address, as when a laptop changes networks.
func (n *Node) Move(addr netip.AddrPort) { n.addr = addr }

// Replace kills the node's process and starts m on the same address. With nil
// it starts nothing.
func (n *Node) Replace(m datagram.Machine) {
	n.machine, n.wake, n.suspended, n.backlog = m, n.network.elapsed, false, nil
	n.spares = nil
	n.closeWebSockets()
}

// Suspend stops the node's process. Datagrams queue for it, up to a bound.
func (n *Node) Suspend() { n.suspended = true }

// Resume continues a suspended process.
func (n *Node) Resume() {
	backlog := n.backlog
	n.suspended, n.backlog = false, nil
	for _, d := range backlog {
		n.receive(d)
	}
}

func (n *Node) running() bool { return n.machine != nil && !n.suspended }

func (n *Node) receive(d datagram.Datagram) {
	switch {
	case n.running():
		n.machine.Receive(n.network.Now(), d)
		n.advance()
	case n.suspended && len(n.backlog) < socketBuffer:
		d.Data = slices.Clone(d.Data)
		n.backlog = append(n.backlog, d)
	}
}

func (n *Node) advance() {
	send, wake := n.machine.Advance(n.network.Now())
	// A machine that asks for the past must not stop the clock.
	n.wake = max(wake.Sub(epoch), n.network.elapsed+time.Microsecond)
	for _, d := range send {
		if d.Closes() {
			delete(n.spares, d.Spare)
		} else if n.network.Filter == nil || n.network.Filter(n, d) {
			n.send(d)
		}
	}
}

func (n *Node) send(d datagram.Datagram) {
	switch {
	case d.Remote == datagram.WebRelay:
		n.sendToWebRelay(d.Data)
	case d.WebSocket != 0:
		n.sendByWebSocket(d)
	case !n.blocksUDP:
		n.sendByUDP(d)
	}
}

func (n *Node) sendByUDP(d datagram.Datagram) {
	wait, ok := n.enqueue(len(d.Data))
	if !ok {
		return
	}
	if n.line != nil {
		held, lost := n.line.Up.carry(n.network.elapsed + wait)
		if lost {
			return
		}
		wait += held
	}
	from, to := n.source(d.Spare), d.Remote.Addr()
	if n.router != nil {
		switch {
		case to.IsPrivate() || to == broadcast:
			n.network.launch(n.router, from, d.Remote, d.Data, wait)
			return
		case to == n.router.public:
			return // these routers cannot hairpin
		case n.router.Doubled && d.TTL != 0 && d.TTL <= hopsAcross:
			return // it dies before the outer NAT
		}
		from = n.router.outbound(from, d.Remote)
	}
	if d.TTL == 0 || d.TTL >= hopsAcross {
		n.network.launch(nil, from, d.Remote, d.Data, wait)
	}
}
