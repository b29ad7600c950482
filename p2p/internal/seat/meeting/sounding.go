package meeting

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
)

const (
	soundEvery = 500 * time.Millisecond
	// soundings is how many are kept: enough that the median passes over two that were lost and repeated.
	soundings = 7
)

// sounding measures the round trip while no match does, by how long a reliable
// message takes to be acknowledged. That holds on any path, with any build.
type sounding struct {
	pace  pace.Every
	sent  time.Time // zero unless one is on its way
	trips []time.Duration
}

// Sound measures the round trip. Call it in each turn for as long as that is wanted.
func (m *Meeting) Sound(turn *pace.Turn) {
	s := &m.sounding
	if !m.Idle() {
		return
	}
	if !s.sent.IsZero() {
		s.trips = append(s.trips[max(0, len(s.trips)+1-soundings):], turn.Now.Sub(s.sent))
		s.sent = time.Time{}
	}
	if turn.Every(&s.pace, soundEvery) {
		s.sent = turn.Now
		m.SendReliably(protocol.Signal(protocol.KindHeartbeat))
	}
}

// Sounded returns the median of the latest round trips, and their mean distance from it. Both are zero at first.
func (m *Meeting) Sounded() (roundTrip, jitter time.Duration) {
	trips := slices.Sorted(slices.Values(m.sounding.trips))
	if len(trips) == 0 {
		return 0, 0
	}
	median := trips[len(trips)/2]
	for _, trip := range trips {
		jitter += (trip - median).Abs()
	}
	return median, jitter / time.Duration(len(trips))
}
