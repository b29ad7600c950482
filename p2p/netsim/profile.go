package netsim

import "time"

// Profile is how a network treats datagrams. It applies each way, on each leg.
type Profile struct {
	Name string
	RTT  time.Duration
	// Jitter is the most by which one datagram's delay differs from half the
	// round trip. The spread is uniform, and it reorders datagrams.
	Jitter time.Duration
	// Loss, Duplicate and Corrupt are independent chances from 0 to 1.
	Loss, Duplicate, Corrupt float64
	// Drift is how much faster one player's clock runs: 0.01 is 1%. The
	// network does not apply it; pass 1+Drift to [datagram.Skew].
	Drift float64
	// Bandwidth, unless zero, is each node's uplink in bits a second. What a
	// node sends faster than that waits in a queue.
	Bandwidth int
	// Buffer is the longest wait in that queue; beyond it datagrams are
	// dropped. Zero means half a second.
	Buffer time.Duration
}

// Clean is a perfect network.
func Clean() Profile { return Profile{Name: "clean"} }

// WiFi is two homes on one continent with poor wireless.
func WiFi() Profile {
	return Profile{Name: "wifi", RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}
}

// Drift is WiFi with one clock 1% fast.
func Drift() Profile {
	p := WiFi()
	p.Name, p.Drift = "drift", 0.01
	return p
}

// Far is two continents.
func Far() Profile {
	return Profile{Name: "far", RTT: 200 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.10}
}

// Awful is about the worst network on which a match is still playable.
func Awful() Profile {
	return Profile{Name: "awful", RTT: 300 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.20}
}

// Profiles returns the standard profiles, best first.
func Profiles() []Profile { return []Profile{Clean(), WiFi(), Drift(), Far(), Awful()} }
