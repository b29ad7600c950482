package endpoint

import (
	"io"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/pipe"
)

// OverPipe is Open for a transport of the game's own. It opens no socket, and whatever an invite
// says of where the room is does not count: it is inside the host, at one end of the pipe.
func OverPipe(inner io.ReadWriteCloser, keys roomkey.Keys, hosts bool) *Endpoint {
	opened := time.Now()
	e := &Endpoint{Carrier: pipe.Open(inner), Route: route.Route{
		Keys: keys, Piped: true, Local: []netip.AddrPort{pipe.Near},
		Stopwatch: func() time.Duration { return time.Since(opened) },
	}}
	if hosts {
		e.Route.WatchKeys = roomkey.Of(keys.Watch)
	} else {
		e.Route.Hosts = []netip.AddrPort{pipe.Far}
	}
	return e
}
