package match

import (
	"context"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// simulatedKeys are stretched once, since that takes longer than a match.
var simulatedKeys = sync.OnceValue(func() (keys [2]invite.Keys) {
	code, err := invite.NewCode(netsim.New(1, netsim.Clean()).Rand())
	if err != nil {
		panic(err)
	}
	keys[0] = code.Keys()
	keys[1] = keys[0].Watch.Keys()
	return keys
})

// A SimulatedHost is [Host] with a guest, on a simulated network that keeps to
// the clock. Unlike a socket, that can be the clock of package synctest.
type SimulatedHost struct {
	*Online
	guest *netsim.Node
}

// HostSimulated starts a SimulatedHost.
func HostSimulated(t *testing.T, profile netsim.Profile, host, guest OnlineConfig) SimulatedHost {
	const slice = 250 * time.Microsecond
	m, network, keys := &Online{follower: newFollower(host, rollback.Host)}, netsim.New(1, profile), simulatedKeys()
	addrs := []netip.AddrPort{netip.MustParseAddrPort("192.0.2.1:7847"), netip.MustParseAddrPort("192.0.2.2:7847")}
	hostSeat, err := p2p.NewHost(m.follower.seatConfig(), p2p.Route{Keys: keys[0], WatchKeys: keys[1], Local: addrs[:1]})
	if err != nil {
		t.Fatal(err)
	}
	other := &Online{follower: newFollower(guest, rollback.Guest)}
	guestSeat, err := p2p.NewGuest(other.follower.seatConfig(), p2p.Route{Keys: keys[0], Local: addrs[1:], Hosts: addrs[:1]})
	if err != nil {
		t.Fatal(err)
	}
	network.Add(addrs[0], stepped{hostSeat, m})
	node := network.Add(addrs[1], stepped{guestSeat, other})
	m.run(func(ctx context.Context) error {
		for ctx.Err() == nil {
			time.Sleep(slice)
			network.Run(slice)
		}
		return nil
	})
	return SimulatedHost{m, node}
}

// A stepped seat is followed each time it runs, as on a socket.
type stepped struct {
	*seat
	match *Online
}

func (s stepped) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := s.seat.Advance(now)
	s.match.step(s.seat)
	return send, wake
}

// SetGuestLine puts the guest behind a line.
func (h SimulatedHost) SetGuestLine(line netsim.Line) { h.send(func() { h.guest.SetLine(line) }) }
