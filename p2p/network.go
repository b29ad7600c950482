package p2p

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/channels"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// stunPort is STUN's standard port.
	stunPort = 3478
	// maxSTUNServers bounds Network.STUN.
	maxSTUNServers = 4
	// Time sync can make up 12% between two clocks. The rest of this range is
	// for seeing what happens beyond that.
	minClockRate, maxClockRate = 0.25, 4
)

// DefaultSTUN returns the public servers that Network.Internet asks when it is given none.
func DefaultSTUN() []string { return []string{"stun.cloudflare.com:3478", "stun.l.google.com:19302"} }

// Network is how to use the real network. The zero value plays on this machine and its LAN.
type Network struct {
	// Bind is the address to listen on; the zero value means all. With a
	// loopback address nothing leaves the machine.
	Bind netip.Addr
	// Port is the port to listen on. Zero means invite.DefaultPort or the next
	// free one for a host with no relay, and any port otherwise.
	Port uint16

	// Relay is the HOST or HOST:PORT of the relay to host on. A guest or
	// spectator uses it for a bare code, and looks on the LAN too. With a relay
	// on another machine, a player also asks the router to forward their port.
	Relay string
	// RelayKey is the password of a relay that gates hosting.
	RelayKey string
	// RelayOnly keeps this player's addresses from the other. It needs a relay.
	RelayOnly bool

	// Internet hosts beyond the LAN with no relay: it asks STUN servers and the
	// router for a public address, and makes an internet code.
	Internet bool
	// Services are where that code is published, and where a guest looks one up.
	Services Services
	// NoPortProbing gives up on a direct path between a symmetric NAT and a
	// port-restricted one. Probing sends up to 2,000 datagrams over 17 seconds.
	NoPortProbing bool
	// STUN lists up to four servers as HOST or HOST:PORT. A host defaults to
	// DefaultSTUN, and a guest to those that the host names.
	STUN []string

	// SeatDir is where seat keys are kept during a match, so that a player can
	// rejoin after a crash, with the same [Choices]. If it is empty they cannot.
	SeatDir string `json:"-"`
	// Resume is the code or invite of a game whose host's seat to retake, after a
	// crash. The wish that it was hosted with then replaces Config.Wish.
	Resume string `json:"-"`
	// ReplaceChoices has a player who comes back use this Network and Config just as
	// they are, so that a choice can be turned off. Start from [SavedChoices].
	ReplaceChoices bool `json:"-"`
	// ProgramChoices are the program's own, such as its flags. They are only saved with the rest.
	ProgramChoices map[string][]string

	// ClockRate runs this side's clock so many times as fast, from 0.25 to 4,
	// to try time sync. Zero means 1.
	ClockRate float64

	// Logger, if set, is told of phase changes, paths and repairs, on the seat's
	// goroutine, so it must not block. It gets no code, key, address or message text.
	Logger *slog.Logger `json:"-"`
}

func (n Network) validate() error {
	switch {
	case n.ClockRate != 0 && !(n.ClockRate >= minClockRate && n.ClockRate <= maxClockRate):
		return failf(BadConfig, "the clock rate is %v; it must be from %v to %v", n.ClockRate, minClockRate, maxClockRate)
	case len(n.STUN) > maxSTUNServers:
		return failf(BadConfig, "%d STUN servers were named; at most %d are used", len(n.STUN), maxSTUNServers)
	}
	if err := channels.Config(n.Services).Check(); err != nil {
		return asFailure(err)
	}
	return nil
}

// listen opens the socket. A findable one takes a port at which guests look, if one is free.
func (n Network) listen(findable bool) (*udp.Socket, error) {
	if err := n.validate(); err != nil { // again, since saved choices may have come in
		return nil, err
	}
	for i := uint16(0); findable && n.Port == 0 && i < invite.LANPorts; i++ {
		if socket, err := udp.Listen(n.Bind, invite.DefaultPort+i); err == nil {
			return socket, nil
		}
	}
	socket, err := udp.Listen(n.Bind, n.Port)
	if err != nil {
		return nil, failf(CannotListen, "%v; choose another port or address", err)
	}
	return socket, nil
}

