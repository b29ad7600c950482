package match

import (
	"context"
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A SimulatedHost is [Host] with a guest, on a simulated network that keeps to
// the clock. Unlike a socket, that can be the clock of package synctest.
type SimulatedHost struct {
	*Online
	guest *netsim.Node
}

// HostSimulated starts a SimulatedHost.
func HostSimulated(t *testing.T, profile netsim.Profile, host, guest OnlineConfig) SimulatedHost {
	const slice = 250 * time.Microsecond
	m, network := &Online{publisher: newPublisher(host, rollback.Host)}, netsim.New(1, profile)
	addrs := []netip.AddrPort{netip.MustParseAddrPort("192.0.2.1:7847"), netip.MustParseAddrPort("192.0.2.2:7847")}
	hostSeat, err := p2ptest.SeatAt(network, m.publisher.seatConfig(), addrs[0], addrs[0])
	if err != nil {
		t.Fatal(err)
	}
	other := &Online{publisher: newPublisher(guest, rollback.Guest)}
	guestSeat, err := p2ptest.SeatAt(network, other.publisher.seatConfig(), addrs[1], addrs[0])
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
	*simulatedSeat
	match *Online
}

func (s stepped) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := s.simulatedSeat.Advance(now)
	s.match.step(s.Seat)
	return send, wake
}

// SetGuestLine puts the guest behind a line.
func (h SimulatedHost) SetGuestLine(line netsim.Line) { h.send(func() { h.guest.SetLine(line) }) }
