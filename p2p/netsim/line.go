package netsim

import (
	"math/rand/v2"
	"time"
)

// Line is a node's own connection to the network, such as its Wi-Fi or its
// phone. A Profile treats every moment alike. A line has good and bad ones.
type Line struct {
	Name string
	// Up carries what the node sends, and Down what it is sent. Either may be nil.
	Up, Down Lane
}

// Lane is one direction of a line. It says what becomes of a datagram that
// enters it at a time since the network began: it is held for a while, or lost.
type Lane func(at time.Duration) (held time.Duration, lost bool)

func (l Lane) carry(at time.Duration) (held time.Duration, lost bool) {
	if l == nil {
		return 0, false
	}
	return l(at)
}

// SetLine puts the node behind a line, for datagrams from then on.
func (n *Node) SetLine(line Line) { n.line = &line }

// Lines returns the standard lines.
func Lines(seed uint64) []Line {
	return []Line{scanPauses(), burstLoss(seed), bufferbloat(), OneWayGaps()}
}

// leftOf returns how much is left of a spell that fills the end of each period, or zero outside it.
func leftOf(spell, period, at time.Duration) time.Duration {
	if left := period - at%period; left <= spell {
		return left
	}
	return 0
}

// scanPauses is Wi-Fi that leaves its channel to look for other networks. It
// holds everything for 150 ms in every 3 s.
func scanPauses() Line {
	pause := func(at time.Duration) (time.Duration, bool) {
		return leftOf(150*time.Millisecond, 3*time.Second, at), false
	}
	return Line{Name: "scans", Up: pause, Down: pause}
}

// burstLoss is interference. It loses everything for 100 ms at a time, a twentieth of the time.
func burstLoss(seed uint64) Line {
	const burst, oneIn = 100 * time.Millisecond, 20
	jam := func(at time.Duration) (time.Duration, bool) {
		var dice rand.PCG
		dice.Seed(seed, uint64(at/burst))
		return 0, dice.Uint64()%oneIn == 0
	}
	return Line{Name: "bursts", Up: jam, Down: jam}
}

// bufferbloat is someone else's upload. For 8 s in every 20 it fills a queue of 120 ms, which then drains.
func bufferbloat() Line {
	const depth = 120 * time.Millisecond
	queue := func(at time.Duration) (time.Duration, bool) {
		return min(leftOf(8*time.Second, 20*time.Second, at), depth), false
	}
	return Line{Name: "bloat", Up: queue}
}

// OneWayGaps is an uplink that is dead for 1 s in every 4.
func OneWayGaps() Line {
	gap := func(at time.Duration) (time.Duration, bool) {
		return 0, leftOf(time.Second, 4*time.Second, at) > 0
	}
	return Line{Name: "gaps", Up: gap}
}
