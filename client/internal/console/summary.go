package console

import (
	"fmt"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
)

// Summary reports how a match went.
func (c *Console) Summary(summary match.Summary) {
	final, stats := summary.FinalWorld, summary.Stats
	event := summaryEvent{
		Event: "summary", Ticks: final.Tick, Hash: fmt.Sprintf("%016x", final.Hash()), Path: stats.Path,
		InputDelay: stats.InputDelay, RTTMillis: millis(stats.RTT), JitterMillis: millis(stats.Jitter), Loss: rounded(stats.Loss, 4),
		Rollbacks: stats.Rollbacks, MeanRollback: rounded(stats.MeanRollback(), 3), MaxRollback: stats.MaxRollback,
		StalledTicks: stats.StalledTicks, Desyncs: stats.Desyncs, Resyncs: stats.Resyncs, Replay: summary.Replay,
		Mode: final.Rules.Mode, OneHit: final.Rules.OneHit(), Finished: final.Phase == sim.Over && final.Ending != model.Forfeited, Score: final.Score,
		SentDirect: stats.SentDirect, SentRelay: stats.SentRelay, Received: stats.Received, Unvouched: summary.Unvouched,
	}
	if winner, decided := final.Winner.Seat(); decided && event.Finished {
		event.Winner = winner + 1
	}
	c.emit(event)

	c.say("%s: %d-%d after %d ticks (%s), hash %s.", outcomeOf(summary), final.Score[0], final.Score[1], event.Ticks, final.Rules.Name(), event.Hash)
	if stats.Path != "" {
		c.say("  Round trip %.1f ms, loss %.1f%%, input delay %d, stalled ticks %d.",
			event.RTTMillis, 100*event.Loss, event.InputDelay, event.StalledTicks)
		c.say("  Rollbacks %d (mean %.1f ticks, max %d), desyncs %d, resyncs %d.",
			event.Rollbacks, event.MeanRollback, event.MaxRollback, event.Desyncs, event.Resyncs)
	} else if event.Desyncs+event.Resyncs > 0 {
		c.say("  Desyncs %d, resyncs %d.", event.Desyncs, event.Resyncs)
	}
	if event.Unvouched > 0 {
		c.say("  States taken on the other player's word alone: %d.", event.Unvouched)
	}
	if summary.Replay != "" {
		c.say("  Replay: %s", summary.Replay)
	}
	if summary.Replay != "" && event.Desyncs > 0 && !summary.BuildsDiffer {
		c.say("To find the field that differed, run this, adding the other player's replay if you can get it:")
		c.say("  backtrack check %s", plain.ShellWord(summary.Replay))
	}
}

func outcomeOf(summary match.Summary) string {
	final := summary.FinalWorld
	winner, decided := final.Winner.Seat()
	wins := summary.Names[winner] + " wins"
	switch {
	case decided && final.Ending == model.Conceded:
		return wins + " by concession"
	case decided && final.Ending == model.Forfeited:
		return wins + " by forfeit"
	case decided && final.Score[0] == final.Score[1]:
		return wins + " on HP kept"
	case decided:
		return wins
	case final.CalledOff():
		return "Called off"
	case final.Winner == sim.Draw:
		return "A draw"
	}
	return "Unfinished"
}

func millis(d time.Duration) float64 { return rounded(d.Seconds()*1000, 2) }

func rounded(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}
