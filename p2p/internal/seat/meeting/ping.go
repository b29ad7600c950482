package meeting

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
)

const (
	pingEvery = 500 * time.Millisecond
	// pingsKept is how many are kept: enough that the median passes over two that were lost and repeated.
	pingsKept = 7
)

// pings measure the round trip while no match does, by how long a reliable
// message takes to be acknowledged. That holds on any path, with any build.
type pings struct {
	pace  pace.Every
	sent  time.Time // zero unless one is on its way
	trips []time.Duration
}

// Ping measures the round trip. Call it in each turn for as long as that is wanted.
func (m *Meeting) Ping(turn *pace.Turn) {
	s := &m.pings
	if !m.Idle() {
		return
	}
	if !s.sent.IsZero() {
		s.trips = append(s.trips[max(0, len(s.trips)+1-pingsKept):], turn.Now.Sub(s.sent))
		s.sent = time.Time{}
	}
	if turn.Every(&s.pace, pingEvery) {
		s.sent = turn.Now
		m.SendReliably(protocol.Signal(protocol.KindHeartbeat))
	}
}

// RoundTrip returns the median of the latest round trips, and their mean distance from it. Both are zero at first.
func (m *Meeting) RoundTrip() (roundTrip, jitter time.Duration) {
	trips := slices.Sorted(slices.Values(m.pings.trips))
	if len(trips) == 0 {
		return 0, 0
	}
	median := trips[len(trips)/2]
	for _, trip := range trips {
		jitter += (trip - median).Abs()
	}
	return median, jitter / time.Duration(len(trips))
}
