package rollback

import "time"

// Stats describes a match so far. Counts are over the whole match.
type Stats struct {
	// RTT is the round trip without the time spent waiting for the peer's
	// next tick, and Jitter the mean distance of a sample from it. Both are
	// averages over about half a second.
	RTT, Jitter time.Duration
	// Loss is the share of the peer's payloads that never came, from 0 to 1,
	// and RecentLoss the same over the last ten seconds' worth, sent every tick. One that is overtaken by
	// fewer than 32 others is not lost, and a silence of over a second is an
	// outage, not loss.
	Loss, RecentLoss float64

	// InputDelay is the delay now in force, in ticks.
	InputDelay int
	// InputLead is how many ticks of the peer's input are in hand beyond the
	// newest state. It is negative while predicting.
	InputLead int
	// ConfirmedAge is how many ticks the newest state is past the confirmed one.
	ConfirmedAge int
	// Ahead is how far this side's clock is estimated to run ahead of the peer's.
	Ahead time.Duration

	// Rollbacks counts corrections, Resimulated the ticks simulated again in
	// all of them, and MaxRollback those in the deepest.
	Rollbacks, Resimulated, MaxRollback int
	// RollbackCost and RollbackCostP99 are the mean and 99th percentile of the
	// time that each of the last 256 rollbacks took. They need a Stopwatch.
	RollbackCost, RollbackCostP99 time.Duration
	// StalledTicks counts the ticks that were due but not played, for want of
	// the peer's inputs.
	StalledTicks int

	// Desyncs counts hash mismatches, and Resyncs the snapshots restored.
	Desyncs, Resyncs int
}

// MeanRollback returns how many ticks a rollback simulated again, on average.
func (s Stats) MeanRollback() float64 { return share(s.Resimulated, s.Rollbacks) }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// Stats returns the figures as they stand.
func (s *Session[S, I]) Stats() Stats {
	stats, tuned := s.stats, s.tuner.Figures()
	stats.RTT, stats.Jitter, stats.Ahead = tuned.RTT, tuned.Jitter, tuned.Ahead
	stats.Loss, stats.RecentLoss = tuned.Loss, tuned.RecentLoss
	stats.InputDelay = min(int(s.local.next-s.tick), max(MaxDelay, tuned.Delay))
	stats.InputLead, stats.ConfirmedAge = int(s.remote.next-s.tick), int(s.tick-s.confirmed)
	stats.RollbackCost, stats.RollbackCostP99 = s.costs.Summary()
	return stats
}

func (s *Session[S, I]) countRollback(depth int, cost time.Duration) {
	s.stats.Rollbacks++
	s.stats.Resimulated += depth
	s.stats.MaxRollback = max(s.stats.MaxRollback, depth)
	s.costs.Add(cost)
}

func (s *Session[S, I]) stopwatch() time.Duration {
	if s.cfg.Stopwatch == nil {
		return 0
	}
	return s.cfg.Stopwatch()
}
