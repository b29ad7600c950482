package p2p

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// lookAgainEvery is how often the name of a silent relay is looked up.
const lookAgainEvery = 5 * time.Second

// relayFinder looks a silent relay's name up again, in case the relay has moved
// and its name has followed. The zero value has nothing to look for.
type relayFinder struct {
	lookUp  func(context.Context) ([]netip.AddrPort, error)
	asked   time.Time
	answers chan []netip.AddrPort // nil unless a lookup is under way
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// moved returns the relay's addresses when they turn out not to be those known. It never waits.
func (f *relayFinder) moved(now time.Time, silent bool, known []netip.AddrPort) []netip.AddrPort {
	select {
	case addrs := <-f.answers:
		f.answers = nil
		if slices.ContainsFunc(addrs, func(a netip.AddrPort) bool { return !slices.Contains(known, a) }) {
			return addrs
		}
	default:
	}
	if f.lookUp != nil && silent && f.answers == nil && now.Sub(f.asked) >= lookAgainEvery {
		f.start(now)
	}
	return nil
}

func (f *relayFinder) start(now time.Time) {
	ctx, cancel := context.WithCancel(context.Background())
	answers := make(chan []netip.AddrPort, 1)
	f.asked, f.answers, f.cancel = now, answers, cancel
	f.running.Go(func() {
		defer cancel()
		addrs, _ := f.lookUp(ctx) // with none, the known ones stand
		answers <- addrs
	})
}

func (f *relayFinder) close() {
	if f.cancel != nil {
		f.cancel()
	}
	f.running.Wait()
}
