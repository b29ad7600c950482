package endpoint

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
)

// lookAgainEvery is how often the name of a silent relay is looked up.
const lookAgainEvery = 5 * time.Second

// relayFinder looks a silent relay's name up again, in case the relay has moved
// and its name has followed. The zero value has nothing to look for.
type relayFinder struct {
	resolve func(context.Context) []netip.AddrPort
	asked   time.Time
	lookup  job.Job[[]netip.AddrPort]
}

// moved returns the relay's addresses when they turn out not to be those known. It never waits.
func (f *relayFinder) moved(now time.Time, silent bool, known []netip.AddrPort) []netip.AddrPort {
	if f.lookup.Busy() {
		return nil
	}
	addrs := f.lookup.Await()
	if slices.ContainsFunc(addrs, func(a netip.AddrPort) bool { return !slices.Contains(known, a) }) {
		return addrs
	}
	if f.resolve != nil && silent && now.Sub(f.asked) >= lookAgainEvery {
		f.asked, f.lookup = now, job.Start(f.resolve)
	}
	return nil
}
