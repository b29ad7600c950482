package netsim_test

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// mailbox sends what is put in its queue, and notes what arrives.
type mailbox struct {
	queue []datagram.Datagram
	from  []netip.AddrPort
	at    []time.Time
}

func (m *mailbox) Receive(now time.Time, d datagram.Datagram) {
	m.from, m.at = append(m.from, d.Remote), append(m.at, now)
}

func (m *mailbox) Advance(now time.Time) (send []datagram.Datagram, wake time.Time) {
	send, m.queue = m.queue, nil
	return send, now.Add(100 * time.Millisecond)
}

var addr = netip.MustParseAddrPort

func TestAProfileGivesItsDelayJitterAndLoss(t *testing.T) {
	const sent = 20000
	for _, p := range netsim.Profiles() {
		net, to := netsim.New(1, p), &mailbox{}
		start := net.Now()
		net.Add(addr("192.0.2.1:1"), &mailbox{queue: slices.Repeat([]datagram.Datagram{{Remote: addr("192.0.2.2:1")}}, sent)})
		net.Add(addr("192.0.2.2:1"), to)
		net.Run(time.Second)
		loss, first, last := 1-float64(len(to.at))/sent, to.at[0].Sub(start), to.at[len(to.at)-1].Sub(start)
		if math.Abs(loss-p.Loss) > 0.01 || (first-p.RTT/2+p.Jitter).Abs() > time.Millisecond || (last-p.RTT/2-p.Jitter).Abs() > time.Millisecond {
			t.Errorf("%s: lost %.3f, and took from %v to %v", p.Name, loss, first, last)
		}
	}
}

func TestEachNATMapsAndFiltersAsItsNameSays(t *testing.T) {
	server, samePlace, elsewhere, second := addr("192.0.2.1:1"), addr("192.0.2.1:2"), addr("192.0.2.2:1"), addr("192.0.2.3:1")
	for kind, want := range map[netsim.NAT][]netip.AddrPort{
		netsim.FullCone:          {server, samePlace, elsewhere},
		netsim.AddressRestricted: {server, samePlace},
		netsim.PortRestricted:    {server},
		netsim.Symmetric:         {server},
		netsim.Unfirewalled:      {server},
	} {
		net := netsim.New(1, netsim.Clean())
		inside, outside := &mailbox{queue: []datagram.Datagram{{Remote: server}, {Remote: second}}}, &mailbox{}
		net.AddRouter(netip.MustParseAddr("203.0.113.1"), kind).Add(addr("192.168.1.2:1"), inside)
		for _, at := range []netip.AddrPort{server, second, elsewhere} {
			net.Add(at, outside)
		}
		net.Run(time.Second)
		public := outside.from[0]
		for _, from := range []netip.AddrPort{server, samePlace, elsewhere} {
			net.Inject(from, public, nil)
		}
		net.Run(time.Second)
		inside.queue = []datagram.Datagram{{Remote: elsewhere}}
		net.Run(31 * time.Second)
		net.Inject(server, public, nil)
		net.Run(time.Second)
		if !slices.Equal(inside.from, want) || (outside.from[1] != public) != (kind == netsim.Symmetric) || (outside.from[2] != public) != (kind >= netsim.Symmetric) {
			t.Errorf("%v let in %v, and was seen as %v", kind, inside.from, outside.from)
		}
	}
}

func Example() {
	net, to := netsim.New(1, netsim.Profile{RTT: 100 * time.Millisecond}), &mailbox{}
	net.Add(addr("192.0.2.2:1"), to)
	home := net.AddRouter(netip.MustParseAddr("203.0.113.1"), netsim.PortRestricted)
	home.Add(addr("192.168.1.2:1"), &mailbox{queue: []datagram.Datagram{{Remote: addr("192.0.2.2:1")}}})

	start := net.Now()
	net.RunUntil(time.Hour, func() bool { return len(to.from) > 0 })
	fmt.Println(to.from[0], net.Now().Sub(start))
	// Output: 203.0.113.1:40001 50ms
}

func TestABottleneckQueuesAndThenDrops(t *testing.T) {
	// Each takes a millisecond, headers included.
	burst := slices.Repeat([]datagram.Datagram{{Remote: addr("192.0.2.2:1"), Data: make([]byte, 972)}}, 100)
	net, to := netsim.New(1, netsim.Profile{Bandwidth: 8_000_000, Buffer: 30 * time.Millisecond}), &mailbox{}
	start, from := net.Now(), net.Add(addr("192.0.2.1:1"), &mailbox{queue: burst})
	net.Add(addr("192.0.2.2:1"), to)
	if net.Run(time.Millisecond); from.Queued() != 30*time.Millisecond {
		t.Errorf("the queue is %v long", from.Queued())
	}
	if net.Run(time.Second); len(to.at) != 31 || to.at[30].Sub(start) != 31*time.Millisecond {
		t.Errorf("they arrived at %v", to.at)
	}
}
