package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	// pathPlay is how long each seed plays with two paths, in turns of pathTurn.
	pathPlay = 5 * time.Minute
	pathTurn = 15 * time.Second
	// seedsPerPathSeed thins the seeds out, since these matches are long.
	seedsPerPathSeed = 4
)

// toRelay is each player's way to the relay, so the round trip through it is 60 ms.
var toRelay = netsim.Profile{RTT: 30 * time.Millisecond, Jitter: 2 * time.Millisecond, Loss: 0.005}

func directPath(rtt time.Duration, loss float64) netsim.Profile {
	return netsim.Profile{RTT: rtt, Jitter: 4 * time.Millisecond, Loss: loss}
}

// choice is how the players chose between two paths, over all the runs.
type choice struct {
	firstChanges []time.Duration // of the runs that had one
	mostChanges  int
	stalls       int
}

// play runs one match whose direct path has each of the profiles in turn.
func (c *choice) play(m method, seed uint64, direct []netsim.Profile) error {
	table, err := p2ptest.New(m.online(seed, toRelay))
	if err != nil {
		return err
	}
	table.SetDirectPath(&direct[0])
	if err := table.Meet(); err != nil {
		return err
	}
	host, began := table.Players[0], table.Net.Now()
	table.Net.RunUntil(warmUp, func() bool { return host.Stats().Path == p2p.Direct })
	told := len(host.Log)
	for turn := range int(pathPlay / pathTurn) {
		table.SetDirectPath(&direct[turn%len(direct)])
		table.Net.Run(pathTurn)
	}
	changes := 0
	for _, logged := range host.Log[told:] {
		if _, ok := logged.Event.(p2p.PathChanged); !ok {
			continue
		}
		if changes++; changes == 1 {
			c.firstChanges = append(c.firstChanges, logged.At.Sub(began))
		}
	}
	c.mostChanges = max(c.mostChanges, changes)
	c.stalls += host.Stats().StalledTicks + table.Players[1].Stats().StalledTicks
	return errors.Join(host.Err(), table.Players[1].Err(), table.Audit())
}

func pathRows(m method) (rows []measure.Row, err error) {
	runs := max(m.seeds/seedsPerPathSeed, 1)
	quick, slow := directPath(30*time.Millisecond, 0.01), directPath(140*time.Millisecond, 0.01)
	for _, c := range []struct {
		name        string
		direct      []netsim.Profile
		mostChanges int
		within      time.Duration // how soon the relay must be in use, if it must
	}{
		{"slow direct path", []netsim.Profile{slow}, 1, 10 * time.Second},
		{"lossy direct path", []netsim.Profile{directPath(60*time.Millisecond, 0.2)}, 1, 15 * time.Second},
		{"level paths", []netsim.Profile{directPath(65*time.Millisecond, 0.01)}, 0, 0},
		{"paths that take turns", []netsim.Profile{slow, quick}, 4, 0},
	} {
		var chose choice
		for seed := range uint64(runs) {
			if err := chose.play(m, seed, c.direct); err != nil {
				return nil, fmt.Errorf("%s, seed %d: %w", c.name, seed, err)
			}
		}
		if c.within > 0 {
			if len(chose.firstChanges) < runs {
				return nil, fmt.Errorf("%s: only %d of %d matches moved to the relay", c.name, len(chose.firstChanges), runs)
			}
			rows = append(rows, timeRow(c.name+": first tick to the relay, median", measure.Percentile(chose.firstChanges, 50), c.within, ""))
		}
		rows = append(rows, measure.Row{
			Measure: c.name + ": most changes in 5 min; stalled ticks", Ours: fmt.Sprintf("%d; %d", chose.mostChanges, chose.stalls),
			Target: fmt.Sprintf("at most %d; 0", c.mostChanges), Missed: chose.mostChanges > c.mostChanges || chose.stalls > 0,
		})
	}
	return rows, nil
}
