package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// webPlay is how long each seed plays by WebSocket. Stalls there are rare, and come in runs.
const webPlay = time.Minute

// webSocketRows are for two players whose networks pass no UDP. Each has a round trip of 60 ms to the relay, and 2% loss.
func webSocketRows(m method) ([]measure.Row, error) {
	var joins []time.Duration
	var stalled [2]float64
	for seed := range uint64(m.seeds) {
		setup := m.online(seed, netsim.Profile{RTT: 60 * time.Millisecond, Jitter: 2 * time.Millisecond, Loss: 0.02})
		setup.WebSockets = true
		table, err := p2ptest.New(setup)
		if err != nil {
			return nil, err
		}
		host, guest := table.Players[0], table.Players[1]
		host.Node.BlockUDP(true)
		guest.Node.BlockUDP(true)
		if err := table.Meet(); err != nil {
			return nil, err
		}
		joins = append(joins, table.Net.Now().Sub(hostedAt(host.Log)))
		table.Net.Run(webPlay)
		for i, p := range table.Players {
			stalled[i] += 100 * float64(p.Stats().StalledTicks) / (webPlay.Seconds() * rollback.TickRate * float64(m.seeds))
		}
		if err := errors.Join(host.Err(), guest.Err(), table.Audit()); err != nil {
			return nil, fmt.Errorf("by WebSocket, seed %d: %w", seed, err)
		}
	}
	return []measure.Row{
		timeRow("no UDP: join to first tick, p95", measure.Percentile(joins, 95), 3*time.Second, ""),
		pairRow("no UDP: ticks stalled at 2% loss", "%.3f%%", stalled[0], stalled[1], "under 0.5%", under(0.5), ""),
	}, nil
}

// hostedAt is when a table starts its guest.
func hostedAt(log []p2ptest.Logged) time.Time {
	for _, logged := range log {
		if _, hosting := logged.Event.(p2p.Hosting); hosting {
			return logged.At
		}
	}
	return time.Time{}
}
