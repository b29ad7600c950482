package native

import (
	"cmp"
	"context"
	"net/netip"
	"reflect"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/webdial"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// linkEvery is how often the machine's own addresses are read. It costs a few system calls.
	linkEvery = 2 * time.Second
	// wayOutEvery is how often a way out is looked for on a link that seems the same, since that may ask the name server.
	wayOutEvery = 30 * time.Second
)

// linkReader reads what the system says of the network. It is for one goroutine at a time.
type linkReader struct {
	socket *udp.Socket
	// searches says that the room may be on the LAN, at port or the usual ones, and sweeps that each neighbour may be asked.
	searches, sweeps bool
	port             uint16
	// goesOut says that the player has chosen to play beyond the LAN.
	goesOut bool

	last     route.Link
	lookedAt time.Time
}

func (l *linkReader) read(ctx context.Context) route.Link {
	link := route.Link{Local: l.socket.LocalAddrs(), Uplink: l.last.Uplink}
	if l.searches {
		link.Broadcasts = atLANPorts(l.socket, l.port, l.socket.Broadcasts())
	}
	if l.sweeps {
		link.Neighbours = l.socket.Neighbours(cmp.Or(l.port, invite.DefaultPort))
	}
	mayHaveChanged := link.Uplink.NoRoute || !slices.Equal(link.Local, l.last.Local) || time.Since(l.lookedAt) >= wayOutEvery
	if l.goesOut && mayHaveChanged {
		link.Uplink, l.lookedAt = Uplink(ctx, l.socket), time.Now()
	}
	l.last = link
	return link
}

// Uplink looks for a socket's way to the internet, which may take a name's look-up. One on loopback wants none.
func Uplink(ctx context.Context, socket *udp.Socket) diagnosis.Uplink {
	if socket.Addr().Addr().IsLoopback() {
		return diagnosis.Uplink{}
	}
	return diagnosis.Uplink{NoRoute: !socket.FindWayOut(ctx), Proxied: webdial.Proxied()}
}

// pollLink reads the link for the first time, and has the LAN searched if the room may be there.
func (e *program) pollLink(ctx context.Context) {
	r, to := &e.route, e.cfg.To
	reader := &linkReader{socket: e.Socket, port: to.Port, goesOut: r.Internet || r.RelayName != ""}
	switch {
	case e.cfg.Hosts && r.RelayName == "":
		e.HearBroadcasts()
	case !e.cfg.Hosts && to.Relay == "" && !r.RelayOnly:
		r.Hosts = append(r.Hosts, atLANPorts(e.Socket, to.Port, invite.Loopbacks())...)
		reader.searches, reader.sweeps = true, !r.Internet
	}
	r.Take(route.News{Link: new(reader.read(ctx))})
	e.link = poller[route.Link]{read: reader.read, ended: time.Now()}
}

// followLink returns the link if it has changed, and then has all that rests on it read again.
func (e *program) followLink(now time.Time) *route.Link {
	r, link := &e.route, e.link.take(now)
	e.link.repeat(now, linkEvery)
	if link == nil || reflect.DeepEqual(*link, route.Link{Local: r.Local, Broadcasts: r.Broadcasts, Neighbours: r.Neighbours, Uplink: r.Uplink}) {
		return nil
	}
	if newRouter := firstIPv4(link.Local) != firstIPv4(r.Local) || link.Uplink != r.Uplink; newRouter && e.keeper != nil {
		e.keeper.Moved()
	}
	e.relayName.ended, e.stunNames.ended = time.Time{}, time.Time{}
	r.Take(route.News{Link: link})
	return link
}

func firstIPv4(addrs []netip.AddrPort) netip.AddrPort {
	for _, addr := range addrs {
		if addr.Addr().Is4() {
			return addr
		}
	}
	return netip.AddrPort{}
}
