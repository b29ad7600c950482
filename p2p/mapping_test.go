package p2p

import (
	"net/netip"
	"testing"
)

func TestTheRouterIsAskedOnlyForPlayBeyondThisMachine(t *testing.T) {
	at := func(addr string) []netip.AddrPort { return []netip.AddrPort{netip.MustParseAddrPort(addr)} }
	var (
		everywhere = netip.IPv6Unspecified()
		own, far   = at("192.168.1.20:7847"), at("203.0.113.1:7847")
	)
	for name, c := range map[string]struct {
		bind  netip.Addr
		route Route
		want  bool
	}{
		"on the LAN":              {everywhere, Route{Local: own}, false},
		"a long invite":           {everywhere, Route{Local: own, Internet: true}, true},
		"a far relay":             {everywhere, Route{Local: own, Relay: far}, true},
		"a relay on loopback":     {everywhere, Route{Local: own, Relay: at("127.0.0.1:7847")}, false},
		"a relay at our address":  {everywhere, Route{Local: own, Relay: at("192.168.1.20:9000")}, false},
		"hiding behind the relay": {everywhere, Route{Local: own, Relay: far, RelayOnly: true}, false},
		"a socket on loopback":    {netip.MustParseAddr("127.0.0.1"), Route{Internet: true}, false},
		"a socket on ::1":         {netip.IPv6Loopback(), Route{Relay: far}, false},
	} {
		if got := wantsMapping(c.bind, c.route); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
