package native

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// lookAgainEvery is how often the name of a silent server is looked up. It may have moved, or the
	// name may have meant a sign-in page. The STUN servers' are also looked up every refreshEvery.
	lookAgainEvery = 5 * time.Second
	refreshEvery   = 10 * time.Minute
	// quickLookUp is how long Open waits for the relay's name, so that UDP has its head start as a rule.
	quickLookUp = 500 * time.Millisecond
)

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

// lookUp is what a name has, or why it has nothing.
type lookUp struct {
	addrs []netip.AddrPort
	err   error
}

// lookUpOf returns what looks up HOST or HOST:PORT.
func lookUpOf(socket *udp.Socket, server string, defaultPort uint16) (func(context.Context) lookUp, error) {
	host, port, err := invite.SplitServer(server, defaultPort)
	return func(ctx context.Context) lookUp {
		addrs, err := socket.Resolve(ctx, host, port)
		return lookUp{addrs, err}
	}, err
}

// NameFault says what a look-up's error shows.
func NameFault(err error) diagnosis.NameFault {
	switch unresolved, ok := errors.AsType[*udp.ResolveError](err); {
	case err == nil:
		return diagnosis.Resolved
	case !ok:
		return diagnosis.OutOfReach
	case unresolved.Unknown():
		return diagnosis.NoSuchName
	}
	return diagnosis.NoNameServer
}

// pollNames starts to look up those that the route needs.
func (e *program) pollNames(ctx context.Context) error {
	switch r := &e.route; {
	case r.RelayName != "":
		e.openWebSocket()
		return e.pollRelay(ctx)
	case r.Internet && len(e.cfg.STUN) > 0:
		r.STUN, r.AwaitSTUN = nil, true
		return e.pollSTUN(e.cfg.STUN)
	case r.Internet:
		r.AwaitSTUN, r.STUNInReserve = e.cfg.Hosts, !e.cfg.Hosts
		return e.pollSTUN(endpoint.DefaultSTUN())
	}
	return nil
}

// pollRelay starts to look up the relay's name. Only a name that cannot be one is an error: a proxy may know any other.
func (e *program) pollRelay(ctx context.Context) (err error) {
	r := &e.route
	if e.relayName.read, err = lookUpOf(e.Socket, r.RelayName, invite.DefaultPort); err != nil {
		return err
	}
	r.RelayState.Resolving = true
	e.relayName.start()
	ctx, stop := context.WithTimeout(ctx, quickLookUp)
	defer stop()
	e.relayName.reading.Wait(ctx)
	e.followNames(time.Now(), route.Silence{})
	return nil
}

// pollSTUN has servers' names looked up side by side, beside any addresses that the route has already.
func (e *program) pollSTUN(servers []string) error {
	given := e.route.STUN
	var reads []func(context.Context) lookUp
	for _, server := range servers {
		read, err := lookUpOf(e.Socket, server, endpoint.STUNPort)
		if err != nil {
			return err
		}
		reads = append(reads, read)
	}
	known := make([][]netip.AddrPort, len(reads))
	e.stunNames.read = func(ctx context.Context) route.STUN {
		var all sync.WaitGroup
		var heard atomic.Bool
		for i, read := range reads {
			all.Go(func() {
				answer := read(ctx)
				if NameFault(answer.err) != diagnosis.NoNameServer { // or else the known addresses stand
					known[i] = answer.addrs
					heard.Store(true)
				}
			})
		}
		all.Wait()
		return route.STUN{Addrs: slices.Concat(given, slices.Concat(known...)), NoNameServer: !heard.Load()}
	}
	return nil
}

// followNames takes the look-ups that have ended into the route, and starts those that are due.
func (e *program) followNames(now time.Time, silent route.Silence) (news route.News) {
	r := &e.route
	state := r.RelayState
	if answer := e.relayName.take(now); answer != nil {
		state.Resolving, state.Name = false, NameFault(answer.err)
		if slices.ContainsFunc(answer.addrs, func(a netip.AddrPort) bool { return !slices.Contains(r.Relay, a) }) {
			news.Relay = answer.addrs
		}
	}
	if e.webSocket != nil {
		state.Web = e.webSocket.Status()
	}
	if state != r.RelayState {
		news.RelayState = new(state)
	}
	news.STUN = e.stunNames.take(now)
	r.Take(news)

	if silent.Relay || len(r.Relay) == 0 {
		e.relayName.repeat(now, lookAgainEvery)
	}
	if silent.STUN {
		e.stunNames.repeat(now, lookAgainEvery)
	} else if e.plays && r.AwaitSTUN {
		e.stunNames.repeat(now, refreshEvery)
	}
	return news
}
