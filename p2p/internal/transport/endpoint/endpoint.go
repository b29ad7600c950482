// Package endpoint is what a seat or spectator has of the real network: a socket, the
// addresses that names stand for, a port on the router, and the public services' clients.
// It reads none of them only once, and only Open may wait. It must contact nothing beyond the LAN unless its Config says so.
package endpoint

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// Config has the fields of p2p.Network that bear on the network, and says where to go.
type Config struct {
	Bind                               netip.Addr
	Port                               uint16
	Relay, RelayKey                    string
	RelayOnly, Internet, NoPortProbing bool
	Services                           services.Config
	STUN                               []string

	// To is the room, and Keys come from its code.
	To   invite.Invite
	Keys roomkey.Keys
	// Hosts says that the room is this player's own.
	Hosts bool
}

// ListenError says that the socket could not be opened. Any other error from Open is a mistake in the Config.
type ListenError struct{ error }

// Endpoint is an open socket or pipe, and the route from it to a room.
type Endpoint struct {
	Carrier datagram.Carrier
	Route   route.Route

	socket     *udp.Socket     // nil with a pipe
	webSocket  *websock.Client // nil with no relay
	cfg        Config
	services   services.Set
	link       watch[route.Link]
	relayName  watch[lookUp]
	stunNames  watch[route.STUN]
	keeper     *portmap.Keeper
	mapping    *portmap.Status // as last told
	plays      bool            // and does not only watch
	toldDenied bool
}

// Open opens the socket, and starts to look up names.
func Open(ctx context.Context, cfg Config) (*Endpoint, error) {
	socket, err := listen(cfg)
	if err != nil {
		return nil, ListenError{fmt.Errorf("%w; choose another port or address", err)}
	}
	opened := time.Now()
	e := &Endpoint{Carrier: socket, socket: socket, cfg: cfg, Route: route.Route{
		Keys: cfg.Keys, RelayOnly: cfg.RelayOnly,
		Stopwatch: func() time.Duration { return time.Since(opened) },
	}}
	r, reader := &e.Route, &linkReader{socket: socket, port: cfg.To.Port}
	if cfg.Hosts {
		e.placeOwnRoom()
	} else {
		e.findOthersRoom(reader)
	}
	reader.goesOut = r.Internet || r.RelayName != ""
	r.Take(route.News{Link: new(reader.read(ctx))})
	e.link = watch[route.Link]{read: reader.read, ended: time.Now()}
	switch {
	case r.RelayName != "":
		e.openWebSocket()
		err = e.watchRelay(ctx)
	case r.Internet && len(cfg.STUN) > 0:
		r.STUN, r.AwaitSTUN = nil, true
		err = e.watchSTUN(cfg.STUN)
	case r.Internet:
		r.AwaitSTUN, r.STUNInReserve = cfg.Hosts, !cfg.Hosts
		err = e.watchSTUN(DefaultSTUN())
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// listen gives a host with no relay a port at which guests look, if one is free.
func listen(cfg Config) (*udp.Socket, error) {
	findable := cfg.Hosts && cfg.Relay == "" && cfg.Port == 0
	for i := uint16(0); findable && i < invite.LANPorts; i++ {
		if socket, err := udp.Listen(cfg.Bind, invite.DefaultPort+i); err == nil {
			return socket, nil
		}
	}
	return udp.Listen(cfg.Bind, cfg.Port)
}

func (e *Endpoint) placeOwnRoom() {
	cfg, r := e.cfg, &e.Route
	r.WatchKeys = roomkey.Of(r.Keys.Watch)
	r.RelayName, r.RelayKey, r.Internet = strings.TrimSpace(cfg.Relay), invite.NewRelayKey(cfg.RelayKey), cfg.Internet
	if cfg.Relay == "" {
		e.socket.HearBroadcasts()
	}
}

func (e *Endpoint) findOthersRoom(reader *linkReader) {
	cfg, to, r := e.cfg, e.cfg.To, &e.Route
	switch {
	case to.Relay != "":
		r.RelayName = to.Relay
	case len(to.Addrs) > 0 || to.Extra.Given():
		r.Internet, r.HostStrict, r.Hosts, r.STUN = true, to.Strict, to.Addrs, to.STUN
	case to.Port == 0:
		r.RelayName = cfg.Relay
	}
	if mayBeOnLAN := to.Relay == "" && !cfg.RelayOnly; mayBeOnLAN {
		r.Hosts = append(r.Hosts, atLANPorts(e.socket, to.Port, invite.Loopbacks())...)
		reader.searches, reader.sweeps = true, !r.Internet
	}
}

// PrepareToPunch gives a player's route what it takes to get through routers. It is slow, like Open.
func (e *Endpoint) PrepareToPunch() {
	cfg, r := e.cfg, &e.Route
	if r.Piped {
		return
	}
	if e.plays = true; r.AwaitSTUN {
		e.stunNames.start()
	}
	if !cfg.NoPortProbing {
		r.Spares = e.socket.Spares()
	}
	if r.Internet {
		e.services = services.Open(cfg.Services, e.socket)
		r.Services = e.services.List()
	}
	if r.Extra = cfg.To.Extra; r.Extra.Given() {
		r.RendezvousKey = roomkey.RendezvousOf(cfg.To.Code, r.Extra)
	}
	r.AwaitMapping = wantsMapping(e.socket.Addr().Addr(), *r)
}

// StartMapping asks the router for a port, if the route has a use for one.
func (e *Endpoint) StartMapping() {
	if e.plays && e.keeper == nil && wantsMapping(e.socket.Addr().Addr(), e.Route) {
		e.keeper = portmap.Start(e.socket.Addr())
	}
}

// News returns what has changed since it was last called. It never waits.
func (e *Endpoint) News(now time.Time, silent route.Silence) route.News {
	if e.Route.Piped {
		return route.News{}
	}
	news := e.followNames(now, silent)
	if news.Link = e.followLink(now); news.Link != nil && e.Route.WebSocket && len(e.Route.Relay) == 0 {
		e.Route.RelayState.Resolving = true // that its name failed on the last network says nothing of this one
		news.RelayState = new(e.Route.RelayState)
	}
	if news.Relay != nil {
		e.StartMapping()
	}
	if e.keeper != nil {
		if status := e.keeper.Status(); status != e.mapping {
			e.mapping, news.Mapping = status, &status.Public
		}
	}
	if e.socket.LANDenied() && !e.toldDenied {
		e.toldDenied, news.LANDenied = true, true
	}
	return news
}

// Close returns once the router has its port back, and every goroutine has ended.
func (e *Endpoint) Close() {
	e.link.stop()
	e.relayName.stop()
	e.stunNames.stop()
	e.services.Close()
	if e.keeper != nil {
		e.keeper.Close()
	}
	_ = e.Carrier.Close() // all that was to be sent has been
}
