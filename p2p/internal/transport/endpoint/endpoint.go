// Package endpoint is what a seat or spectator has of the real network. There are three
// kinds: package native's socket, package browser's page, and a pipe of the game's own.
// None may contact anything beyond the LAN unless its Config says so.
package endpoint

import (
	"fmt"
	"io/fs"
	"net/netip"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// Endpoint carries datagrams, and keeps the route to a room true.
type Endpoint interface {
	datagram.Carrier
	Route() *route.Route
	// PrepareToPunch gives a player's route what it takes to get through routers. It is slow.
	PrepareToPunch()
	// News returns what has changed since it was last called. It never waits.
	News(now time.Time, silent route.Silence) route.News
	// Release closes the carrier, and returns once a router has its port back and every goroutine has ended.
	Release()
}

// Config has the fields of p2p.Network that bear on the network, and says where to go.
type Config struct {
	Bind                               netip.Addr
	Port                               uint16
	Relay, RelayKey                    string
	RelayOnly, Internet, NoPortProbing bool
	Services                           services.Config
	STUN                               []string
	Page                               string
	PageFiles                          fs.FS

	// To is the room, and Keys come from its code.
	To   invite.Invite
	Keys roomkey.Keys
	// Hosts says that the room is this player's own.
	Hosts bool
}

// ListenError says that a port could not be opened. Any other error in opening an endpoint is a mistake in the Config.
type ListenError struct{ Err error }

func (e ListenError) Error() string { return e.Err.Error() + "; choose another port or address" }

// DefaultSTUN returns the public servers that a host asks when it is given none.
func DefaultSTUN() []string { return []string{"stun.cloudflare.com:3478", "stun.l.google.com:19302"} }

// STUNPort is STUN's standard port.
const STUNPort = 3478

// CheckSTUN refuses more servers than are ever asked.
func CheckSTUN(servers []string) error {
	const most = 4
	if len(servers) > most {
		return fmt.Errorf("%d STUN servers were named; at most %d are used", len(servers), most)
	}
	return nil
}

// NewRoute returns what follows from the Config alone.
func (cfg Config) NewRoute() route.Route {
	opened := time.Now()
	r := route.Route{Keys: cfg.Keys, RelayOnly: cfg.RelayOnly, Stopwatch: func() time.Duration { return time.Since(opened) }}
	switch to := cfg.To; {
	case cfg.Hosts:
		r.WatchKeys, r.Link = roomkey.Of(r.Keys.Watch), cfg.link()
		r.RelayName, r.RelayKey, r.Internet = strings.TrimSpace(cfg.Relay), invite.NewRelayKey(cfg.RelayKey), cfg.Internet
	case to.Relay != "":
		r.RelayName = to.Relay
	case len(to.Addrs) > 0 || to.Extra.Given():
		r.Internet, r.HostStrict, r.Hosts, r.STUN = true, to.Strict, to.Addrs, to.STUN
	case to.Port == 0:
		r.RelayName = cfg.Relay
	}
	return r
}

// link returns what a host's links say beside the invite.
func (cfg Config) link() invite.Link {
	if !cfg.Internet {
		return invite.Link{Page: cfg.Page}
	}
	if cfg.Services.NoMailbox {
		return invite.Link{} // a browser has no other way to look a code up
	}
	return invite.Link{Page: cfg.Page, Mailboxes: cfg.Services.Mailboxes(), DHT: cfg.Services.DHT, NoDHT: cfg.Services.NoDHT, STUN: cfg.STUN}
}

// SetInternetCode gives a route the key to an internet code's records, if there is one. It is slow.
func (cfg Config) SetInternetCode(r *route.Route) {
	if r.Extra = cfg.To.Extra; r.Extra.Given() {
		r.RendezvousKey = roomkey.RendezvousOf(cfg.To.Code, r.Extra)
	}
}
