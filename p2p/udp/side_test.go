package udp

import (
	"errors"
	"net/netip"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// script is a machine that sends what it is given, and keeps what it gets.
type script struct{ send, got []datagram.Datagram }

func (s *script) Receive(_ time.Time, d datagram.Datagram) {
	d.Data = slices.Clone(d.Data)
	s.got = append(s.got, d)
}

func (s *script) Advance(now time.Time) (send []datagram.Datagram, wake time.Time) {
	send, s.send = s.send, nil
	return send, now.Add(time.Hour)
}

func TestSpareSocketsSendAndReceiveOnPortsOfTheirOwnUntilClosed(t *testing.T) {
	var sockets [2]*Socket
	for i := range sockets {
		socket, err := Listen(netip.MustParseAddr("127.0.0.1"), 0)
		if err != nil {
			t.Fatal(err)
		}
		sockets[i] = socket
		t.Cleanup(func() { _ = socket.Close() })
	}
	near, far, deadline := sockets[0], sockets[1], time.Now().Add(time.Minute)
	exchange := func(socket *Socket, wanted int, send ...datagram.Datagram) []datagram.Datagram {
		s := &script{send: send}
		if err := socket.Run(s, func() bool { return len(s.got) < wanted && time.Now().Before(deadline) }); err != nil || len(s.got) < wanted {
			t.Fatalf("got %d datagrams: %v", len(s.got), err)
		}
		return s.got
	}
	exchange(near, 0, datagram.Datagram{Remote: far.Addr(), Spare: 1, TTL: 2, Data: []byte{1}}, datagram.Datagram{Remote: far.Addr(), Spare: 2, Data: []byte{2}})
	came := exchange(far, 2)
	if came[0].Remote == came[1].Remote || came[0].Remote == near.Addr() {
		t.Errorf("they came from %v and %v", came[0].Remote, came[1].Remote)
	}
	exchange(near, 0, datagram.Close(1), datagram.Close(9))
	exchange(far, 0, came[0].Reply(came[0].Data), came[1].Reply(came[1].Data))
	if back := exchange(near, 1); back[0].Spare != 2 || back[0].Data[0] != 2 || len(near.sides.spares) != 1 {
		t.Errorf("%+v came back, with %d spares open", back, len(near.sides.spares))
	}
}

func TestATTLThatIsRefusedOneWayIsSetTheOtherAndPutBack(t *testing.T) {
	hops := 64
	refused := hopOption{func() (int, error) { return 0, errors.ErrUnsupported }, func(int) error { return errors.ErrUnsupported }}
	restore := setFirst(2, refused, hopOption{func() (int, error) { return hops, nil }, func(n int) error { hops = n; return nil }})
	during := hops
	if restore(); during != 2 || hops != 64 {
		t.Errorf("it was %d, and then %d", during, hops)
	}
}

func TestANameGivesAFewAddressesOfEachFamily(t *testing.T) {
	var ips []netip.Addr
	for i := range byte(9) {
		ips = append(ips, netip.AddrFrom4([4]byte{192, 0, 2, i / 2}))
	}
	socket := &Socket{addr: netip.AddrPortFrom(netip.IPv6Unspecified(), 1), nat64: new(atomic.Pointer[nat64])}
	got := socket.reachable(append(ips, netip.MustParseAddr("2001:db8::1")), 7)
	if len(got) != maxPerFamily+1 || got[0] == got[1] || !got[maxPerFamily].Addr().Is6() {
		t.Errorf("it gives %v", got)
	}
}

func TestNeighboursAreTheRestOfOneSmallPrivateLAN(t *testing.T) {
	socket := &Socket{addr: netip.AddrPortFrom(netip.IPv4Unspecified(), 1), nat64: new(atomic.Pointer[nat64])}
	for own, want := range map[string]int{"192.168.1.7/24": 253, "10.1.2.3/8": 253, "192.168.1.1/30": 1, "203.0.113.7/24": 0} {
		lan := netip.MustParsePrefix(own)
		got := socket.neighbours([]adapterAddr{{"eth0", lan, true}}, 7)
		if len(got) != want || slices.ContainsFunc(got, func(a netip.AddrPort) bool { return a.Addr() == lan.Addr() || !lan.Contains(a.Addr()) }) {
			t.Errorf("%s has %v", own, got)
		}
	}
}
