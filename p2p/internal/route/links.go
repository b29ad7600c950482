package route

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// Links are what a host sends to a friend who has only a browser. Either may be empty.
type Links struct {
	Play, Watch string
	Extent      reach.Extent
}

// Links finds a page that leads to the room, the farthest-reaching first. extent is that of the invite.
func (r *Route) Links(relay protocol.Admitted, extent reach.Extent) Links {
	to := invite.Invite{Code: r.Keys.Code, Extra: r.Extra, Relay: r.RelayName, Link: r.Link}
	switch {
	case r.RelayName != "" && relay.ServesPage:
		host, _, _ := invite.SplitServer(r.RelayName, invite.DefaultPort) // it has been reached by that
		server := net.JoinHostPort(host, strconv.Itoa(int(relay.WebPort)))
		to.Link.Page = "https://" + strings.TrimSuffix(server, ":443") + "/"
	case r.RelayName != "" && relay.WebPort != websock.Port:
		return Links{} // a browser could not reach it
	case to.Link.Page != "" && (r.RelayName != "" || r.Extra.Given()):
	case r.ServesPage:
		return r.linksOnLAN(to)
	default:
		return Links{}
	}
	return r.linksTo(to, extent)
}

// linksOnLAN lead to the host's own page, and from there to the relay or else to the host itself.
func (r *Route) linksOnLAN(to invite.Invite) Links {
	i := slices.IndexFunc(r.Local, func(addr netip.AddrPort) bool {
		return !datagram.IsPublic(addr.Addr()) && addr.Addr().Zone() == ""
	})
	if i < 0 {
		return Links{}
	}
	own, extent := r.Local[i], reach.LAN
	if own.Addr().IsLoopback() {
		extent = reach.Machine
	}
	relay := cmp.Or(to.Relay, reach.ShortName(own))
	return r.linksTo(invite.Invite{Code: to.Code, Relay: relay, Link: invite.Link{Page: "http://" + own.String() + "/"}}, extent)
}

func (r *Route) linksTo(to invite.Invite, extent reach.Extent) Links {
	links := Links{Play: to.URL(), Extent: extent}
	if to.Relay != "" { // an internet code leads no spectator in
		to.Code = r.Keys.Watch
		links.Watch = to.URL()
	}
	return links
}