// baseRoute fills in what does not depend on the seat.
func (n Network) baseRoute(socket *udp.Socket, keys invite.Keys) Route {
	started := time.Now()
	return Route{
		Keys: keys, RelayOnly: n.RelayOnly, Local: socket.LocalAddrs(), Logger: n.Logger,
		Stopwatch: func() time.Duration { return time.Since(started) },
	}
}

func (n Network) hostRoute(ctx context.Context, socket *udp.Socket, keys invite.Keys) (route Route, err error) {
	route = n.baseRoute(socket, keys)
	route.WatchKeys = route.Keys.Watch.Keys()
	route.RelayName, route.RelayKey, route.Internet, route.Resume = strings.TrimSpace(n.Relay), invite.NewRelayKey(n.RelayKey), n.Internet, n.Resume != ""
	switch {
	case n.Relay != "":
		route.Relay, err = resolve(ctx, socket, n.Relay, invite.DefaultPort)
	case n.Internet && len(n.STUN) == 0:
		// The defaults are not the user's choice, so one that does not resolve is only left out.
		for _, server := range DefaultSTUN() {
			addrs, _ := resolve(ctx, socket, server, stunPort)
			route.STUN = append(route.STUN, addrs...)
		}
	case n.Internet:
		route.STUN, err = n.resolveSTUN(ctx, socket)
	}
	if n.Relay == "" {
		socket.HearBroadcasts()
	}
	return route, err
}

func (n Network) guestRoute(ctx context.Context, socket *udp.Socket, keys invite.Keys, to invite.Invite) (route Route, err error) {
	route = n.baseRoute(socket, keys)
	switch {
	case to.Relay != "":
		route.RelayName = to.Relay
	case len(to.Addrs) > 0 || to.Extra.Given():
		route.Internet, route.HostStrict, route.Hosts, route.STUN = true, to.Strict, to.Addrs, to.STUN
		if len(n.STUN) > 0 {
			route.STUN, err = n.resolveSTUN(ctx, socket)
		}
	case to.Port == 0:
		route.RelayName = n.Relay
	}
	if route.RelayName != "" {
		route.Relay, err = resolve(ctx, socket, route.RelayName, invite.DefaultPort)
	}
	if to.Relay == "" && !n.RelayOnly {
		route.Hosts = append(route.Hosts, atLANPorts(socket, to.Port, invite.Loopbacks())...)
		route.Broadcasts = atLANPorts(socket, to.Port, socket.Broadcasts())
	}
	if bareCode := to.Relay == "" && !route.Internet; bareCode && !n.RelayOnly {
		route.Neighbours = socket.Neighbours(cmp.Or(to.Port, invite.DefaultPort))
	}
	// A default relay that cannot be found must not keep two players on one LAN apart.
	usesDefaultRelay := to.Relay == "" && route.RelayName != ""
	notFound := err != nil && asFailure(err).Reason != BadConfig
	if usesDefaultRelay && !n.RelayOnly && notFound {
		err = nil
	}
	return route, err
}

// atLANPorts returns each of ips at the port that an invite names or, if that is zero, at the usual ones.
func atLANPorts(socket *udp.Socket, named uint16, ips []netip.Addr) (addrs []netip.AddrPort) {
	first, count := uint16(invite.DefaultPort), uint16(invite.LANPorts)
	if named != 0 {
		first, count = named, 1
	}
	for _, ip := range ips {
		for i := uint16(0); i < count && socket.Reaches(ip); i++ {
			addrs = append(addrs, netip.AddrPortFrom(ip, first+i))
		}
	}
	return addrs
}

func (n Network) resolveSTUN(ctx context.Context, socket *udp.Socket) (all []netip.AddrPort, err error) {
	for _, server := range n.STUN {
		addrs, err := resolve(ctx, socket, server, stunPort)
		if err != nil {
			return nil, err
		}
		all = append(all, addrs...)
	}
	return all, nil
}

func resolve(ctx context.Context, socket *udp.Socket, server string, defaultPort uint16) ([]netip.AddrPort, error) {
	host, port, err := invite.SplitServer(server, defaultPort)
	if err != nil {
		return nil, failf(BadConfig, "%v", err)
	}
	addrs, err := socket.Resolve(ctx, host, port)
	if _, unresolved := errors.AsType[*udp.ResolveError](err); unresolved {
		return nil, failf(NameUnresolved, "%v", err)
	}
	if err != nil {
		return nil, failf(RelayUnreachable, "%v", err)
	}
	return addrs, nil
}
