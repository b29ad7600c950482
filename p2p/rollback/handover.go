package rollback

import (
	"errors"
	"fmt"
	"time"
)

// MaxHandoverInputs is the most inputs of one player in a Handover.
const MaxHandoverInputs = inputHistory - maxUnacked

// Handover is what a survivor gives a player who rejoins with nothing: a state, and the inputs since.
type Handover[I Input] struct {
	Epoch Epoch
	Base  Snapshot
	// Inputs are each player's from Base on, as far as the survivor has them.
	Inputs [2][]I
	// Tick is where the survivor waits.
	Tick Tick
}

// End returns the first tick for which h lacks player's input.
func (h Handover[I]) End(player Player) Tick { return h.Base.Tick + Tick(len(h.Inputs[player])) }

// InputsAt returns both inputs of tick, if h has them.
func (h Handover[I]) InputsAt(tick Tick) (inputs [2]I, ok bool) {
	if tick < h.Base.Tick || tick >= min(h.End(Host), h.End(Guest)) {
		return inputs, false
	}
	return [2]I{h.Inputs[Host][tick-h.Base.Tick], h.Inputs[Guest][tick-h.Base.Tick]}, true
}

// Handover prepares for a peer who starts again with [Resume]. The handover begins at
// from, an earlier snapshot of this match, or at the base if that is too long ago.
// From now on the session must be given no payload of the peer's earlier self,
// whose last inputs it may never have heard. Repair any mismatch first.
func (r Recovery[S, I]) Handover(from Snapshot) Handover[I] {
	s := r.session
	if from.Tick < max(s.local.next, s.remote.next)-MaxHandoverInputs {
		from = r.BaseSnapshot(nil)
	}
	h := Handover[I]{Epoch: s.hashes.epoch, Base: from, Tick: max(s.tick, s.rejoinAt)}
	h.Inputs[s.cfg.Player] = s.local.since(nil, from.Tick)
	h.Inputs[s.cfg.Player.Other()] = s.remote.since(nil, from.Tick)
	s.acked, s.hashes.theirTick = s.local.next, noTick
	s.tuner.PeerRestarts()
	return h
}

// NextInput returns the tick that the local player's next input is for. A
// handover that holds many more of their inputs than that is false.
func (r Recovery[S, I]) NextInput() Tick { return r.session.local.next }

// Resume takes a seat again in a running match, from start: h.Base, or a state that h
// leads to. The session stands there until it first runs. It then plays the rest of the
// handover, asks the player for the inputs that are missing from it, and goes on at once.
func Resume[S any, I Input](cfg Config[S, I], h Handover[I], start Snapshot, now time.Time) (*Session[S, I], error) {
	s, err := newSession(cfg)
	if err != nil {
		return nil, err
	}
	mine, theirs := h.End(cfg.Player), h.End(cfg.Player.Other())
	inBounds := 0 <= h.Base.Tick && h.Tick <= maxTick && max(mine, theirs)-h.Base.Tick <= MaxHandoverInputs
	ticksInOrder := h.Base.Tick <= start.Tick && start.Tick <= min(h.Tick, mine)
	// The survivor may have been predicting the last of this player's.
	inputsCover := theirs >= h.Tick && mine >= h.Tick-MaxRollbackLimit
	if !inBounds || !ticksInOrder || !inputsCover {
		return nil, errors.New("the handover does not add up")
	}
	var state S
	if err := cfg.Game.Decode(&state, start.State); err != nil {
		return nil, fmt.Errorf("reading the snapshot: %w", err)
	}
	s.rebase(start.Tick, &state, start.Running)
	s.hashes.epoch = h.Epoch
	s.local.next, s.remote.next = h.Base.Tick, h.Base.Tick
	for _, input := range h.Inputs[cfg.Player.Other()] {
		s.remote.push(input)
	}
	for _, input := range h.Inputs[cfg.Player] {
		s.local.push(input)
	}
	s.acked, s.rejoinAt, s.effects.settled = s.local.next, h.Tick, h.Tick
	s.tuner.StartNow(now)
	return s, nil
}

// playMissedTicks plays from where a rejoin starts to where the survivor waits.
func (s *Session[S, I]) playMissedTicks() {
	for s.tick < s.rejoinAt && !s.atEnd() {
		if missed := s.local.next == s.tick; missed {
			s.local.push(s.cfg.Input(s.State()))
		}
		s.step()
		s.settle()
	}
}
