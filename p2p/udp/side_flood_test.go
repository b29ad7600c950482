package udp

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// flooded is a machine that has another datagram delivered for each that it takes, until one comes by UDP.
type flooded struct {
	socket    *Socket
	delivered int
	heardUDP  bool
}

func (m *flooded) Receive(_ time.Time, d datagram.Datagram) {
	if m.heardUDP = d.WebSocket == 0; !m.heardUDP {
		m.delivered++
		m.socket.Deliver(d)
	}
}

func (*flooded) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	return nil, now.Add(time.Hour)
}

func TestAFloodOfDeliveriesDoesNotShutOutTheSocket(t *testing.T) {
	socket, err := Listen(netip.MustParseAddr("127.0.0.1"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.Close() }()
	m := &flooded{socket: socket}
	socket.Deliver(datagram.Datagram{WebSocket: 1})
	socket.SendPlain(datagram.Datagram{Remote: socket.Addr(), Data: []byte{1}})
	if err := socket.Run(m, func() bool { return !m.heardUDP && m.delivered < 1000*turnLength }); err != nil || !m.heardUDP {
		t.Errorf("%d deliveries were taken and nothing by UDP, with %v", m.delivered, err)
	}
}
