package match

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// A journal hands a seat's confirmed history to its follower's recorder.
type journal struct{ *follower }

var _ p2p.Journal[sim.State, sim.Input] = journal{}

func (j journal) Begin(match p2p.Started, state *sim.State) {
	j.summarise(reasonLeft)
	j.seat = int(match.Player)
	var names [2]string
	names[j.seat], names[1-j.seat] = j.config.Player.Name, match.PeerName
	j.begin(names)
	j.status.advance(state, time.Time{}, 0)
	j.status.Local[j.seat] = true
	header := replay.Header{MatchID: match.ID, Seat: j.seat, Names: j.status.Names}
	j.recorder = j.config.Recording.begin(header, state, j.warn)
	if match.Unvouched {
		j.recorder.record((*replay.Writer).Unvouched)
	}
}

func (j journal) Confirm(_ rollback.Tick, inputs [2]sim.Input, state *sim.State, _ uint64) {
	j.recorder.tick(inputs, state)
}

func (j journal) Desync(desync p2p.Desync, states []sim.State) {
	j.recorder.record(func(w *replay.Writer) error {
		return w.Desync(replay.Desync{Tick: int32(desync.Tick), States: states})
	})
}

func (j journal) Resync(resync p2p.Resync, state *sim.State) {
	repair := replay.Resync{State: *state, SnapshotTick: int32(resync.Tick), Source: replay.FromRelay}
	if resync.Source == p2p.FromHost {
		repair.Source = replay.FromHost
	}
	for _, party := range resync.Wrong {
		repair.Wrong |= 1 << party
	}
	j.recorder.record(func(w *replay.Writer) error { return w.Resync(repair) })
	if resync.Unvouched {
		j.recorder.record((*replay.Writer).Unvouched)
	}
}
