package match

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Net is how the network is treating a match. It is for show: nothing in the
// match depends on it.
type Net struct {
	p2p.Stats
	// Recent is the last three seconds, oldest first.
	Recent [3 * rollback.TickRate]Sample
}

// A Sample is one tick's worth of a rolling graph.
type Sample struct {
	RTTMillis   uint16
	Resimulated uint8 // ticks
	Stalled     bool
}

// update takes the newest figures, and how many ticks were played since the last.
func (n *Net) update(stats p2p.Stats, played int) {
	stalled := max(0, stats.StalledTicks-n.StalledTicks)
	last := len(n.Recent) - 1
	for i := range min(max(0, played)+stalled, len(n.Recent)) {
		copy(n.Recent[:], n.Recent[1:])
		n.Recent[last] = Sample{RTTMillis: uint16(min(stats.RTT, time.Minute).Milliseconds()), Stalled: i < stalled}
	}
	resimulated := int(n.Recent[last].Resimulated) + max(0, stats.Resimulated-n.Resimulated)
	n.Recent[last].Resimulated = uint8(min(resimulated, rollback.MaxRollbackLimit))
	n.Stats = stats
}
