package udp

import (
	"bytes"
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

func TestDatagramsThatWaitTogetherKeepTheirOwnSendersAndSizes(t *testing.T) {
	s := listen(t, netip.Addr{})
	senders := []*Socket{listen(t, loopback), listen(t, netip.IPv6Loopback()), listen(t, loopback)}
	if !s.Reaches(netip.IPv6Loopback()) {
		t.Skip("this machine has no dual-stack sockets")
	}
	const count = 50
	// Each is known by its size, and the first is too large.
	sent := map[int]*Socket{}
	for i := range count {
		from, size := senders[i%len(senders)], datagram.MaxSize+1-i*20
		sent[size] = from
		from.SendPlain(datagram.Datagram{Remote: netip.AddrPortFrom(from.Addr().Addr(), s.Addr().Port()), Data: bytes.Repeat([]byte{byte(size)}, size)})
	}
	if err := s.conn.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	for len(sent) > 0 {
		arrived, err := s.read()
		if err != nil {
			t.Fatalf("%d are missing: %v", len(sent), err)
		}
		for _, d := range arrived {
			size := len(d.Data)
			if from := sent[size]; from == nil || d.Remote != from.Addr() || bytes.Count(d.Data, []byte{byte(size)}) != size {
				t.Fatalf("%d bytes from %v were not sent so", size, d.Remote)
			}
			delete(sent, size)
		}
	}
}
