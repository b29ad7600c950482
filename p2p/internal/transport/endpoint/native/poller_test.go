package native

import (
	"context"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

var old, moved = netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort("192.0.2.2:1")

// newsFor asks for the news ten times a second, as a driver would.
func newsFor(e *program, d time.Duration, silent route.Silence) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		e.followNames(time.Now(), silent)
	}
}

func TestASilentRelaysNameIsLookedUpAgainUntilItMeansANewAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := &program{route: route.Route{Relay: []netip.AddrPort{old}}}
		answers := []lookUp{{err: &udp.ResolveError{}}, {addrs: []netip.AddrPort{old}}, {addrs: []netip.AddrPort{old, moved}}}
		e.relayName.read = func(context.Context) (answer lookUp) {
			answer, answers = answers[0], answers[1:]
			return answer
		}
		newsFor(e, time.Minute, route.Silence{})
		newsFor(e, lookAgainEvery, route.Silence{Relay: true})
		kept := slices.Clone(e.route.Relay)
		newsFor(e, 2*lookAgainEvery, route.Silence{Relay: true})
		if !slices.Equal(kept, []netip.AddrPort{old}) || !slices.Contains(e.route.Relay, moved) {
			t.Errorf("the relay was at %v, and then at %v", kept, e.route.Relay)
		}
	})
}

func TestASlowLookUpIsWaitedForAndHoldsUpNeitherATurnNorTheClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, lookUps := &program{}, 0
		e.stunNames.read = func(ctx context.Context) route.STUN {
			if lookUps++; lookUps > 1 {
				<-ctx.Done()
				return route.STUN{}
			}
			time.Sleep(40 * time.Second)
			return route.STUN{Addrs: []netip.AddrPort{old}}
		}
		newsFor(e, 2*time.Minute, route.Silence{STUN: true})
		if e.stunNames.stop(); lookUps != 2 || !slices.Equal(e.route.STUN, []netip.AddrPort{old}) {
			t.Errorf("%d look-ups gave %v", lookUps, e.route.STUN)
		}
	})
}
