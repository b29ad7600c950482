// Package rejoin is what a player saves of a match, so that after a crash they need
// take nobody's word for it. The survivor or the relay supplies a state and the inputs
// since; the saved digests decide. It must never accept a state that has no digest here.
package rejoin

import (
	"errors"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// saveEvery is how much play passes between two saves.
	saveEvery = time.Second
	// mostUnsaved is how far a player can have played past their last save, on a disk that is slow.
	mostUnsaved = 2 * saveEvery
	// mostUnreported is how much confirmed play a relay may lack, when both players have crashed.
	mostUnreported = time.Second
	// mostUnheard is how many ticks a survivor's inputs can have run past the last that it had of this player's.
	mostUnheard = rollback.MaxRollbackLimit + rollback.MaxDelay + 1
)

// Saved is one player's own knowledge of a match. It never changes, so another goroutine may write it.
type Saved struct {
	MatchID uint64
	// Marks are those of the last few good states, oldest first.
	Marks []trail.Mark
	// Inputs are both players', as confirmed, from Since on.
	Since  rollback.Tick
	Inputs [2][]input.Packed
	// Played is the first tick for which this player had given no input.
	Played rollback.Tick
	// Finished says that the player has been told the result.
	Finished bool
}

// Kind implements [wire.Message].
func (*Saved) Kind() wire.Kind { return 1 }

// Fields implements [wire.Message].
func (s *Saved) Fields(c *wire.Codec) {
	wire.Fixed(c, &s.MatchID, 8)
	trail.MarkFields(c, &s.Marks)
	wire.Uint(c, &s.Played)
	c.Bool(&s.Finished)
	wire.Uint(c, &s.Since)
	input.RunsOfBoth(c, &s.Inputs, rollback.MaxHandoverInputs)
}

// Why a handover is refused. Each finishes the sentence "the record of the match ...".
var (
	errOtherInputs = errors.New("has other inputs than were played")
	errCutShort    = errors.New("leaves out some of what was played")
	errInvented    = errors.New("has more of your inputs than this machine saved or can have given since")
	errOtherState  = errors.New("does not lead to a state that your game saved")
)

// Verify returns the newest state in a handover that this player had computed before the crash.
func Verify[S any, I rollback.Input](game rollback.Game[S, I], saved *Saved, me rollback.Player, handover rollback.Handover[I]) (rollback.Snapshot, error) {
	if err := checkInputs(saved, me, handover, traits.RateOf(game)); err != nil {
		return rollback.Snapshot{}, err
	}
	for _, mark := range slices.Backward(saved.Marks) {
		if state, ok := playhead.Simulate(game, handover.Base, mark.Tick, handover.InputsAt); ok && state.Digest() == mark.Digest() {
			return state, nil
		}
	}
	return rollback.Snapshot{}, errOtherState
}

// checkInputs holds a handover to the saved inputs, and to ending near where they do.
func checkInputs[I rollback.Input](saved *Saved, me rollback.Player, handover rollback.Handover[I], rate traits.Rate) error {
	for player, inputs := range handover.Inputs {
		for i, played := range saved.Inputs[player] {
			at := int(saved.Since-handover.Base.Tick) + i
			if 0 <= at && at < len(inputs) && input.Pack(inputs[at]) != played {
				return errOtherInputs
			}
		}
	}
	theirs, mine := handover.End(me.Other()), handover.End(me)
	confirmed := saved.Since + rollback.Tick(len(saved.Inputs[me]))
	unreported := rollback.Tick(rate.Ticks(mostUnreported))
	switch {
	case theirs < confirmed-unreported || mine < confirmed-max(unreported, mostUnheard):
		return errCutShort
	case saved.Finished && min(theirs, mine) < confirmed:
		return errCutShort
	case mine > saved.Played+rollback.Tick(rate.Ticks(mostUnsaved)):
		return errInvented
	}
	return nil
}

// FromRelay returns the relay's copy of a match that both players have lost.
func FromRelay[I rollback.Input](checkpoint *protocol.Checkpoint) rollback.Handover[I] {
	handover := rollback.Handover[I]{Base: checkpoint.Snapshot}
	for player, inputs := range checkpoint.Inputs {
		for _, packed := range inputs {
			played, ok := input.Unpack[I](packed)
			if !ok {
				break
			}
			handover.Inputs[player] = append(handover.Inputs[player], played)
		}
	}
	handover.Tick = min(handover.End(rollback.Host), handover.End(rollback.Guest))
	// The referee rules once in each epoch. No match has had as many epochs as ticks.
	handover.Epoch = rollback.Epoch(handover.Tick) + 1
	return handover
}
