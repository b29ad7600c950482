package netsim

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// A WebSocket is modelled as TCP is on Linux, less its congestion window, which a match's few
// bytes never fill. Nothing is lost or reordered, but a lost segment holds up all that follow it.

const (
	// openingTrips are those of TCP, TLS and the upgrade.
	openingTrips = 3
	// A first loss shows when the next message, a tick later, is acknowledged, and a quarter of a
	// round trip more has ruled out reordering. After a second, a timer of a round trip and minTimeout doubles.
	nextMessage = time.Second / 60
	minTimeout  = 200 * time.Millisecond
	// maxUnsent is how many messages wait behind a lost one. The program drops the rest.
	maxUnsent = 64
	// webSilence is how long a client hears nothing before it gives a connection up.
	webSilence = 5 * time.Second
)

// SetWebRelay gives the node a WebSocket to server, for what it sends to [datagram.WebRelay].
func (n *Node) SetWebRelay(server *Node) { n.webRelay = server }

// BlockUDP has the node's network drop all UDP, both ways, or pass it again.
func (n *Node) BlockUDP(blocked bool) { n.blocksUDP = blocked }

// webSocket is one connection. It is over once its client has another.
type webSocket struct {
	id             datagram.WebSocket
	client, server *Node
	// from is the client's public address. If that changes, nothing gets through.
	from     netip.AddrPort
	up, down []*segment // those not yet handed over, oldest first
	opened   bool
	heard    time.Duration
}

type segment struct {
	data    []byte
	arrived bool
}

func (n *Node) publicIP() netip.Addr {
	if n.router != nil {
		return n.router.public
	}
	return n.addr.Addr()
}

// sendToWebRelay opens a connection if there is none, and drops what is sent meanwhile.
func (n *Node) sendToWebRelay(data []byte) {
	network := n.network
	if w := n.webSocket; w != nil && network.elapsed-w.heard < webSilence {
		if w.opened {
			w.send(n, data)
		}
		return
	}
	if n.webSocket = nil; n.webRelay == nil || n.webRelay.machine == nil {
		return
	}
	network.webSockets++
	w := &webSocket{id: network.webSockets, client: n, server: n.webRelay, from: netip.AddrPortFrom(n.publicIP(), n.addr.Port()), heard: network.elapsed}
	n.webSocket = w
	w.shakeHands(n, 2*openingTrips)
}

// shakeHands sends the next of so many segments, which the two ends send in turn.
func (w *webSocket) shakeHands(sender *Node, left int) {
	if left == 0 {
		w.opened, w.heard = true, sender.network.elapsed
		return
	}
	w.transmit(sender, 1, func() { w.shakeHands(w.otherEnd(sender), left-1) })
}

func (n *Node) sendByWebSocket(d datagram.Datagram) {
	for _, client := range n.network.nodes {
		if w := client.webSocket; w != nil && w.server == n && w.id == d.WebSocket {
			w.send(n, d.Data)
		}
	}
}

// closeWebSockets ends those of a process that has died.
func (n *Node) closeWebSockets() {
	for _, client := range n.network.nodes {
		if w := client.webSocket; w != nil && (w.client == n || w.server == n) {
			client.webSocket = nil
		}
	}
}

func (w *webSocket) otherEnd(n *Node) *Node {
	if n == w.client {
		return w.server
	}
	return w.client
}

func (w *webSocket) send(sender *Node, data []byte) {
	queue := &w.up
	if sender == w.server {
		queue = &w.down
	}
	if len(*queue) >= maxUnsent {
		return
	}
	s := &segment{data: slices.Clone(data)}
	*queue = append(*queue, s)
	w.transmit(sender, 0, func() {
		s.arrived = true
		for len(*queue) > 0 && (*queue)[0].arrived {
			next := (*queue)[0]
			*queue = (*queue)[1:]
			w.deliver(w.otherEnd(sender), next.data)
		}
	})
}

func (w *webSocket) deliver(to *Node, data []byte) {
	if to == w.server {
		to.receive(datagram.Datagram{Remote: w.from, WebSocket: w.id, Data: data})
		return
	}
	w.heard = to.network.elapsed
	to.receive(datagram.Datagram{Remote: datagram.WebRelay, Data: data})
}

// transmit calls arrive once a segment that has been lost so many times gets across.
func (w *webSocket) transmit(sender *Node, losses int, arrive func()) {
	network, receiver := sender.network, w.otherEnd(sender)
	profile := network.profileOf(sender.publicIP(), receiver.publicIP())
	upHeld, upLost := sender.lanes().Up.carry(network.elapsed)
	delay := upHeld + network.delay(profile)
	downHeld, downLost := receiver.lanes().Down.carry(network.elapsed + delay)
	moved := w.from.Addr() != w.client.publicIP()

	wait, then := delay+downHeld, arrive
	// TCP's checksum makes a loss of what is corrupted.
	if upLost || downLost || moved || network.chance(profile.Loss) || network.chance(profile.Corrupt) {
		wait, then = recovery(profile.RTT, losses), func() { w.transmit(sender, losses+1, arrive) }
	}
	network.after(wait, func() {
		if w.client.webSocket == w {
			then()
		}
	})
}

// recovery returns how long after it was sent a lost segment is sent again.
func recovery(rtt time.Duration, earlierLosses int) time.Duration {
	const mostDoublings = 6
	if earlierLosses == 0 {
		return nextMessage + rtt + rtt/4
	}
	return (rtt + minTimeout) << min(earlierLosses-1, mostDoublings)
}

func (n *Node) lanes() Line {
	if n.line == nil {
		return Line{}
	}
	return *n.line
}
