package main

import (
	"errors"
	"fmt"
	"slices"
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

// joins is how long some guests took from their first datagram.
type joins struct{ firstTicks, punches, gaps []time.Duration }

// join has each seed's guest come to a host who is waiting.
func join(m method, profile netsim.Profile, separateRelay bool) (j joins, err error) {
	for seed := range uint64(m.seeds) {
		setup := m.online(seed, profile)
		if !separateRelay {
			setup.Relay, setup.NATs = nil, nil
		}
		table, err := p2ptest.New(setup)
		if err != nil {
			return j, err
		}
		hostErr := table.Start(rollback.Host)
		table.Net.Run(warmUp)
		joined, guestErr := table.Net.Now(), table.Start(rollback.Guest)
		table.Net.Run(warmUp)
		started, startErr := when[p2p.Started](table, nil)
		direct, directErr := when(table, func(e p2p.PathChanged) bool { return e.Path == p2p.Direct })
		if err := errors.Join(hostErr, guestErr, startErr, directErr); err != nil {
			return j, fmt.Errorf("joining on %s, seed %d: %w", profile.Name, seed, err)
		}
		j.firstTicks = append(j.firstTicks, until(joined, started))
		j.punches = append(j.punches, until(joined, direct)-until(joined, started))
		j.gaps = append(j.gaps, started[0].Sub(started[1]).Abs())
	}
	return j, nil
}

func gapsRow(name string, gaps []time.Duration, others string) measure.Row {
	row := timeRow(name+": gap between first ticks, median; 90th percentile", measure.Percentile(gaps, 50), rollback.TickPeriod.Round(time.Millisecond), others)
	row.Ours += "; " + measure.Percentile(gaps, 90).Round(time.Millisecond).String()
	return row
}

func joinRows(m method) ([]measure.Row, error) {
	// A guest stretches the code before it sends anything, and that takes real time.
	var stretches [5]time.Duration
	for i := range stretches {
		begun := time.Now()
		invite.Code{}.Watch()
		stretches[i] = time.Since(begun)
	}
	stretching := slices.Min(stretches[:]) // the rest had to share the machine

	const roundTrip = 200 * time.Millisecond
	lossless, errLossless := join(m, netsim.Profile{Name: "no loss", RTT: roundTrip}, false)
	wifi, errWiFi := join(m, netsim.WiFi(), false)
	relayed, errRelayed := join(m, netsim.WiFi(), true)
	awful, errAwful := join(m, netsim.Awful(), false)
	if err := errors.Join(errLossless, errWiFi, errRelayed, errAwful); err != nil {
		return nil, err
	}
	trips := func(percentile int) float64 {
		return float64(measure.Percentile(lossless.firstTicks, percentile)) / float64(roundTrip)
	}
	return []measure.Row{
		{Measure: "no loss: round trips of 200 ms to the first tick, median; worst", Ours: fmt.Sprintf("%.2f; %.2f", trips(50), trips(100)), Target: "at most 4", Missed: trips(50) > 4},
		timeRow("wifi: join to first tick, median", stretching+measure.Percentile(wifi.firstTicks, 50), 700*time.Millisecond, "-, 727ms, 755ms, -"),
		timeRow("wifi: the same through a relay", stretching+measure.Percentile(relayed.firstTicks, 50), 900*time.Millisecond, ""),
		timeRow("wifi: then to a direct path, 95th percentile", measure.Percentile(relayed.punches, 95), time.Second, ""),
		gapsRow("wifi", wifi.gaps, "up to 300ms"), gapsRow("wifi, through a relay", relayed.gaps, ""), gapsRow("awful", awful.gaps, ""),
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
