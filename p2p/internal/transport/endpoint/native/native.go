// Package native is a program's endpoint: a socket, the addresses that names stand for, a port on
// the router, the public services' clients, and the ways in for browsers. Any of them may change, so it
// polls them all. Only Open and PrepareToPunch may wait.
package native

import (
	"context"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// program is the endpoint.
type program struct {
	*udp.Socket
	cfg   endpoint.Config
	route route.Route

	webSocket  *websock.Client // nil with no relay
	services   services.Set
	link       poller[route.Link]
	relayName  poller[lookUp]
	stunNames  poller[route.STUN]
	keeper     *portmap.Keeper
	mapping    *portmap.Status // as last told
	plays      bool            // and does not only watch
	toldDenied bool
}

// Open opens the socket, and starts to look up names.
func Open(ctx context.Context, cfg endpoint.Config) (endpoint.Endpoint, error) {
	socket, err := listen(cfg)
	if err != nil {
		return nil, endpoint.ListenError{Err: err}
	}
	e := &program{Socket: socket, cfg: cfg, route: cfg.NewRoute()}
	e.pollLink(ctx)
	if err = e.admitBrowsers(); err == nil {
		err = e.pollNames(ctx)
	}
	if err != nil {
		e.Release()
		return nil, err
	}
	return e, nil
}

// listen gives a host with no relay a port at which guests look, if one is free.
func listen(cfg endpoint.Config) (*udp.Socket, error) {
	findable := cfg.Hosts && cfg.Relay == "" && cfg.Port == 0
	for i := uint16(0); findable && i < invite.LANPorts; i++ {
		if socket, err := udp.Listen(cfg.Bind, invite.DefaultPort+i); err == nil {
			return socket, nil
		}
	}
	return udp.Listen(cfg.Bind, cfg.Port)
}

func (e *program) Route() *route.Route { return &e.route }

func (e *program) PrepareToPunch() {
	cfg, r := e.cfg, &e.route
	e.plays = true
	e.askRouter()
	r.AwaitMapping = e.keeper != nil
	if r.AwaitSTUN {
		e.stunNames.start()
	}
	if !cfg.NoPortProbing {
		r.Spares = e.Spares()
	}
	if r.Internet {
		e.services = services.Open(cfg.Services, e.Socket)
		r.Services = e.services.List()
	}
	cfg.SetInternetCode(r)
}

func (e *program) News(now time.Time, silent route.Silence) route.News {
	r, news := &e.route, e.followNames(now, silent)
	if news.Link = e.followLink(now); news.Link != nil && r.WebSocket && len(r.Relay) == 0 {
		r.RelayState.Resolving = true // that its name failed on the last network says nothing of this one
		news.RelayState = new(r.RelayState)
	}
	if news.Link != nil || news.Relay != nil {
		e.askRouter()
	}
	news.Mapping = e.followMapping()
	if e.LANDenied() && !e.toldDenied {
		e.toldDenied, news.LANDenied = true, true
	}
	return news
}

func (e *program) Release() {
	e.link.stop()
	e.relayName.stop()
	e.stunNames.stop()
	e.services.Close()
	if e.keeper != nil {
		e.keeper.Close()
	}
	_ = e.Close() // all that was to be sent has been
}
