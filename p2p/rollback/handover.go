package rollback

import (
	"errors"
	"fmt"
	"time"
)

const (
	// MaxHandoverInputs is the most inputs of one player in a Handover.
	MaxHandoverInputs = inputHistory - maxUnacked
	// handoverLead is how far before the base a Handover's inputs start, so
	// that they also cover a referee that is behind.
	handoverLead = 2 * time.Second
)

// Handover is what the surviving player tells a peer who lost everything.
type Handover[I Input] struct {
	Epoch Epoch
	Base  Snapshot
	// Inputs is the survivor's record of each player's inputs from Since on.
	Since  Tick
	Inputs [2][]I
	// Tick is where the survivor waits.
	Tick Tick
}

// Handover prepares for a peer who starts again with [Resume]. From now on the
// session must be given no payload of the peer's earlier self, whose last
// inputs it may never have heard. Repair any mismatch first.
func (s *Session[S, I]) Handover() Handover[I] {
	base := s.hashes.base.tick()
	h := Handover[I]{Epoch: s.hashes.epoch, Base: s.Simulate(base), Since: base, Tick: s.tick}
	earliest := max(base-Tick(s.rate.Ticks(handoverLead)), max(s.local.next, s.remote.next)-MaxHandoverInputs)
	for h.Since > earliest && s.local.has(h.Since-1) && s.remote.has(h.Since-1) {
		h.Since--
	}
	h.Inputs[s.cfg.Player] = s.local.since(nil, h.Since)
	h.Inputs[s.cfg.Player.Other()] = s.remote.since(nil, h.Since)
	s.acked, s.hashes.theirTick = s.local.next, noTick
	s.meter.latestAt, s.sync = time.Time{}, newTimeSync(s.rate)
	return h
}

// Corroborates reports whether snapshot is of the same history as h, so that
// it may take the place of h.Base: the recorded inputs must lead from the
// earlier of the two to the later.
func Corroborates[S any, I Input](game Game[S, I], h Handover[I], snapshot Snapshot) bool {
	from, to := h.Base, snapshot
	if to.Tick < from.Tick {
		from, to = to, from
	}
	recorded := min(len(h.Inputs[0]), len(h.Inputs[1]))
	if h.Since < 0 || from.Tick < h.Since || int(to.Tick-h.Since) > recorded {
		return false
	}
	head, err := NewPlayhead(game, from)
	if err != nil {
		return false
	}
	head.playTo(to.Tick, func(tick Tick) [2]I {
		return [2]I{h.Inputs[0][tick-h.Since], h.Inputs[1][tick-h.Since]}
	})
	return to.Equal(head.Snapshot())
}

// Resume takes a seat again in a running match. The session stands at h.Base until
// it first runs. It then plays the survivor's record, asks the player for the
// inputs that are missing from it, and goes on at once.
func Resume[S any, I Input](cfg Config[S, I], h Handover[I], now time.Time) (*Session[S, I], error) {
	s, err := newSession(cfg)
	if err != nil {
		return nil, err
	}
	mine, theirs := h.Inputs[cfg.Player], h.Inputs[cfg.Player.Other()]
	span, longest := int(h.Tick-h.Since), max(len(mine), len(theirs))
	ticksInOrder := 0 <= h.Since && h.Since <= h.Base.Tick && h.Base.Tick <= h.Tick
	// The survivor may have been predicting the last of this player's.
	inputsCover := len(theirs) >= span && len(mine) >= span-MaxRollbackLimit
	inBounds := h.Tick <= maxTick && longest <= MaxHandoverInputs
	if !ticksInOrder || !inputsCover || !inBounds {
		return nil, errors.New("the record of the match does not add up")
	}
	var state S
	if err := cfg.Game.Decode(&state, h.Base.State); err != nil {
		return nil, fmt.Errorf("reading the snapshot: %w", err)
	}
	s.rebase(h.Base.Tick, &state, h.Base.Running)
	s.hashes.epoch = h.Epoch
	s.local.next, s.remote.next = h.Since, h.Since
	for _, input := range theirs {
		s.remote.push(input)
	}
	for _, input := range mine {
		s.local.push(input)
	}
	s.acked = s.local.next
	s.start.from = h.Tick
	s.start.hurry(now)
	return s, nil
}

// catchUp plays from a handover's base to where the survivor waits.
func (s *Session[S, I]) catchUp() {
	for s.tick < s.start.from && !s.atEnd() {
		if missed := s.local.next == s.tick; missed {
			s.local.push(s.cfg.Input(s.State()))
		}
		s.step()
		s.settle()
	}
}
