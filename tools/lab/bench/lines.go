package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/tools/internal/traces"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	// linePlay is how long each seed plays on a standard line. On a trace it plays the whole.
	linePlay = time.Minute
	// seedsPerLineSeed thins the seeds out, since these matches are long.
	seedsPerLineSeed = 10
)

// backbone is the network beyond a line: steady, so that the line is what is measured.
var backbone = netsim.Profile{RTT: 60 * time.Millisecond, Jitter: 2 * time.Millisecond}

// feel is what the players went through, summed over the runs.
type feel struct {
	played                            time.Duration
	resimulated                       [2]int
	stalls, delayChanges, corrections int
	ticks, delays                     int // for the mean delay
}

// eye watches one player's screen.
type eye struct {
	tick  rollback.Tick
	other fixed.Vec // where the other player was shown at that tick
	delay int
}

// look counts what has changed since the last tick. A correction is large if it is over half a player's width.
func (e *eye) look(p *bots.Player, f *feel) {
	if p.Tick() == e.tick {
		return
	}
	other, delay := p.Player().Other(), p.Stats().InputDelay
	if then := p.StateAt(e.tick); e.tick > 0 && then != nil {
		moved := then.Players[other].Pos.Sub(e.other)
		if max(moved.X.Abs(), moved.Y.Abs()) > then.Rules.HalfWidth {
			f.corrections++
		}
		if delay != e.delay {
			f.delayChanges++
		}
	}
	f.ticks, f.delays = f.ticks+1, f.delays+delay
	*e = eye{tick: p.Tick(), other: p.State().Players[other].Pos, delay: delay}
}

// play puts the guest behind a line, with the settings that a player would have.
func (f *feel) play(line netsim.Line, seed uint64, length time.Duration) error {
	setup := bots.Online(seed, backbone)
	setup.Players[0].Delay, setup.Players[1].Delay = rollback.Delay{}, rollback.Delay{}
	table, err := meet(setup)
	if err != nil {
		return err
	}
	table.Players[rollback.Guest].Node.SetLine(line)
	var eyes [2]eye
	table.Net.RunUntil(length, func() bool {
		for i, p := range table.Players {
			eyes[i].look(p, f)
		}
		return false
	})
	f.played += length
	for i, p := range table.Players {
		f.resimulated[i] += p.Stats().Resimulated
		f.stalls += p.Stats().StalledTicks
	}
	return errors.Join(table.Players[0].Err(), table.Players[1].Err(), table.Audit())
}

func (f *feel) perMinute(count int) float64 { return float64(count) / 2 / f.played.Minutes() }

func (f *feel) rows(name string, recorded bool) []measure.Row {
	ratio := float64(max(f.resimulated[0], f.resimulated[1])) / float64(min(f.resimulated[0], f.resimulated[1]))
	changes := measure.Row{Measure: name + ": changes of delay a minute", Ours: fmt.Sprintf("%.2f", f.perMinute(f.delayChanges))}
	if recorded {
		changes.Target, changes.Missed = "at most 1", f.perMinute(f.delayChanges) > 1
	}
	return []measure.Row{
		{Measure: name + ": re-simulated ticks, more over fewer", Ours: fmt.Sprintf("%.2f", ratio), Target: "at most 1.3", Missed: ratio > 1.3},
		{Measure: name + ": stalled ticks; large corrections, a minute", Ours: fmt.Sprintf("%.1f; %.2f", f.perMinute(f.stalls), f.perMinute(f.corrections))},
		changes,
		{Measure: name + ": mean delay, in ticks", Ours: fmt.Sprintf("%.1f", float64(f.delays)/float64(f.ticks))},
	}
}

func lineRows(seeds int) (rows []measure.Row, err error) {
	for i, named := range netsim.Lines(0) {
		var f feel
		for seed := range uint64(max(seeds/seedsPerLineSeed, 1)) {
			if err := f.play(netsim.Lines(seed)[i], seed, linePlay); err != nil {
				return nil, fmt.Errorf("%s, seed %d: %w", named.Name, seed, err)
			}
		}
		rows = append(rows, f.rows(named.Name, false)...)
	}
	return rows, nil
}

func traceRows(link traces.Link, seeds int) ([]measure.Row, error) {
	var f feel
	line := link.Line()
	for seed := range uint64(max(seeds/seedsPerLineSeed, 1)) {
		if err := f.play(line, seed, min(link.Up.Length(), link.Down.Length())); err != nil {
			return nil, fmt.Errorf("%s, seed %d: %w", link.Name, seed, err)
		}
	}
	return f.rows(link.Name, true), nil
}
