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
	// These thin the seeds out, since the matches are long.
	seedsPerLineSeed, seedsPerTraceSeed = 2, 10
)

// backbone is the network beyond a line: steady, so that the line is what is measured.
var backbone = netsim.Profile{RTT: 60 * time.Millisecond, Jitter: 2 * time.Millisecond}

// feel is what the players went through, summed over the runs.
type feel struct {
	played                            time.Duration
	resimulated                       [][2]int // in each minute, by player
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

// play puts the guest behind a line.
func (f *feel) play(setup bots.Setup, line netsim.Line, length time.Duration) error {
	table, err := meet(setup)
	if err != nil {
		return err
	}
	table.Players[rollback.Guest].Node.SetLine(line)
	var eyes [2]eye
	var before [2]int
	for minute := range f.resimulated {
		table.Net.RunUntil(length/time.Duration(len(f.resimulated)), func() bool {
			for i, p := range table.Players {
				eyes[i].look(p, f)
			}
			return false
		})
		for i, p := range table.Players {
			f.resimulated[minute][i] += p.Stats().Resimulated - before[i]
			before[i] = p.Stats().Resimulated
		}
	}
	f.played += length
	f.stalls += table.Players[0].Stats().StalledTicks + table.Players[1].Stats().StalledTicks
	return errors.Join(table.Players[0].Err(), table.Players[1].Err(), table.Audit())
}

// feelOf plays each seed on its line, with one delay for both players.
func feelOf(m method, thinning int, delay rollback.Delay, line func(seed uint64) netsim.Line, length time.Duration) (*feel, error) {
	f := &feel{resimulated: make([][2]int, max(length.Round(time.Minute)/time.Minute, 1))}
	for seed := range uint64(max(m.seeds/thinning, 1)) {
		setup := m.online(seed, backbone)
		setup.Players[0].Delay, setup.Players[1].Delay = delay, delay
		if err := f.play(setup, line(seed), length); err != nil {
			return nil, fmt.Errorf("%s, seed %d: %w", line(seed).Name, seed, err)
		}
	}
	return f, nil
}

func (f *feel) perMinute(count int) float64 { return float64(count) / 2 / f.played.Minutes() }

func moreOverFewer(a, b float64) float64 { return max(a, b) / min(a, b) }

// unevenness is how much more one player re-simulated than the other.
func (f *feel) unevenness() float64 {
	var host, guest int
	for _, minute := range f.resimulated {
		host, guest = host+minute[0], guest+minute[1]
	}
	return moreOverFewer(float64(host), float64(guest))
}

// minutesRow judges each minute by itself. Both players are counted a tick a second more, so that a handful in a calm minute decides nothing.
func (f *feel) minutesRow(name string) measure.Row {
	row, floor := measure.Row{Measure: name + ": the same in each minute", Target: "at most 1.3"}, f.played.Seconds()/float64(len(f.resimulated))
	for _, minute := range f.resimulated {
		ratio := moreOverFewer(float64(minute[0])+floor, float64(minute[1])+floor)
		row.Ours, row.Missed = row.Ours+fmt.Sprintf("%.2f ", ratio), row.Missed || ratio > 1.3
	}
	return row
}

func (f *feel) costRow(name string) measure.Row {
	return measure.Row{
		Measure: name + ": stalls; large corrections; changes of delay; mean delay",
		Ours: fmt.Sprintf("%.0f; %.1f; %.1f; %.1f",
			f.perMinute(f.stalls), f.perMinute(f.corrections), f.perMinute(f.delayChanges), float64(f.delays)/float64(f.ticks)),
	}
}

func lineRows(m method) (rows []measure.Row, err error) {
	for i, named := range netsim.Lines(0) {
		line := func(seed uint64) netsim.Line { return netsim.Lines(seed)[i] }
		auto, autoErr := feelOf(m, seedsPerLineSeed, rollback.Delay{}, line, linePlay)
		fixed, fixedErr := feelOf(m, seedsPerLineSeed, rollback.FixedDelay(2), line, linePlay)
		if err := errors.Join(autoErr, fixedErr); err != nil {
			return nil, err
		}
		fairness := pairRow(named.Name+": re-simulation, more over fewer; delay auto / 2", "%.2f", auto.unevenness(), fixed.unevenness(), "at most 1.3", atMost(1.3), "")
		rows = append(rows, fairness, auto.costRow(named.Name))
	}
	return rows, nil
}

func traceRows(m method, link traces.Link) ([]measure.Row, error) {
	line := link.Line()
	f, err := feelOf(m, seedsPerTraceSeed, rollback.Delay{}, func(uint64) netsim.Line { return line }, min(link.Up.Length(), link.Down.Length()))
	if err != nil {
		return nil, err
	}
	cost := f.costRow(link.Name)
	cost.Target, cost.Missed = "at most 1 change", f.perMinute(f.delayChanges) > 1
	whole := measure.Row{Measure: link.Name + ": re-simulation, more over fewer", Ours: fmt.Sprintf("%.2f", f.unevenness()), Target: "at most 1.3", Missed: f.unevenness() > 1.3}
	return []measure.Row{whole, f.minutesRow(link.Name), cost}, nil
}
