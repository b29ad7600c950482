package rejoin

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// sizeEvery is how often the state is encoded to see that it still fits its
// limit. That then costs under a hundredth of what copying it each tick does.
const sizeEvery = 5 * time.Second

// Keeper follows a match, so that either player could rejoin it. It keeps the states
// that the other would be handed, and what this one would check a handover against.
type Keeper[S any, I rollback.Input] struct {
	cfg     rollback.Config[S, I]
	session *rollback.Session[S, I]
	matchID uint64

	trail    trail.Trail
	marks    []trail.Mark // of those states that this player computed
	saved    *Saved
	finished bool

	sized    pace.Every
	encoded  []byte
	outgrown bool
}

// NewKeeper starts on a session that has yet to run. After a rejoin, earlier is the state that
// was handed over: the other player's digests may be older than the session's start.
func NewKeeper[S any, I rollback.Input](cfg rollback.Config[S, I], session *rollback.Session[S, I], matchID uint64, earlier ...rollback.Snapshot) *Keeper[S, I] {
	k := &Keeper[S, I]{cfg: cfg, session: session, matchID: matchID, trail: earlier}
	k.Add(session.Recovery().BaseSnapshot(nil))
	return k
}

// Advance adds the last agreed state, about once a second.
func (k *Keeper[S, I]) Advance() {
	rate := traits.RateOf(k.cfg.Game)
	base, _, agreed := k.session.Base()
	playedEnough := int(k.session.Recovery().NextInput()-k.saved.Played) >= rate.Ticks(saveEvery)
	// After a freeze the base catches up in a rush, and the peer's trail moves on with it.
	baseLeapt := agreed && int(base-k.trail.Newest().Tick) >= rate.Ticks(saveEvery*5/4)
	if !playedEnough && !baseLeapt {
		return
	}
	if !agreed || base <= k.trail.Newest().Tick {
		k.save()
		return
	}
	k.Add(k.session.Recovery().BaseSnapshot(make([]byte, 0, cap(k.trail.Newest().State))))
	// Only an agreement shows that the peer's digests have moved on. They lag further if it
	// gets hashes rarely, or gets inputs long before their hashes.
	lag := k.cfg.HashEvery + max(k.cfg.MaxRollback, 0) + k.session.Stats().InputDelay
	k.trail = k.trail.Reaching(base - rollback.Tick(rate.Ticks(trail.Span)+lag))
}

// Add takes a state that this player computed, or that the rule of trust let it take.
func (k *Keeper[S, I]) Add(good rollback.Snapshot) {
	k.trail, k.marks = k.trail.Add(good), trail.AddMark(k.marks, good)
	k.save()
}

// Finish notes that the player has been told the result, which no handover may then take back.
func (k *Keeper[S, I]) Finish() {
	k.finished = true
	k.save()
}

func (k *Keeper[S, I]) save() {
	confirmed := k.session.Confirmed()
	saved := &Saved{MatchID: k.matchID, Marks: k.marks, Played: k.session.Recovery().NextInput(), Finished: k.finished}
	saved.Since = min(max(k.marks[0].Tick, saved.Played-rollback.MaxHandoverInputs), confirmed)
	for player := range saved.Inputs {
		saved.Inputs[player] = make([]input.Packed, confirmed-saved.Since)
		for i := range saved.Inputs[player] {
			inputs, _ := k.session.InputsAt(saved.Since + rollback.Tick(i)) // a session keeps more than a handover holds
			saved.Inputs[player][i] = input.Pack(inputs[player])
		}
	}
	k.saved = saved
}

// Saved returns what should now be on disk. It is another value after each change.
func (k *Keeper[S, I]) Saved() *Saved { return k.saved }

// Trail returns the last few good states.
func (k *Keeper[S, I]) Trail() trail.Trail { return k.trail }

// Handover returns the match for a peer who has lost it, or an error if the state is too large to send.
func (k *Keeper[S, I]) Handover() (rollback.Handover[I], error) {
	handover := k.session.Recovery().Handover(k.trail[0])
	return handover, traits.CheckSize(k.cfg.Game, len(handover.Base.State))
}

// CheckSize returns an error, once, when the state has outgrown its limit.
func (k *Keeper[S, I]) CheckSize(now time.Time) error {
	if k.outgrown || !k.sized.Due(now, sizeEvery) {
		return nil
	}
	k.encoded = k.cfg.Game.Encode(k.encoded[:0], k.session.StateAt(k.session.Confirmed()))
	err := traits.CheckSize(k.cfg.Game, len(k.encoded))
	if err != nil {
		k.outgrown, k.encoded = true, nil
	}
	return err
}
