// Package portmap asks the home router to forward a UDP port, by NAT-PMP or
// UPnP, renews the lease, and gives the port back at the end.
//
// It must never make its caller wait for a router, except briefly to release the
// port, and never connect to anything but the default gateway. Whatever a router
// sends is bounded in size and time, and none of its text reaches an error.
package portmap

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
)

const (
	// lifetime is the lease asked for, and so how long a crash leaves the port open.
	lifetime = 10 * time.Minute
	// minPause bounds the rate of renewals, however short a lease the router grants.
	minPause = time.Second
	// findPatience covers a UPnP router, which may hold its answer to a search
	// back for a second, and still ends before an invite stops waiting for it.
	findPatience = 2 * time.Second
	// callPatience is how long one request may take. Slow UPnP routers need four seconds.
	callPatience = 5 * time.Second
	// searchAgainAfter is the wait while there is no mapping. The router may be switched on, or its UPnP.
	searchAgainAfter = 30 * time.Second
	// pmpPatience is how long NAT-PMP's first answer may take. It fits three tries.
	pmpPatience = time.Second
)

// Protocol is how a mapping was asked for.
type Protocol string

// The protocols.
const (
	NATPMP Protocol = "NAT-PMP"
	UPnP   Protocol = "UPnP"
)

// ErrNoAnswer says that the router speaks neither protocol, or has both turned off.
var ErrNoAnswer = errors.New("the router answers neither UPnP nor NAT-PMP")

// Status is a mapping, or the reason that there is none.
type Status struct {
	Protocol Protocol
	// Public is the address on the router's far side, which is itself private
	// if that router sits behind another.
	Public netip.AddrPort
	Err    error
}

// service is a router that has answered in one protocol. Each call ends within a
// few times callPatience. None can be cancelled: the router might grant a
// request that was abandoned, and the port would never be given back.
type service interface {
	protocol() Protocol
	// add makes or renews the mapping, at the public port suggested if it can.
	add(suggested uint16) (lease, error)
	remove(public uint16) error
}

type lease struct {
	public netip.AddrPort
	life   time.Duration
}

// finder looks for a service until ctx ends, and returns nil if there is none. A
// router that has answered in time may take a few calls longer to describe itself.
type finder func(ctx context.Context) service

// Keeper holds one mapping, on a goroutine of its own.
type Keeper struct {
	status  atomic.Pointer[Status]
	moved   chan struct{}
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Start begins to map the port of a socket bound to addr.
func Start(addr netip.AddrPort) *Keeper {
	return start(addr.Port(), func() ([]finder, error) {
		r, err := findRouter(addr)
		return []finder{r.findNATPMP, r.findUPnP}, err
	})
}

func start(port uint16, plan func() ([]finder, error)) *Keeper {
	ctx, stop := context.WithCancel(context.Background())
	k := &Keeper{stop: stop, moved: make(chan struct{}, 1)}
	k.workers.Go(func() {
		for ctx.Err() == nil {
			k.keepOnOneNetwork(ctx, port, plan)
		}
	})
	return k
}

// keepOnOneNetwork finds the router and keeps a mapping there. It returns when it is time to look again.
func (k *Keeper) keepOnOneNetwork(ctx context.Context, port uint16, plan func() ([]finder, error)) {
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	k.workers.Go(func() {
		select {
		case <-k.moved:
			leave()
		case <-ctx.Done():
		}
	})
	finders, err := plan()
	if err == nil {
		err = k.keep(ctx, port, finders)
	}
	k.status.Store(&Status{Err: err})
	job.Sleep(ctx, searchAgainAfter)
}

// Moved says that the machine is on another network, whose router should be asked at once.
func (k *Keeper) Moved() {
	select {
	case k.moved <- struct{}{}:
	default: // the last has yet to be taken
	}
}

// Status returns nil until the router has answered or had its time. The pointer
// changes whenever the status does.
func (k *Keeper) Status() *Status { return k.status.Load() }

// Close gives the port back, and waits until that is done or has timed out.
func (k *Keeper) Close() {
	k.stop()
	k.workers.Wait()
}

// keep uses the first service that grants a mapping until ctx ends, and returns
// why there is no mapping any more.
func (k *Keeper) keep(ctx context.Context, port uint16, finders []finder) error {
	search, endSearch := context.WithTimeout(ctx, findPatience)
	defer endSearch()
	found := make(chan service, len(finders))
	for _, find := range finders {
		k.workers.Go(func() { found <- find(search) })
	}
	why := ErrNoAnswer
	for range finders {
		s := <-found
		if s == nil || ctx.Err() != nil {
			continue
		}
		granted, err := s.add(port)
		if err == nil {
			endSearch()
			return k.hold(ctx, s, granted)
		}
		why = err
	}
	return why
}

// hold renews a lease halfway through, and after a failure four times as often.
// It gives up when the lease has run out: a router that has rebooted may listen elsewhere.
func (k *Keeper) hold(ctx context.Context, s service, held lease) error {
	var (
		expires time.Time
		err     error
	)
	for {
		life := min(held.life, lifetime)
		pause := life / 8
		if err == nil {
			expires, pause = time.Now().Add(life), life/2
			k.status.Store(&Status{Protocol: s.protocol(), Public: held.public})
		} else if !time.Now().Before(expires) {
			return err
		}
		if !job.Sleep(ctx, max(pause, minPause)) {
			return errors.Join(ctx.Err(), s.remove(held.public.Port()))
		}
		var renewed lease
		if renewed, err = s.add(held.public.Port()); err == nil {
			held = renewed
		}
	}
}
