package route

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

// News is what has changed in the network since a driver last said. Each field is nil if it has not.
type News struct {
	Link *Link
	// Relay is what the relay's name has come to mean, and RelayState how reaching it goes.
	Relay      []netip.AddrPort
	RelayState *diagnosis.Relay
	STUN       *STUN
	// Own is what a browser has found of its addresses, in place of STUN.
	Own *ice.Own
	// Mapping is the public address that the router has mapped to the socket: the zero one for none.
	Mapping *netip.AddrPort
	// LANDenied says that the system keeps this program off the local network.
	LANDenied bool
}

// Link is what the system says of the network that the socket is on. Its fields are those of [Route].
type Link struct {
	Local, Broadcasts, Neighbours []netip.AddrPort
	Uplink                        diagnosis.Uplink
}

// STUN is the servers to ask, once their names have been looked up.
type STUN struct {
	Addrs []netip.AddrPort
	// NoNameServer says that none of the look-ups had an answer.
	NoNameServer bool
}

// Silence tells a driver who does not answer, so that their names are looked up again.
type Silence struct{ Relay, STUN bool }

// Take brings the route up to date.
func (r *Route) Take(news News) {
	if link := news.Link; link != nil {
		r.Local, r.Broadcasts, r.Neighbours, r.Uplink = link.Local, link.Broadcasts, link.Neighbours, link.Uplink
	}
	if news.Relay != nil {
		r.Relay = news.Relay
	}
	if news.RelayState != nil {
		r.RelayState = *news.RelayState
	}
	if news.STUN != nil {
		r.STUN = news.STUN.Addrs
	}
}
