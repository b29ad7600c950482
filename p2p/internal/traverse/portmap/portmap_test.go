package portmap

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const gamePort = 7847

var (
	outerIP    = netip.MustParseAddr("203.0.113.9")
	errRefused = errors.New("refused")
)

// script is a service that grants leases while it is up, and notes when it was asked.
type script struct {
	name Protocol
	life time.Duration

	mu      sync.Mutex
	down    bool
	added   []time.Time
	removed []uint16
}

func (s *script) protocol() Protocol { return s.name }

func (s *script) add(suggested uint16) (lease, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.added = append(s.added, time.Now()); s.down {
		return lease{}, errRefused
	}
	return lease{public: netip.AddrPortFrom(outerIP, suggested), life: s.life}, nil
}

func (s *script) remove(public uint16) error {
	s.removed = append(s.removed, public)
	return nil
}

func (s *script) setDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

func (s *script) foundAfter(delay time.Duration) finder {
	return func(ctx context.Context) service {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(delay):
			return s
		}
	}
}

func keeperOf(finders ...finder) *Keeper {
	return start(gamePort, func() ([]finder, error) { return finders, nil })
}

// statusAfter lets virtual time pass.
func statusAfter(k *Keeper, d time.Duration) *Status {
	time.Sleep(d)
	synctest.Wait()
	return k.Status()
}

func TestTheFirstServiceToAnswerIsUsedAndItsPortGivenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, quick := &script{name: NATPMP, life: lifetime}, &script{name: UPnP, life: lifetime}
		k := keeperOf(slow.foundAfter(time.Second), quick.foundAfter(time.Millisecond))
		want := Status{Protocol: UPnP, Public: netip.AddrPortFrom(outerIP, gamePort)}
		if got := statusAfter(k, time.Millisecond); got == nil || *got != want {
			t.Errorf("status %+v, want %+v", got, want)
		}
		k.Close()
		if len(slow.added) != 0 || !slices.Equal(quick.removed, []uint16{gamePort}) || k.Status().Public.IsValid() {
			t.Errorf("the slow one was asked %d times; released %v; status %+v", len(slow.added), quick.removed, k.Status())
		}
	})
}

func TestARefusalInOneProtocolLeavesTheOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refusing, willing := &script{name: NATPMP, down: true}, &script{name: UPnP, life: lifetime}
		k := keeperOf(refusing.foundAfter(0), willing.foundAfter(time.Second))
		defer k.Close()
		if got := statusAfter(k, time.Second); got == nil || got.Protocol != UPnP {
			t.Errorf("status %+v", got)
		}
	})
}

func TestASilentRouterIsGivenUpOnAndARefusalIsReportedAsThat(t *testing.T) {
	for _, c := range []struct {
		delay time.Duration
		want  error
	}{{time.Hour, ErrNoAnswer}, {0, errRefused}} {
		synctest.Test(t, func(t *testing.T) {
			s := &script{down: true}
			k := keeperOf(s.foundAfter(c.delay), s.foundAfter(time.Hour))
			got := statusAfter(k, findPatience)
			if k.Close(); got == nil || !errors.Is(got.Err, c.want) || len(s.removed) != 0 {
				t.Errorf("status %+v, want %v; released %v", got, c.want, s.removed)
			}
		})
	}
}

func TestClosingDuringTheSearchAsksForNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := &script{life: lifetime}, time.Now()
		keeperOf(s.foundAfter(time.Second)).Close()
		if len(s.added) != 0 || time.Since(began) != 0 {
			t.Errorf("asked %d times, and took %v", len(s.added), time.Since(began))
		}
	})
}

func TestALeaseIsRenewedHalfwayAndAtABoundedRate(t *testing.T) {
	for granted, want := range map[time.Duration]time.Duration{
		2 * time.Minute: time.Minute, 1000 * time.Hour: lifetime / 2, time.Millisecond: minPause,
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &script{life: granted}
			k := keeperOf(s.foundAfter(0))
			statusAfter(k, 3*want)
			if k.Close(); len(s.added) != 4 || s.added[3].Sub(s.added[2]) != want {
				t.Errorf("a lease of %v was asked for at %v; want every %v", granted, s.added, want)
			}
		})
	}
}

func TestAMappingOutlivesAFailedRenewalAndReturnsWithTheRouter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &script{life: lifetime}
		k := keeperOf(s.foundAfter(0))
		defer k.Close()
		statusAfter(k, 0)
		s.setDown(true)
		if got := statusAfter(k, lifetime-time.Second); !got.Public.IsValid() {
			t.Errorf("before the lease ran out: %+v", got)
		}
		if got := statusAfter(k, time.Second); got.Public.IsValid() || !errors.Is(got.Err, errRefused) {
			t.Errorf("once it had: %+v", got)
		}
		s.setDown(false)
		if got := statusAfter(k, lifetime/8); !got.Public.IsValid() {
			t.Errorf("with the router back: %+v", got)
		}
	})
}

func TestARouterThatComesLaterOrOnAnotherNetworkIsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, second := &script{name: NATPMP, life: lifetime}, &script{name: UPnP, life: lifetime}
		routers := []*script{nil, first, second}
		k := start(gamePort, func() ([]finder, error) {
			router := routers[0]
			if routers = routers[1:]; router == nil {
				return nil, ErrNoRouter
			}
			return []finder{router.foundAfter(0)}, nil
		})
		defer k.Close()
		later := statusAfter(k, searchAgainAfter)
		k.Moved()
		if moved := statusAfter(k, 0); later.Protocol != NATPMP || moved.Protocol != UPnP || len(first.removed) != 1 {
			t.Errorf("%+v and then %+v; the first was given back %v", later, moved, first.removed)
		}
	})
}
