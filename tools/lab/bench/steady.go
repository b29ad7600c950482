package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	// warmUp is played before steady play is measured, for steadyPlay.
	warmUp     = 5 * time.Second
	steadyPlay = 20 * time.Second
)

// meet returns a table whose match has started.
func meet[S any, I rollback.Input](setup p2ptest.Setup[S, I]) (*p2ptest.Table[S, I], error) {
	table, err := p2ptest.New(setup)
	if err != nil {
		return nil, err
	}
	return table, table.Meet()
}

// usage is what one peer did in steady play, as a mean over the runs.
type usage struct{ direct, relay, rollbacks, resimulated, stalls float64 }

func (u *usage) add(before, after p2p.Stats, runs int) {
	perRun, perSecond := 1/float64(runs), 1/float64(runs)/steadyPlay.Seconds()
	u.direct += float64(after.SentDirect-before.SentDirect) * perSecond
	u.relay += float64(after.SentRelay-before.SentRelay) * perSecond
	u.rollbacks += float64(after.Rollbacks - before.Rollbacks)
	u.resimulated += float64(after.Resimulated - before.Resimulated)
	u.stalls += float64(after.StalledTicks-before.StalledTicks) * perRun
}

func (u *usage) total() float64 { return u.direct + u.relay }

func (u *usage) meanRollback() float64 { return u.resimulated / max(u.rollbacks, 1) }

func steady(m method, profile netsim.Profile, limit int) (peers [2]usage, err error) {
	for seed := range uint64(m.seeds) {
		setup := m.online(seed, profile)
		setup.Players[0].MaxRollback, setup.Players[1].MaxRollback = limit, limit
		if err := addSteadyPlay(&peers, setup, m.seeds); err != nil {
			return peers, err
		}
	}
	return peers, nil
}

// addSteadyPlay plays one of so many runs, and adds what each peer did once it had warmed up.
func addSteadyPlay[S any, I rollback.Input](peers *[2]usage, setup p2ptest.Setup[S, I], runs int) error {
	table, err := meet(setup)
	if err != nil {
		return err
	}
	table.Net.Run(warmUp)
	before := [2]p2p.Stats{table.Players[0].Stats(), table.Players[1].Stats()}
	table.Net.Run(steadyPlay)
	for i, p := range table.Players {
		peers[i].add(before[i], p.Stats(), runs)
	}
	if err := errors.Join(table.Players[0].Err(), table.Players[1].Err(), table.Audit()); err != nil {
		return fmt.Errorf("%s, seed %d: %w", setup.Profile.Name, setup.Seed, err)
	}
	return nil
}

// pairRow is a figure for each peer, both of which must meet the target.
func pairRow(name, format string, host, guest float64, target string, meets func(float64) bool, others string) measure.Row {
	return measure.Row{
		Measure: name, Ours: fmt.Sprintf(format+" / "+format, host, guest),
		Target: target, Missed: !meets(host) || !meets(guest), Others: others,
	}
}

func atMost(limit float64) func(float64) bool { return func(v float64) bool { return v <= limit } }
func under(limit float64) func(float64) bool  { return func(v float64) bool { return v < limit } }

func bytesRow(prefix string, peers [2]usage, others string) measure.Row {
	return pairRow(prefix+": wire bytes/s to the other player", "%.0f", peers[0].direct, peers[1].direct, "at most 3700", atMost(3700), others)
}

func rollbackRow(prefix string, peers [2]usage, others string) measure.Row {
	return pairRow(prefix+": mean rollback", "%.2f", peers[0].meanRollback(), peers[1].meanRollback(), "at most 1.7", atMost(1.7), others)
}

func gapRow(prefix string, peers [2]usage, others string) measure.Row {
	gap := math.Abs(peers[0].meanRollback() - peers[1].meanRollback())
	return measure.Row{Measure: prefix + ": gap in mean rollback", Ours: fmt.Sprintf("%.2f", gap), Target: "at most 0.2", Missed: gap > 0.2, Others: others}
}

func steadyRows(m method) ([]measure.Row, error) {
	var failed error
	run := func(profile netsim.Profile, limit int) [2]usage {
		peers, err := steady(m, profile, limit)
		failed = errors.Join(failed, err)
		return peers
	}
	const standard = rollback.DefaultMaxRollback
	wifi, drift := run(netsim.WiFi(), 8), run(netsim.Drift(), 8)
	wifiDefault, driftDefault := run(netsim.WiFi(), standard), run(netsim.Drift(), standard)
	far, farDefault := run(netsim.Far(), 8), run(netsim.Far(), standard)
	awful, awfulDefault := run(netsim.Awful(), 12), run(netsim.Awful(), standard)
	percent := 100 / (steadyPlay.Seconds() * rollback.TickRate)
	return []measure.Row{
		bytesRow("wifi", wifi, "3973, -, -, 16529"),
		pairRow("wifi: wire bytes/s to the relay", "%.0f", wifi[0].relay, wifi[1].relay, "at most 600", atMost(600), ""),
		pairRow("wifi: both together, default limit", "%.0f", wifiDefault[0].total(), wifiDefault[1].total(), "at most 2400", atMost(2400), ""),
		pairRow("wifi: stalled ticks in 20 s, default limit", "%.2f", wifiDefault[0].stalls, wifiDefault[1].stalls, "0", atMost(0), ""),
		rollbackRow("wifi, default limit", wifiDefault, ""),
		rollbackRow("wifi", wifi, "2.0 / 1.7, 1.6 / 1.7, 1.5 / 1.6, 2.1 / 1.3"),
		gapRow("drift", drift, "2.4, 0.4, 0.9, 2.7"),
		gapRow("drift, default limit", driftDefault, ""),
		pairRow("far: stalled ticks in 20 s, limit 8", "%.2f", far[0].stalls, far[1].stalls, "under 0.5", under(0.5), "3.7 / 10.3, 6.3 / 5.7, 0 / 0, 3.7 / 2.7"),
		pairRow("far: the same, default limit", "%.2f", farDefault[0].stalls, farDefault[1].stalls, "0", atMost(0), ""),
		pairRow("awful: ticks stalled, limit 12", "%.3f%%", awful[0].stalls*percent, awful[1].stalls*percent, "under 0.2%", under(0.2), ""),
		pairRow("awful: the same, default limit", "%.3f%%", awfulDefault[0].stalls*percent, awfulDefault[1].stalls*percent, "0", atMost(0), ""),
	}, failed
}
