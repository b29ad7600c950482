package netsim

import (
	"cmp"
	"time"
)

const (
	// defaultBuffer is the deep queue of a home router with no queue management.
	defaultBuffer = 500 * time.Millisecond
	// headerSize is what IPv4 and UDP add to a datagram.
	headerSize = 28
)

// Queued returns how long a datagram that the node sent now would wait for its uplink.
func (n *Node) Queued() time.Duration { return max(n.uplinkFree-n.network.elapsed, 0) }

// enqueue returns how long a datagram of size bytes takes to clear the node's
// uplink, or false if the queue has no room for it.
func (n *Node) enqueue(size int) (time.Duration, bool) {
	profile := &n.network.Profile
	if profile.Bandwidth <= 0 {
		return 0, true
	}
	if n.Queued() > cmp.Or(profile.Buffer, defaultBuffer) {
		return 0, false
	}
	bits := 8 * (size + headerSize)
	wait := n.Queued() + time.Second*time.Duration(bits)/time.Duration(profile.Bandwidth)
	n.uplinkFree = n.network.elapsed + wait
	return wait, true
}
