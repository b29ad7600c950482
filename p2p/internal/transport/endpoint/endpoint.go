// Package endpoint is what a seat or spectator has of the real network: a socket, the
// addresses that names stand for, a port on the router, and the public services' clients.
// Only Open may wait. It must contact nothing beyond the LAN unless its Config says so.
package endpoint

import (
	"cmp"
	"context"
	"errors"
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

// An error from Open wraps one of these, or a [*udp.ResolveError], or else it is a mistake in the Config.
var (
	ErrCannotListen = errors.New("cannot listen")
	ErrUnreachable  = errors.New("unreachable")
)

// kindOf is an error that is also one of those kinds, and does not say so in its text.
type kindOf struct {
	error
	kind error
}

func (e kindOf) Is(target error) bool { return target == e.kind }

// Endpoint is an open socket or pipe, and the route from it to a room.
type Endpoint struct {
	Carrier datagram.Carrier
	Route   route.Route

	socket     *udp.Socket     // nil with a pipe
	webSocket  *websock.Client // nil with no relay
	cfg        Config
	services   services.Set
	finder     relayFinder
	keeper     *portmap.Keeper
	mapping    *portmap.Status // as last told
	toldDenied bool
}

// Open opens the socket and resolves names, which is slow.
func Open(ctx context.Context, cfg Config) (*Endpoint, error) {
	socket, err := listen(cfg)
	if err != nil {
		return nil, kindOf{fmt.Errorf("%w; choose another port or address", err), ErrCannotListen}
	}
	opened := time.Now()
	e := &Endpoint{Carrier: socket, socket: socket, cfg: cfg, Route: route.Route{
		Keys: cfg.Keys, RelayOnly: cfg.RelayOnly, Local: socket.LocalAddrs(),
		Stopwatch: func() time.Duration { return time.Since(opened) },
	}}
	findRoom := e.findOthersRoom
	if cfg.Hosts {
		findRoom = e.placeOwnRoom
	}
	if err := findRoom(ctx); err != nil {
		e.Close()
		return nil, err
	}
	e.openWebSocket()
	if name := e.Route.RelayName; len(e.Route.Relay) > 0 {
		e.finder.resolve = func(ctx context.Context) []netip.AddrPort {
			addrs, _ := resolve(ctx, socket, name, invite.DefaultPort) // with none, the known ones stand
			return addrs
		}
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

func (e *Endpoint) placeOwnRoom(ctx context.Context) (err error) {
	cfg, r := e.cfg, &e.Route
	r.WatchKeys = roomkey.Of(r.Keys.Watch)
	r.RelayName, r.RelayKey, r.Internet = strings.TrimSpace(cfg.Relay), invite.NewRelayKey(cfg.RelayKey), cfg.Internet
	switch {
	case cfg.Relay != "":
		r.Relay, err = resolve(ctx, e.socket, cfg.Relay, invite.DefaultPort)
	case cfg.Internet && len(cfg.STUN) == 0:
		r.STUN = resolveDefaultSTUN(ctx, e.socket)
	case cfg.Internet:
		r.STUN, err = resolveSTUN(ctx, e.socket, cfg.STUN)
	}
	if cfg.Relay == "" {
		e.socket.HearBroadcasts()
	}
	return err
}

func (e *Endpoint) findOthersRoom(ctx context.Context) (err error) {
	cfg, to, r := e.cfg, e.cfg.To, &e.Route
	switch {
	case to.Relay != "":
		r.RelayName = to.Relay
	case len(to.Addrs) > 0 || to.Extra.Given():
		r.Internet, r.HostStrict, r.Hosts, r.STUN = true, to.Strict, to.Addrs, to.STUN
		if len(cfg.STUN) > 0 {
			r.STUN, err = resolveSTUN(ctx, e.socket, cfg.STUN)
		}
	case to.Port == 0:
		r.RelayName = cfg.Relay
	}
	if r.RelayName != "" {
		r.Relay, err = resolve(ctx, e.socket, r.RelayName, invite.DefaultPort)
	}
	if mayBeOnLAN := to.Relay == "" && !cfg.RelayOnly; !mayBeOnLAN {
		return err
	}
	r.Hosts = append(r.Hosts, atLANPorts(e.socket, to.Port, invite.Loopbacks())...)
	r.Broadcasts = atLANPorts(e.socket, to.Port, e.socket.Broadcasts())
	if !r.Internet {
		r.Neighbours = e.socket.Neighbours(cmp.Or(to.Port, invite.DefaultPort))
	}
	// A default relay that cannot be found must not keep two players on one LAN apart.
	if r.RelayName != "" && notFound(err) {
		return nil
	}
	return err
}

// PrepareToPunch gives a player's route what it takes to get through routers. It is slow, like Open.
func (e *Endpoint) PrepareToPunch() {
	cfg, r := e.cfg, &e.Route
	if r.Piped {
		return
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

// StartMapping asks the router for a port, if the route awaits one.
func (e *Endpoint) StartMapping() {
	if e.Route.AwaitMapping {
		e.keeper = portmap.Start(e.socket.Addr())
	}
}

// News is what has changed since it was last asked for.
type News struct {
	// Mapping, unless nil, is the public address that the router has mapped to the socket: the zero one for none.
	Mapping *netip.AddrPort
	// Relay, unless nil, is what the relay's name has come to mean.
	Relay []netip.AddrPort
	// LANDenied says that the system keeps this program off the local network.
	LANDenied bool
}

// News never waits. While the relay is silent, its name is looked up again.
func (e *Endpoint) News(now time.Time, relaySilent bool) (news News) {
	if e.keeper != nil {
		if status := e.keeper.Status(); status != e.mapping {
			e.mapping, news.Mapping = status, &status.Public
		}
	}
	if news.Relay = e.finder.moved(now, relaySilent, e.Route.Relay); news.Relay != nil {
		e.Route.Relay = news.Relay
	}
	if !e.Route.Piped && e.socket.LANDenied() && !e.toldDenied {
		e.toldDenied, news.LANDenied = true, true
	}
	return news
}

// Close returns once the router has its port back, and every goroutine has ended.
func (e *Endpoint) Close() {
	e.finder.lookup.Abandon()
	e.services.Close()
	if e.keeper != nil {
		e.keeper.Close()
	}
	_ = e.Carrier.Close() // all that was to be sent has been
}
