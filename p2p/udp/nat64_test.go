package udp

import (
	"net/netip"
	"testing"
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
