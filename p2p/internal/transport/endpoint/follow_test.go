package endpoint

import (
	"context"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestASilentRelaysNameIsLookedUpAgainUntilItMeansANewAddress(t *testing.T) {
	old, moved := netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort("192.0.2.2:1")
	synctest.Test(t, func(t *testing.T) {
		answers := [][]netip.AddrPort{nil, {old}, {old, moved}}
		finder := relayFinder{resolve: func(context.Context) (addrs []netip.AddrPort) {
			addrs, answers = answers[0], answers[1:]
			return addrs
		}}
		began, fellSilent := time.Now(), time.Minute
		var found []netip.AddrPort
		for found == nil {
			time.Sleep(time.Second)
			found = finder.moved(time.Now(), time.Since(began) >= fellSilent, []netip.AddrPort{old})
		}
		if took := time.Since(began) - fellSilent; !slices.Contains(found, moved) || took != 2*lookAgainEvery+time.Second {
			t.Errorf("found %v after %v of silence", found, took)
		}
	})
}

func TestALookupThatHangsHoldsUpNeitherATurnNorTheClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lookups := 0
		finder := relayFinder{resolve: func(ctx context.Context) []netip.AddrPort {
			lookups++
			<-ctx.Done()
			return nil
		}}
		for range 3 {
			finder.moved(time.Now(), true, nil)
			time.Sleep(lookAgainEvery)
		}
		if finder.lookup.Abandon(); lookups != 1 {
			t.Errorf("%d lookups ran at once", lookups)
		}
	})
}
