package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// when returns the times at which each player first had an event of type E that passes.
func when[E p2p.Event](table *bots.Table, passes func(E) bool) (at [2]time.Time, err error) {
	for i, p := range table.Players {
		for _, logged := range p.Log {
			event, ok := logged.Event.(E)
			if !ok || !at[i].IsZero() {
				continue
			}
			if passes == nil || passes(event) {
				at[i] = logged.At
			}
		}
		if at[i].IsZero() {
			return at, fmt.Errorf("player %d never had a %T", i+1, *new(E))
		}
	}
	return at, nil
}

// until returns how long after start the later of two times is.
func until(start time.Time, at [2]time.Time) time.Duration {
	return max(at[0].Sub(start), at[1].Sub(start))
}

func timeRow(name string, value, limit time.Duration, others string) measure.Row {
	return measure.Row{Measure: name, Ours: value.Round(time.Millisecond).String(), Target: "under " + limit.String(), Missed: value >= limit, Others: others}
}

func joinRows(m method) ([]measure.Row, error) {
	// A guest stretches the code before it sends anything, and that takes real time.
	begun := time.Now()
	invite.Code{}.Watch()
	stretching := time.Since(begun)

	var joins, punches, gaps []time.Duration
	for seed := range uint64(m.seeds) {
		table, err := p2ptest.New(m.online(seed, netsim.WiFi()))
		if err != nil {
			return nil, err
		}
		hostErr := table.Start(rollback.Host)
		table.Net.Run(warmUp)
		joined, guestErr := table.Net.Now(), table.Start(rollback.Guest)
		table.Net.Run(2 * warmUp)
		started, startErr := when[p2p.Started](table, nil)
		direct, directErr := when(table, func(e p2p.PathChanged) bool { return e.Path == p2p.Direct })
		if err := errors.Join(hostErr, guestErr, startErr, directErr); err != nil {
			return nil, fmt.Errorf("meeting, seed %d: %w", seed, err)
		}
		joins = append(joins, stretching+until(joined, started))
		punches = append(punches, until(joined, direct)-until(joined, started))
		gaps = append(gaps, started[0].Sub(started[1]).Abs())
	}
	return []measure.Row{
		timeRow("wifi: join to first tick, median", measure.Percentile(joins, 50), 1500*time.Millisecond, ""),
		timeRow("wifi: then to a direct path, 95th percentile", measure.Percentile(punches, 95), time.Second, ""),
		timeRow("wifi: gap between first ticks, median", measure.Percentile(gaps, 50), rollback.TickPeriod.Round(time.Millisecond), "up to 300ms"),
	}, nil
}

func repairRows(m method) ([]measure.Row, error) {
	var notices []rollback.Tick
	var repairs []time.Duration
	stalls := 0
	// A 95th percentile needs more samples than a mean.
	for seed := range 5 * uint64(m.seeds) {
		setup, wrongAt := m.online(seed, netsim.WiFi()), rollback.Tick(300+seed%60)
		setup.Players[seed%2].Tamper = func(tick rollback.Tick, s *classic.State) {
			if tick == wrongAt {
				classic.Corrupt(s)
			}
		}
		table, err := meet(setup)
		if err != nil {
			return nil, err
		}
		table.Net.RunUntil(steadyPlay, func() bool { return table.Players[seed%2].Tick() >= wrongAt })
		corrupted := table.Net.Now()
		table.Net.Run(warmUp)
		repaired, err := when[p2p.Resync](table, nil)
		if err = errors.Join(err, table.Audit()); err != nil {
			return nil, fmt.Errorf("repair, seed %d: %w", seed, err)
		}
		repairs = append(repairs, until(corrupted, repaired))
		for _, p := range table.Players {
			notices = append(notices, p2ptest.Events[p2p.Desync](p)[0].Noticed-wrongAt)
			stalls += p.Stats().StalledTicks
		}
	}
	notice := measure.Percentile(notices, 50)
	return []measure.Row{
		{Measure: "wifi: ticks to notice a desync, median", Ours: fmt.Sprint(notice), Target: "at most 10", Missed: notice > 10, Others: "never, 77, 14-15, 16-20"},
		timeRow("wifi: corruption to both repaired, 95th percentile", measure.Percentile(repairs, 95), 500*time.Millisecond, "none repairs"),
		{Measure: "wifi: ticks stalled in those matches", Ours: fmt.Sprint(stalls), Target: "0", Missed: stalls > 0},
	}, nil
}

func blackoutRows(m method) ([]measure.Row, error) {
	const blackout = 30 * time.Second
	survived := 0
	for seed := range uint64(m.seeds) {
		table, err := meet(m.online(seed, netsim.WiFi()))
		if err != nil {
			return nil, err
		}
		table.Net.Run(warmUp)
		table.Net.Filter = func(*netsim.Node, datagram.Datagram) bool { return false }
		table.Net.Run(blackout)
		table.Net.Filter = nil
		table.Net.Run(steadyPlay)
		_, err = when[p2p.Resumed](table, nil)
		if errors.Join(err, table.Players[0].Err(), table.Players[1].Err(), table.Audit()) == nil {
			survived++
		}
	}
	return []measure.Row{{
		Measure: "wifi: 30 s blackouts survived", Ours: fmt.Sprintf("%d of %d", survived, m.seeds),
		Target: "all", Missed: survived < m.seeds, Others: "all drop at 6 s",
	}}, nil
}
