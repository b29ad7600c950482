// Package doctor finds out what a player's network allows, and says what kind of
// connection to expect. It asks STUN servers, a relay and the router, from one
// socket as a match does, and tries the services behind an internet code.
//
// It must never enter a room or leave a port mapped. Bound to a loopback address,
// it contacts nothing outside the machine.
package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"sync"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint/native"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// Config says what to examine. Its fields mean what those of [p2p.Network] do.
type Config struct {
	Bind  netip.Addr
	Port  uint16
	Relay string
	// STUN defaults to [p2p.DefaultSTUN], unless the socket is on loopback or the
	// relay is on a private network.
	STUN []string
	// Services default to the usual ones, with the same exceptions.
	Services      p2p.Services
	NoPortProbing bool
}

// Run examines the network for up to 6 s, once the system has looked up the names. A
// fault that it finds is part of the report. The error is ctx's, or a
// [*p2p.Failure] if the examination could not start.
func Run(ctx context.Context, cfg Config) (Report, error) {
	servers, err := cfg.servers()
	if err = cmp.Or(endpoint.CheckSTUN(cfg.STUN), err, services.Config(cfg.Services).Check()); err != nil {
		return Report{}, &p2p.Failure{Reason: p2p.BadConfig, Message: err.Error()}
	}
	socket, err := udp.Listen(cfg.Bind, cfg.Port)
	if err != nil {
		return Report{}, &p2p.Failure{Reason: p2p.CannotListen, Message: endpoint.ListenError{Err: err}.Error()}
	}
	defer func() { _ = socket.Close() }() // UDP has nothing left to flush

	uplink := native.Uplink(ctx, socket)
	resolve(ctx, socket, servers)
	services, staysLocal := cfg.Services, socket.Addr().Addr().IsLoopback() || slices.ContainsFunc(servers, server.nearby)
	if staysLocal {
		services = onlyNamed(services)
	}
	var (
		trying sync.WaitGroup
		tried  triedServices
	)
	trying.Go(func() { tried = tryServices(ctx, services, socket) })
	if len(cfg.STUN) == 0 && !staysLocal {
		defaults := defaultServers()
		resolve(ctx, socket, defaults)
		servers = append(servers, defaults...)
	}
	e := newExam(socket.LocalAddrs(), servers, rand.Reader)
	e.probing, e.uplink = !cfg.NoPortProbing, uplink
	if webSocket := native.WebSocketTo(socket, cfg.Relay); webSocket != nil {
		e.tryWebSocket(webSocket.Status)
	}
	finished := e.done
	if slices.ContainsFunc(servers, server.distant) {
		keeper := portmap.Start(socket.Addr())
		defer keeper.Close()
		finished = func() bool {
			e.mapping = keeper.Status()
			return e.mapping != nil && e.done()
		}
	}
	err = socket.Run(e, func() bool { return !finished() && ctx.Err() == nil })
	trying.Wait()
	if err != nil {
		return Report{}, &p2p.Failure{Reason: p2p.CannotListen, Message: err.Error()}
	}
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	e.services = tried
	return e.report(), nil
}

// role is why a server is asked.
type role uint8

const (
	relayRole role = iota
	namedSTUN
	// A default server is not the user's choice, so its silence alone is no fault.
	defaultSTUN
)

// server is a relay or a STUN server.
type server struct {
	role role
	host string
	port uint16
	// addrs has a few addresses of each family, and err says why there is none.
	addrs []netip.AddrPort
	err   error
}

func parseServer(text string, role role) (server, error) {
	defaultPort := uint16(endpoint.STUNPort)
	if role == relayRole {
		defaultPort = invite.DefaultPort
	}
	host, port, err := invite.SplitServer(text, defaultPort)
	return server{role: role, host: host, port: port}, err
}

// servers returns those that the user named.
func (c Config) servers() (servers []server, err error) {
	if c.Relay != "" {
		relay, err := parseServer(c.Relay, relayRole)
		if err != nil {
			return nil, err
		}
		servers = append(servers, relay)
	}
	for _, text := range c.STUN {
		s, err := parseServer(text, namedSTUN)
		if err != nil {
			return nil, err
		}
		servers = append(servers, s)
	}
	return servers, nil
}

func defaultServers() (servers []server) {
	for _, text := range p2p.DefaultSTUN() {
		s, err := parseServer(text, defaultSTUN)
		if err != nil {
			panic("doctor: a default STUN server is misspelt: " + err.Error())
		}
		servers = append(servers, s)
	}
	return servers
}

// resolve looks all the names up at once, so that their timeouts do not add up.
func resolve(ctx context.Context, socket *udp.Socket, servers []server) {
	var lookups sync.WaitGroup
	for i := range servers {
		s := &servers[i]
		lookups.Go(func() { s.addrs, s.err = socket.Resolve(ctx, s.host, s.port) })
	}
	lookups.Wait()
}

// distant reports whether the server is on the internet.
func (s server) distant() bool {
	return slices.ContainsFunc(s.addrs, func(a netip.AddrPort) bool { return datagram.IsPublic(a.Addr()) })
}

// nearby reports whether the server is on this machine or a private network.
func (s server) nearby() bool { return len(s.addrs) > 0 && !s.distant() }
