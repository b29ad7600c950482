package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/biggame"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	mebibyte = 1 << 20
	// maxLargeSeeds keeps these rows to a minute, since a tick copies megabytes.
	maxLargeSeeds = 20
	// costRounds is how many times a second of play and the same calls made directly take turns.
	costRounds = 41
)

var largeGame = biggame.Game{Size: mebibyte, Rate: rollback.TickRate}

type largeTable = p2ptest.Table[biggame.State, biggame.Input]

// largeTrial is a match of the large game, and the most that either seat has held.
type largeTrial struct {
	*largeTable
	frameRate int
	seatBytes int
}

func (t *largeTrial) online(seed uint64, profile netsim.Profile) p2ptest.Setup[biggame.State, biggame.Input] {
	setup := largeGame.Online(seed, profile)
	setup.FrameRate = t.frameRate
	return setup
}

// until plays until done, and returns how long that took. It weighs the seats as it goes.
func (t *largeTrial) until(done func() bool) (time.Duration, error) {
	began := t.Net.Now()
	for !t.Net.RunUntil(rollback.TickPeriod, done) {
		if t.Net.Now().Sub(began) > time.Minute {
			return 0, errors.New("a minute passed in vain")
		}
		t.weigh()
	}
	t.weigh()
	return t.Net.Now().Sub(began), nil
}

func (t *largeTrial) weigh() {
	t.seatBytes = max(t.seatBytes, measure.Footprint(t.Players[0].Seat.Seat), measure.Footprint(t.Players[1].Seat.Seat))
}

// repair returns the time from a wrong byte in the guest's state to both being
// repaired.
func (t *largeTrial) repair(seed uint64) (took time.Duration, err error) {
	setup, wrongAt := t.online(seed, netsim.WiFi()), rollback.Tick(60+seed%60)
	setup.Players[1].Tamper = func(tick rollback.Tick, s *biggame.State) {
		if tick == wrongAt {
			s.Land[mebibyte/2]++
		}
	}
	if t.largeTable, err = meet(setup); err != nil {
		return 0, err
	}
	if _, err := t.until(func() bool { return t.Players[1].Tick() >= wrongAt }); err != nil {
		return 0, err
	}
	return t.until(func() bool { return t.Players[0].Stats().Resyncs > 0 && t.Players[1].Stats().Resyncs > 0 })
}

// rejoin restarts the guest at once. It returns the time to its first tick, and
// the longest that an input would meanwhile have queued. That is the first thing sent in a turn.
func (t *largeTrial) rejoin(seed uint64, profile netsim.Profile) (took, queued time.Duration, err error) {
	if t.largeTable, err = meet(t.online(seed, profile)); err != nil {
		return 0, 0, err
	}
	t.Net.Run(time.Second)
	if err := t.Start(rollback.Guest); err != nil {
		return 0, 0, err
	}
	var turn time.Time
	t.Net.Filter = func(from *netsim.Node, _ datagram.Datagram) bool {
		if from == t.Players[0].Node && t.Net.Now().After(turn) {
			turn, queued = t.Net.Now(), max(queued, from.Queued()+t.Players[1].Node.Queued())
		}
		return true
	}
	took, err = t.until(func() bool { return len(p2ptest.Events[p2p.Started](t.Players[1])) == 2 })
	t.Net.Filter = nil
	t.Net.Run(time.Second)
	return took, queued, errors.Join(err, t.Audit())
}

func largeRows(m method) ([]measure.Row, error) {
	narrow := netsim.WiFi()
	narrow.Bandwidth = 5_000_000
	trial := largeTrial{frameRate: m.frameRate}
	var repair, rejoin, narrowRejoin, queue time.Duration
	for seed := range uint64(min(m.seeds, maxLargeSeeds)) {
		repaired, errRepair := trial.repair(seed)
		rejoined, _, errRejoin := trial.rejoin(seed, netsim.WiFi())
		narrowed, queued, errNarrow := trial.rejoin(seed, narrow)
		if err := errors.Join(errRepair, errRejoin, errNarrow); err != nil {
			return nil, fmt.Errorf("a large state, seed %d: %w", seed, err)
		}
		repair, rejoin = max(repair, repaired), max(rejoin, rejoined)
		narrowRejoin, queue = max(narrowRejoin, narrowed), max(queue, queued)
	}
	states := float64(trial.seatBytes) / mebibyte
	return []measure.Row{
		{Measure: "1 MiB: states' worth of memory in a seat, at most", Ours: fmt.Sprintf("%.1f", states), Target: "at most 40", Missed: states > 40},
		timeRow("1 MiB: one wrong byte to both repaired, worst", repair, time.Second, ""),
		timeRow("1 MiB: restart to first tick, worst", rejoin, 6*time.Second, ""),
		timeRow("1 MiB: the same through 5 Mbit/s", narrowRejoin, 6*time.Second, ""),
		timeRow("1 MiB: what that adds to a round trip, worst", queue, 50*time.Millisecond, ""),
	}, nil
}

// largeCostRows times both seats, their relay and the simulated network, against
// the least that the game alone needs for the same ticks: a copy and a step for
// each that was simulated, and a hash for each that was confirmed.
func largeCostRows(method) ([]measure.Row, error) {
	table, err := meet(largeGame.Online(0, netsim.WiFi()))
	if err != nil {
		return nil, err
	}
	table.Net.Run(warmUp)
	count := func() (steps, hashes int) {
		for _, p := range table.Players {
			steps, hashes = steps+int(p.Tick())+p.Stats().Resimulated, hashes+int(p.Confirmed())
		}
		return steps, hashes
	}
	var ratios []float64
	direct := newDirectCalls(table.Players[0].State())
	for range costRounds {
		stepsBefore, hashesBefore := count()
		began := time.Now()
		table.Net.Run(time.Second)
		played := time.Since(began)
		steps, hashes := count()
		ratios = append(ratios, float64(played)/float64(direct.time(steps-stepsBefore, hashes-hashesBefore)))
	}
	ratio := measure.Percentile(ratios, 50)
	return []measure.Row{{Measure: "1 MiB: time a tick, over the game's own calls", Ours: fmt.Sprintf("%.2f", ratio), Target: "at most 1.2", Missed: ratio > 1.2}}, nil
}

// directCalls is both players' games with no library. They take turns on one core, as the seats do.
// Each has only two states: too few to roll back, and kindest to the CPU's cache.
type directCalls struct {
	games [2][2]biggame.State
	turn  int
	hash  uint64
}

func newDirectCalls(from *biggame.State) *directCalls {
	d := &directCalls{}
	for player := range d.games {
		for i := range d.games[player] {
			largeGame.CopyState(&d.games[player][i], from)
		}
	}
	return d
}

func (d *directCalls) time(steps, hashes int) time.Duration {
	began := time.Now()
	for i := range steps {
		player, tick := d.turn%2, d.turn/2
		from, to := &d.games[player][tick%2], &d.games[player][(tick+1)%2]
		d.turn++
		largeGame.CopyState(to, from)
		largeGame.Step(to, [2]biggame.Input{})
		if i < hashes {
			d.hash ^= largeGame.Hash(to)
		}
	}
	return time.Since(began)
}
