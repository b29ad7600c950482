package native

import (
	"net/netip"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/route"
)

func TestTheRouterIsAskedOnlyForPlayBeyondThisMachine(t *testing.T) {
	at := func(addr string) []netip.AddrPort { return []netip.AddrPort{netip.MustParseAddrPort(addr)} }
	var (
		everywhere = netip.IPv6Unspecified()
		own, far   = at("192.168.1.20:7847"), at("203.0.113.1:7847")
	)
	for name, c := range map[string]struct {
		bind  netip.Addr
		route route.Route
		want  bool
	}{
		"on the LAN":              {everywhere, route.Route{Local: own}, false},
		"a long invite":           {everywhere, route.Route{Local: own, Internet: true}, true},
		"a far relay":             {everywhere, route.Route{Local: own, Relay: far}, true},
		"a relay on loopback":     {everywhere, route.Route{Local: own, Relay: at("127.0.0.1:7847")}, false},
		"a relay at our address":  {everywhere, route.Route{Local: own, Relay: at("192.168.1.20:9000")}, false},
		"hiding behind the relay": {everywhere, route.Route{Local: own, Relay: far, RelayOnly: true}, false},
		"a socket on loopback":    {netip.MustParseAddr("127.0.0.1"), route.Route{Internet: true}, false},
		"a socket on ::1":         {netip.IPv6Loopback(), route.Route{Relay: far}, false},
	} {
		if got := wantsMapping(c.bind, &c.route); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
