package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/tools/internal/duel"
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
func (e *eye) look(p *duel.Player, f *feel) {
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
	setup := duel.Online(seed, backbone)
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

func (f *feel) rows(name string, recorded bool) []duel.Row {
	ratio := float64(max(f.resimulated[0], f.resimulated[1])) / float64(min(f.resimulated[0], f.resimulated[1]))
	changes := duel.Row{Measure: name + ": changes of delay a minute", Ours: fmt.Sprintf("%.2f", f.perMinute(f.delayChanges))}
	if recorded {
		changes.Target, changes.Missed = "at most 1", f.perMinute(f.delayChanges) > 1
	}
	return []duel.Row{
		{Measure: name + ": re-simulated ticks, more over fewer", Ours: fmt.Sprintf("%.2f", ratio), Target: "at most 1.3", Missed: ratio > 1.3},
		{Measure: name + ": stalled ticks; large corrections, a minute", Ours: fmt.Sprintf("%.1f; %.2f", f.perMinute(f.stalls), f.perMinute(f.corrections))},
		changes,
		{Measure: name + ": mean delay, in ticks", Ours: fmt.Sprintf("%.1f", float64(f.delays)/float64(f.ticks))},
	}
}

func lineRows(seeds int) (rows []duel.Row, err error) {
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

// recording is a link's two traces.
type recording struct {
	name     string
	up, down netsim.Trace
}

// readRecording reads stem.up and stem.down, or the same with .gz.
func readRecording(stem string) (r recording, err error) {
	r.name = filepath.Base(stem)
	if r.up, err = readTrace(stem + ".up"); err == nil {
		r.down, err = readTrace(stem + ".down")
	}
	return r, err
}

func readTrace(path string) (trace netsim.Trace, err error) {
	if _, err := os.Stat(path + ".gz"); err == nil {
		path += ".gz"
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	var text io.Reader = file
	if filepath.Ext(path) == ".gz" {
		text, err = gzip.NewReader(file)
	}
	if err == nil {
		trace, err = netsim.ReadTrace(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the trace %q: %w", path, err)
	}
	return trace, nil
}

func (r recording) rows(seeds int) ([]duel.Row, error) {
	var f feel
	line := netsim.Line{Up: r.up.Lane(), Down: r.down.Lane()}
	for seed := range uint64(max(seeds/seedsPerLineSeed, 1)) {
		if err := f.play(line, seed, min(r.up.Length(), r.down.Length())); err != nil {
			return nil, fmt.Errorf("%s, seed %d: %w", r.name, seed, err)
		}
	}
	return f.rows(r.name, true), nil
}
