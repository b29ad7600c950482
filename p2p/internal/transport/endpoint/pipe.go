package endpoint

import (
	"io"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/pipe"
)

type piped struct {
	*pipe.Pipe
	route route.Route
}

// OverPipe is for a transport of the game's own. It opens no socket, and whatever an invite
// says of where the room is does not count: it is inside the host, at one end of the pipe.
func OverPipe(inner io.ReadWriteCloser, keys roomkey.Keys, hosts bool) Endpoint {
	e := &piped{pipe.Open(inner), Config{Keys: keys, Hosts: hosts}.NewRoute()}
	e.route.Piped, e.route.Local = true, []netip.AddrPort{pipe.Near}
	if !hosts {
		e.route.Hosts = []netip.AddrPort{pipe.Far}
	}
	return e
}

func (e *piped) Route() *route.Route                    { return &e.route }
func (*piped) PrepareToPunch()                          {}
func (*piped) News(time.Time, route.Silence) route.News { return route.News{} }
func (e *piped) Release()                               { _ = e.Close() } // all that was to be sent has been
