package udp

import (
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

func TestANAT64OfEachLengthIsFoundAndTranslatesBothWays(t *testing.T) {
	peer, private := netip.MustParseAddrPort("192.0.2.33:7"), netip.MustParseAddrPort("192.168.1.2:7")
	for answer, want := range map[string]string{
		"2001:db8:c000:aa::":         "2001:db8:c000:221::",
		"2001:db8:1c0:0:aa::":        "2001:db8:1c0:2:21::",
		"2001:db8:122:c000:0:ab00::": "2001:db8:122:c000:2:2100::",
		"2001:db8:122:3c0:0:aa::":    "2001:db8:122:3c0:0:221::",
		"2001:db8:1:2:c0:0:aa00:0":   "2001:db8:1:2:c0:2:2100:0",
		"64:ff9b::c000:aa":           "64:ff9b::c000:221",
		"fd00:64::c000:aa":           "fd00:64::c000:221",
		"2001:db8::1":                "192.0.2.33",
		"::ffff:192.0.0.170":         "192.0.2.33",
	} {
		s := listen(t, loopback)
		s.nat64.Store(nat64Among([]netip.Addr{netip.MustParseAddr(answer)}))
		if wire := s.OnWire(peer); wire.Addr().String() != want || s.fromWire(wire) != peer || s.OnWire(private) != private {
			t.Errorf("after %s, the peer is at %v, and is heard as %v", answer, wire, s.fromWire(wire))
		}
	}
}

func TestASocketOnLoopbackHasNoWayOut(t *testing.T) {
	if listen(t, loopback).FindWayOut(t.Context()) {
		t.Error("it found one")
	}
}

func FuzzAnyNAT64ThatANameServerNamesTranslatesBothWays(f *testing.F) {
	f.Add(netip.MustParseAddr("2001:db8:122:3c0:0:aa::").AsSlice(), []byte{203, 0, 113, 1})
	f.Add(netip.MustParseAddr("64:ff9b::c000:ab").AsSlice(), []byte{10, 0, 0, 1})
	f.Fuzz(func(t *testing.T, answer, four []byte) {
		named, ok := netip.AddrFromSlice(answer)
		if !ok || len(four) != 4 {
			return
		}
		s, peer := &Socket{nat64: new(atomic.Pointer[nat64])}, netip.AddrPortFrom(netip.AddrFrom4([4]byte(four)), 7)
		s.nat64.Store(nat64Among([]netip.Addr{named}))
		if wire := s.OnWire(peer); s.fromWire(wire) != peer || (!datagram.IsPublic(peer.Addr()) && wire != peer) {
			t.Errorf("after %v, %v is at %v, and is heard as %v", named, peer, wire, s.fromWire(wire))
		}
	})
}
