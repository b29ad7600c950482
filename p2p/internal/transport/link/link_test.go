package link

import (
	"cmp"
	"crypto/ed25519"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Each end has a few addresses, all of them nodes that lead to it. Port 9 stands in for the relay.
const relayPort = 9

func addrOf(player rollback.Player, port uint16) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{192, 0, 2, 1 + byte(player)}), port)
}

// end is a link that sends a payload on every tick.
type end struct {
	*Link
	nextTick   time.Time
	handshakes int
	payloads   int
}

type rig struct {
	net  *netsim.Network
	ends [2]*end
}

// port is one of an end's addresses.
type port struct {
	rig    *rig
	player rollback.Player
	number uint16
}

func (p port) Receive(now time.Time, d datagram.Datagram) {
	if p.number == relayPort {
		d.Remote = netip.AddrPort{}
	}
	e := p.rig.ends[p.player]
	e.Receive(now, d)
	for message, ok := e.Next(now); ok; message, ok = e.Next(now) {
		if wire.KindOf(message) == protocol.KindGreeting {
			e.Greet(false)
			e.handshakes++
		} else {
			e.payloads++
		}
	}
}

func (p port) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	e := p.rig.ends[p.player]
	if p.number != 1 {
		return nil, now.Add(time.Hour)
	}
	if !now.Before(e.nextTick) {
		e.nextTick = now.Add(rollback.TickPeriod)
		e.SendPayload(now, []byte{1})
	}
	e.Advance(&pace.Turn{Now: now})
	send := e.Outgoing()
	for i, d := range send {
		send[i].Remote = cmp.Or(d.Remote, addrOf(p.player.Other(), relayPort))
	}
	return send, now.Add(time.Millisecond)
}

func seatKey(n byte) ed25519.PrivateKey { return ed25519.NewKeyFromSeed(slices.Repeat([]byte{n}, 32)) }

// newRig connects a host with seat key 1 and a guest with seat key 2.
func newRig() *rig {
	r := &rig{net: netsim.New(1, netsim.Profile{RTT: 20 * time.Millisecond})}
	for player := range rollback.Guest + 1 {
		r.start(player, 1+byte(player), [32]byte{})
		for _, number := range []uint16{1, 2, relayPort} {
			r.net.Add(addrOf(player, number), port{r, player, number})
		}
	}
	r.net.Run(time.Second)
	r.ends[rollback.Host].Pin(secure.Public(seatKey(2)))
	return r
}

func (r *rig) start(player rollback.Player, key byte, code [32]byte) {
	e := &end{}
	e.Link = New(Config{
		Keys: roomkey.Keys{Shared: code}, Player: player, SeatKey: seatKey(key), Dial: player == rollback.Guest, Rand: r.net.Rand(),
	})
	r.ends[player] = e
}

func TestOnlyThePinnedSeatKeyAndTheCodeMakeANewChannel(t *testing.T) {
	for name, c := range map[string]struct {
		key  byte
		code [32]byte
		want int
	}{"the same guest": {2, [32]byte{}, 2}, "another seat key": {3, [32]byte{}, 1}, "the host's own key": {1, [32]byte{}, 1}, "another code": {2, [32]byte{1}, 1}} {
		r := newRig()
		r.start(rollback.Guest, c.key, c.code)
		if r.net.Run(10 * time.Second); r.ends[rollback.Host].handshakes != c.want {
			t.Errorf("%s: %d handshakes", name, r.ends[rollback.Host].handshakes)
		}
	}
}

func TestAHandshakeThatOnlyOneEndFinishedIsMadeAgain(t *testing.T) {
	for _, muted := range []rollback.Player{rollback.Host, rollback.Guest} {
		r := newRig()
		r.net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
			return from.Addr() != addrOf(muted, 1) || wire.KindOf(d.Data) != protocol.KindPeer
		}
		r.start(rollback.Guest, 2, [32]byte{})
		r.net.Run(pendingLife + time.Second)
		r.net.Filter = nil
		r.net.Run(pendingLife)
		for player, e := range r.ends {
			e.payloads = 0
			if r.net.Run(time.Second); e.payloads == 0 {
				t.Errorf("player %d hears nothing, after player %d's greeting was lost", player+1, muted+1)
			}
		}
	}
}

func TestAReplayedHandshakeDisturbsNothing(t *testing.T) {
	r := newRig()
	var old [][]byte
	r.net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if from.Addr() == addrOf(rollback.Guest, 1) {
			old = append(old, slices.Clone(d.Data))
		}
		return true
	}
	r.start(rollback.Guest, 2, [32]byte{})
	r.net.Run(time.Second)
	r.net.Filter = nil
	r.start(rollback.Guest, 2, [32]byte{})
	r.net.Run(time.Second)

	host := r.ends[rollback.Host]
	host.payloads = 0
	for _, data := range old {
		r.net.Inject(netip.AddrPort{}, addrOf(rollback.Host, relayPort), data)
	}
	if r.net.Run(170 * time.Millisecond); wire.KindOf(old[0]) != protocol.KindPeerHello || host.handshakes != 3 || host.payloads != 10 {
		t.Errorf("%d handshakes, %d payloads", host.handshakes, host.payloads)
	}
}

// offerBoth gives the host two addresses, of which the first to answer is the slower.
func (r *rig) offerBoth() {
	r.ends[rollback.Guest].Offer(protocol.Offer{Addrs: []netip.AddrPort{addrOf(rollback.Guest, 1)}})
	r.ends[rollback.Host].Offer(protocol.Offer{Addrs: []netip.AddrPort{addrOf(rollback.Host, 1), addrOf(rollback.Host, 2)}})
	quickFrom := r.net.Now().Add(500 * time.Millisecond)
	r.net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		r.net.Profile.RTT = 20 * time.Millisecond
		if d.Remote == addrOf(rollback.Host, 1) {
			r.net.Profile.RTT = 100 * time.Millisecond
		}
		return d.Remote != addrOf(rollback.Host, 2) || r.net.Now().After(quickFrom)
	}
	r.net.Run(3 * time.Second)
}

func TestAClearlyQuickerPathReplacesAWorkingOne(t *testing.T) {
	r := newRig()
	r.offerBoth()
	if got := r.ends[rollback.Guest].paths.best.Remote; got != addrOf(rollback.Host, 2) {
		t.Errorf("the guest sends to %v", got)
	}
}

func TestSteadyPlayDoesNotAllocateOnEitherPath(t *testing.T) {
	r := newRig()
	for _, direct := range []bool{false, true} {
		if direct {
			r.offerBoth()
		}
		if allocs := testing.AllocsPerRun(5, func() { r.net.Run(time.Second) }); allocs != 0 || r.ends[rollback.Host].Direct() != direct {
			t.Errorf("direct %v: %v allocations a second", direct, allocs)
		}
	}
}
