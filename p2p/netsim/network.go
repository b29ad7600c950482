// Package netsim is a virtual network with a virtual clock. It runs any number
// of [datagram.Machine] values in one goroutine, far faster than real time,
// through delay, loss, bottlenecks, NATs and TCP. It never touches a socket or the real clock,
// so one seed always gives one history.
package netsim

import (
	"container/heap"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// Network is the internet, with every node and router on it.
type Network struct {
	// Profile may be changed at any time, for datagrams sent from then on.
	Profile Profile
	// Filter, if set, sees each datagram as it is sent and drops it by
	// returning false. It may change the data in place.
	Filter func(from *Node, d datagram.Datagram) bool

	seed    uint64
	random  *rand.Rand
	streams uint64
	elapsed time.Duration
	nodes   []*Node
	routers []*Router
	paths   map[[2]netip.Addr]Profile
	flights flights
	spare   []*flight
	sent    uint64

	webSockets datagram.WebSocket // the last to be opened
}

// New returns an empty network.
func New(seed uint64, profile Profile) *Network {
	return &Network{Profile: profile, seed: seed, paths: map[[2]netip.Addr]Profile{}, random: rand.New(rand.NewPCG(seed, 0))}
}

var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Now returns the virtual time.
func (n *Network) Now() time.Time { return epoch.Add(n.elapsed) }

// Rand returns a new source of random bytes that follows from the seed, for
// one machine's keys. It is predictable, so it is for simulations only.
func (n *Network) Rand() io.Reader {
	var key [32]byte
	n.streams++
	binary.LittleEndian.PutUint64(key[:], n.seed)
	binary.LittleEndian.PutUint64(key[8:], n.streams)
	return rand.NewChaCha8(key)
}

// Add puts m on the internet at addr.
func (n *Network) Add(addr netip.AddrPort, m datagram.Machine) *Node {
	node := &Node{network: n, addr: addr, machine: m, wake: n.elapsed}
	n.nodes = append(n.nodes, node)
	return node
}

// SetPath gives datagrams from one public address to another a profile of their
// own, all but its Bandwidth. With nil they have the network's again.
func (n *Network) SetPath(from, to netip.Addr, profile *Profile) {
	if profile == nil {
		delete(n.paths, [2]netip.Addr{from, to})
	} else {
		n.paths[[2]netip.Addr{from, to}] = *profile
	}
}

// Run lets d pass.
func (n *Network) Run(d time.Duration) { n.RunUntil(d, func() bool { return false }) }

// RunUntil lets time pass until done, which is asked after every event,
// returns true, or until limit has passed. It reports whether done did.
func (n *Network) RunUntil(limit time.Duration, done func() bool) bool {
	end := n.elapsed + limit
	for !done() {
		next, sleeper := end+1, (*Node)(nil)
		for _, node := range n.nodes {
			if node.running() && node.wake < next {
				next, sleeper = node.wake, node
			}
		}
		switch {
		case len(n.flights) > 0 && n.flights[0].arrives <= min(next, end):
			f := heap.Pop(&n.flights).(*flight)
			n.elapsed = f.arrives
			n.land(f)
			n.spare = append(n.spare, f)
		case sleeper != nil:
			n.elapsed = max(n.elapsed, next)
			sleeper.advance()
		default:
			n.elapsed = end
			return false
		}
	}
	return true
}

// Inject delivers data to the address to as if from had sent it, subject to
// the profile. Tests use it to forge and replay.
func (n *Network) Inject(from, to netip.AddrPort, data []byte) { n.launch(nil, from, to, data, 0) }

// launch applies the profile to one datagram, which leaves after wait. A lan datagram stays behind that router.
func (n *Network) launch(lan *Router, from, to netip.AddrPort, data []byte, wait time.Duration) {
	profile := n.profileOf(from.Addr(), to.Addr())
	if n.chance(profile.Loss) {
		return
	}
	copies := 1
	if n.chance(profile.Duplicate) {
		copies++
	}
	for range copies {
		f := n.newFlight()
		n.sent++
		*f = flight{arrives: n.elapsed + wait + n.delay(profile), order: n.sent, lan: lan, from: from, to: to, data: append(f.data[:0], data...)}
		if len(data) > 0 && n.chance(profile.Corrupt) {
			f.data[n.random.Uint32N(uint32(len(data)))] ^= 1 << n.random.Uint32N(8)
		}
		heap.Push(&n.flights, f)
	}
}

func (n *Network) profileOf(from, to netip.Addr) Profile {
	if profile, own := n.paths[[2]netip.Addr{from, to}]; own {
		return profile
	}
	return n.Profile
}

// delay draws the time of one crossing.
func (n *Network) delay(profile Profile) time.Duration {
	delay := profile.RTT / 2
	if jitter := profile.Jitter; jitter > 0 {
		delay += time.Duration(n.random.Int64N(int64(2*jitter))) - jitter
	}
	return max(delay, 0)
}

// after calls do once wait has passed.
func (n *Network) after(wait time.Duration, do func()) {
	f := n.newFlight()
	n.sent++
	*f = flight{arrives: n.elapsed + wait, order: n.sent, do: do, data: f.data}
	heap.Push(&n.flights, f)
}

func (n *Network) newFlight() *flight {
	if len(n.spare) == 0 {
		return &flight{}
	}
	f := n.spare[len(n.spare)-1]
	n.spare = n.spare[:len(n.spare)-1]
	return f
}

func (n *Network) chance(p float64) bool { return p > 0 && n.random.Float64() < p }

var broadcast = netip.AddrFrom4([4]byte{255, 255, 255, 255})

func (n *Network) land(f *flight) {
	if f.do != nil {
		f.do()
		return
	}
	if node := f.heldFor; node != nil {
		node.take(f, f.to)
		return
	}
	lan, to := f.lan, f.to
	for _, router := range n.routers {
		if f.lan == nil && router.public == f.to.Addr() {
			lan, to = router, router.inbound(f.from, f.to.Port())
		}
	}
	for _, node := range n.nodes {
		if node.router != lan {
			continue
		}
		if node.line == nil {
			node.take(f, to)
		} else if _, listens := node.socketAt(to); listens {
			n.hold(node, f, to)
		}
	}
}

// hold sends a flight on down a node's line.
func (n *Network) hold(node *Node, f *flight, to netip.AddrPort) {
	held, lost := node.line.Down.carry(n.elapsed)
	if lost {
		return
	}
	last := n.newFlight()
	n.sent++
	*last = flight{arrives: n.elapsed + held, order: n.sent, heldFor: node, from: f.from, to: to, data: append(last.data[:0], f.data...)}
	heap.Push(&n.flights, last)
}

func (n *Node) take(f *flight, to netip.AddrPort) {
	if spare, listens := n.socketAt(to); listens && !n.blocksUDP {
		n.receive(datagram.Datagram{Remote: f.from, Spare: spare, Data: f.data})
	}
}

// flight is a datagram on its way.
type flight struct {
	arrives  time.Duration
	order    uint64
	lan      *Router
	heldFor  *Node // set once it is on that node's line
	from, to netip.AddrPort
	data     []byte
	do       func() // if set, the flight is only a timer
}

// flights is a heap, soonest first.
type flights []*flight

func (f flights) Len() int      { return len(f) }
func (f flights) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *flights) Push(x any)   { *f = append(*f, x.(*flight)) }

func (f flights) Less(i, j int) bool {
	if f[i].arrives != f[j].arrives {
		return f[i].arrives < f[j].arrives
	}
	return f[i].order < f[j].order
}

func (f *flights) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
