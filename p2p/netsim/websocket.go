package netsim

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// A WebSocket is modelled as TCP is on Linux, less its congestion window, which a match's few
// bytes never fill. Nothing is lost or reordered, but a lost segment holds up all that follow it.
// It is sent again a quarter of a round trip after a later one is acknowledged (RFC 8985), or else on a timer.

const (
	// openingTrips are those of TCP, TLS and the upgrade.
	openingTrips = 3
	// minTimeout is added to a round trip for the timer that sends a segment again, and that then doubles.
	minTimeout = 200 * time.Millisecond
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
	// sentAt is when it last left, and losses how often it has been lost.
	sentAt time.Duration
	losses int
	// lost says that it waits to be sent again.
	lost, arrived bool
	handOver      func()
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
	w.queue(sender, func() { w.shakeHands(w.otherEnd(sender), left-1) })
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

func (w *webSocket) waiting(sender *Node) *[]*segment {
	if sender == w.server {
		return &w.down
	}
	return &w.up
}

func (w *webSocket) send(sender *Node, data []byte) {
	if len(*w.waiting(sender)) < maxUnsent {
		data = slices.Clone(data)
		w.queue(sender, func() { w.deliver(w.otherEnd(sender), data) })
	}
}

// queue sends a segment, and calls handOver once it and all before it have arrived.
func (w *webSocket) queue(sender *Node, handOver func()) {
	s, waiting := &segment{handOver: handOver}, w.waiting(sender)
	*waiting = append(*waiting, s)
	w.transmit(sender, s)
}

func (w *webSocket) deliver(to *Node, data []byte) {
	if to == w.server {
		to.receive(datagram.Datagram{Remote: w.from, WebSocket: w.id, Data: data})
		return
	}
	w.heard = to.network.elapsed
	to.receive(datagram.Datagram{Remote: datagram.WebRelay, Data: data})
}

func (w *webSocket) transmit(sender *Node, s *segment) {
	const mostDoublings = 6
	network, receiver := sender.network, w.otherEnd(sender)
	profile := network.profileOf(sender.publicIP(), receiver.publicIP())
	upHeld, upLost := sender.lanes().Up.carry(network.elapsed)
	delay := upHeld + network.delay(profile)
	downHeld, downLost := receiver.lanes().Down.carry(network.elapsed + delay)
	moved := w.from.Addr() != w.client.publicIP()

	// TCP's checksum makes a loss of what is corrupted.
	s.sentAt, s.lost = network.elapsed, upLost || downLost || moved || network.chance(profile.Loss) || network.chance(profile.Corrupt)
	if s.lost {
		w.repeatAfter((profile.RTT+minTimeout)<<min(s.losses, mostDoublings), sender, s)
		s.losses++
		return
	}
	w.after(delay+downHeld, func() { w.arrive(sender, s, profile) })
}

// arrive hands over what is now in order. Its acknowledgement tells the sender of what was sent before it and lost.
func (w *webSocket) arrive(sender *Node, s *segment, profile Profile) {
	s.arrived = true
	waiting, acknowledged := w.waiting(sender), !sender.network.chance(profile.Loss)
	for _, earlier := range *waiting {
		if acknowledged && earlier.lost && earlier.sentAt <= s.sentAt {
			w.repeatAfter(profile.RTT/2+profile.RTT/4, sender, earlier)
		}
	}
	for len(*waiting) > 0 && (*waiting)[0].arrived {
		next := (*waiting)[0]
		*waiting = (*waiting)[1:]
		next.handOver()
	}
}

// repeatAfter sends s again, unless that has been done by then.
func (w *webSocket) repeatAfter(wait time.Duration, sender *Node, s *segment) {
	lostAt := s.sentAt
	w.after(wait, func() {
		if s.lost && s.sentAt == lostAt {
			w.transmit(sender, s)
		}
	})
}

// after calls do once wait has passed, unless the connection is over.
func (w *webSocket) after(wait time.Duration, do func()) {
	w.client.network.after(wait, func() {
		if w.client.webSocket == w {
			do()
		}
	})
}

func (n *Node) lanes() Line {
	if n.line == nil {
		return Line{}
	}
	return *n.line
}
