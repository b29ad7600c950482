package match

import (
	"cmp"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A journal hands a seat's confirmed history to its publisher's highlights and recorder.
type journal struct{ *publisher }

var _ p2p.Journal[modes.State, modes.Input] = journal{}

func (j journal) Begin(match p2p.Started, state *modes.State) {
	j.summarise(archive.Left)
	j.seat, j.matchID, j.decided = int(match.Player), match.ID, false
	names := j.lobby.Names
	names[1-j.seat] = cmp.Or(names[1-j.seat], match.PeerName) // the lobby may have yet to hear that they met
	j.begin(names)
	j.status.advance(model.Of(state), time.Time{}, 0)
	j.status.Local[j.seat], j.status.Steered[j.seat] = true, j.config.Player.Person
	if j.status.ResultKnown = match.ResultKnown; !match.ResultKnown {
		j.recorder = j.config.Replays.Begin(match, j.status.Names, state, j.notice)
	}
}

func (j journal) Confirm(tick rollback.Tick, inputs [2]modes.Input, state *modes.State, hash uint64) {
	j.status.Highlights = j.status.Highlights.Then(j.status.Worlds.WorldOf(int32(tick), state))
	j.recorder.Tick(tick, inputs, state, hash)
}

func (j journal) Desync(desync p2p.Desync, states []modes.State) {
	j.recorder.Desync(desync, states)
}

func (j journal) Resync(resync p2p.Resync, state *modes.State) {
	j.status.Highlights = j.status.Highlights.Then(model.Of(state))
	j.recorder.Resync(resync, state)
}
