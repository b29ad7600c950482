package main

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// poorDHT is the only service in these rows. With a mailbox server every step is quicker.
var poorDHT = p2ptest.Internet{DHTNodes: 160, Silent: 0.4}

// homeLinks carries everything. The DHT's nodes each add 30 to 300 ms to its round trip.
var homeLinks = netsim.Profile{RTT: 40 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.05}

// hostByCode returns a table whose host has its internet code, and how long that took.
func hostByCode(m method, seed uint64, host, guest netsim.NAT) (*bots.Table, time.Duration, error) {
	setup := m.online(seed, homeLinks)
	setup.Relay, setup.Internet, setup.ProbePorts, setup.NATs = nil, &poorDHT, true, []netsim.NAT{host, guest}
	table, err := p2ptest.New(setup)
	if err != nil {
		return nil, 0, err
	}
	for _, p := range table.Players {
		p.Router.Scatters = true
	}
	began := table.Net.Now()
	if err := table.Start(rollback.Host); err != nil {
		return nil, 0, err
	}
	ready := table.Net.RunUntil(time.Minute, func() bool {
		hostings := p2ptest.Events[p2p.Hosting](table.Players[rollback.Host])
		return len(hostings) > 0 && hostings[len(hostings)-1].InternetCode != ""
	})
	if !ready {
		return nil, 0, fmt.Errorf("seed %d: the host got no internet code", seed)
	}
	return table, table.Net.Now().Sub(began), nil
}

// meetings is how one pair of NATs fared. A join that fails counts as a minute.
type meetings struct {
	readies, joins []time.Duration
	met            int
}

func meetByCode(m method, host, guest netsim.NAT) (all meetings, err error) {
	for seed := range uint64(m.seeds) {
		table, ready, err := hostByCode(m, seed, host, guest)
		if err == nil {
			err = table.Start(rollback.Guest)
		}
		if err != nil {
			return all, err
		}
		joined, took := table.Net.Now(), time.Minute
		if table.Net.RunUntil(took, func() bool { return table.Players[rollback.Guest].Tick() > 0 }) {
			took = table.Net.Now().Sub(joined)
			all.met++
		}
		all.readies, all.joins = append(all.readies, ready), append(all.joins, took)
	}
	return all, nil
}

func internetRows(m method) (rows []measure.Row, err error) {
	for _, pair := range []struct {
		name        string
		host, guest netsim.NAT
		limit       time.Duration
	}{
		{"two homes", netsim.PortRestricted, netsim.PortRestricted, 5 * time.Second},
		{"no firewalls", netsim.Unfirewalled, netsim.Unfirewalled, 5 * time.Second},
		{"symmetric host", netsim.Symmetric, netsim.PortRestricted, 10 * time.Second},
		{"symmetric guest", netsim.PortRestricted, netsim.Symmetric, 10 * time.Second},
	} {
		all, err := meetByCode(m, pair.host, pair.guest)
		if err != nil {
			return nil, err
		}
		if rows == nil {
			rows = append(rows, timeRow("poor DHT: the code is ready, median", measure.Percentile(all.readies, 50), 5*time.Second, ""))
		}
		rows = append(rows,
			timeRow("poor DHT, "+pair.name+": join to play, median", measure.Percentile(all.joins, 50), pair.limit, ""),
			measure.Row{Measure: "poor DHT, " + pair.name + ": met", Ours: fmt.Sprintf("%d of %d", all.met, m.seeds), Target: "19 in 20", Missed: 20*all.met < 19*m.seeds},
		)
	}
	waiting, err := waitingRow(m)
	return append(rows, waiting), err
}

// waitingRow counts all that a host sends in its first five minutes once the code is ready, headers included.
func waitingRow(m method) (measure.Row, error) {
	const wait, headers, limit = 5 * time.Minute, 28, 500
	table, _, err := hostByCode(m, 1, netsim.PortRestricted, netsim.PortRestricted)
	if err != nil {
		return measure.Row{}, err
	}
	sent, home := 0, table.Players[rollback.Host].Node.Addr().Addr()
	table.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if from.Addr().Addr() == home {
			sent += len(d.Data) + headers
		}
		return true
	}
	table.Net.Run(wait)
	rate := sent / int(wait.Seconds())
	return measure.Row{Measure: "poor DHT: bytes/s from a waiting host", Ours: fmt.Sprint(rate), Target: fmt.Sprint("under ", limit), Missed: rate >= limit}, nil
}
