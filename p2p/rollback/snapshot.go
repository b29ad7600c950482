package rollback

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

const (
	// RepairTime is how much play may be confirmed after a mismatch. The
	// session then stalls until it is repaired.
	RepairTime = 10 * time.Second
	// RepairWindow is RepairTime in ticks, at TickRate.
	RepairWindow = 10 * TickRate
)

// Snapshot is a confirmed state in a form that can travel.
type Snapshot struct {
	Tick    Tick
	Running Running
	// State is what Game.Encode wrote.
	State []byte
}

// Digest is the SHA-256 of a snapshot. Unlike a running hash, nobody can make a false state that has it.
type Digest [sha256.Size]byte

// Digest returns that of the whole snapshot.
func (s Snapshot) Digest() Digest {
	hash := sha256.New()
	hash.Write(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, uint32(s.Tick)), uint64(s.Running)))
	hash.Write(s.State)
	return Digest(hash.Sum(nil))
}

// Simulate plays from a snapshot to tick, or to the end of the match if that comes first. It
// reports false if the snapshot cannot be read or is later than tick, or if an input is missing.
func Simulate[S any, I Input](game Game[S, I], from Snapshot, tick Tick, inputsAt func(Tick) ([2]I, bool)) (Snapshot, bool) {
	head, err := NewPlayhead(game, from)
	if err != nil || from.Tick > tick {
		return Snapshot{}, false
	}
	for head.Tick < tick && !head.Over() {
		inputs, ok := inputsAt(head.Tick)
		if !ok {
			return Snapshot{}, false
		}
		head.Step(inputs)
	}
	return head.Snapshot(), true
}

// RepairOverdue reports whether the session has stalled because a mismatch has
// waited RepairTime for [Session.Restore].
func (s *Session[S, I]) RepairOverdue() bool {
	h := &s.hashes
	return h.mismatched && int(s.confirmed-h.mismatch.Tick) >= s.rate.Ticks(RepairTime)
}

// Simulate runs the match afresh from the base to tick, or as near to it as
// the confirmed inputs and the end of the match allow. Whatever has gone wrong
// with the live state since the base is not in the result.
func (s *Session[S, I]) Simulate(tick Tick) Snapshot {
	fresh := s.hashes.base.own().Clone()
	fresh.playTo(min(tick, s.confirmed), s.inputs)
	return fresh.Snapshot()
}

// SimulateFrom is like [Session.Simulate] from an earlier snapshot of this match. It
// reports false if the inputs between the two are not confirmed, or no longer kept.
func (s *Session[S, I]) SimulateFrom(from Snapshot, tick Tick) (Snapshot, bool) {
	return Simulate(s.cfg.Game, from, tick, s.InputsAt)
}

// Recheck does without the peer's hash of the confirmed state, for a peer who has gone.
// It simulates afresh instead, and a difference counts as a mismatch.
func (s *Session[S, I]) Recheck() {
	if !s.hashes.mismatched && s.Simulate(s.confirmed).Running != *s.hashes.running.At(s.confirmed) {
		s.noteMismatch(s.confirmed)
	}
}

// Restore repairs a mismatch: it takes snapshot as the truth, plays the inputs
// since then again, and starts a new epoch. OnConfirm is not called for ticks
// that it has already seen. After an error nothing has changed.
func (s *Session[S, I]) Restore(snapshot Snapshot) error {
	if !s.hashes.mismatched {
		return errors.New("there is no mismatch to repair")
	}
	var state S
	if err := s.cfg.Game.Decode(&state, snapshot.State); err != nil {
		return fmt.Errorf("reading the snapshot: %w", err)
	}
	_, kept := s.InputsAt(snapshot.Tick)
	canReplay := kept || snapshot.Tick == s.confirmed
	coversMismatch := snapshot.Tick >= s.hashes.mismatch.Tick || s.cfg.Game.Over(&state)
	if !canReplay || !coversMismatch {
		return fmt.Errorf("the snapshot's tick %d is not between the mismatch at %d and the confirmed tick %d",
			snapshot.Tick, s.hashes.mismatch.Tick, s.confirmed)
	}
	confirmed, present := s.confirmed, s.tick
	s.rebase(snapshot.Tick, &state, snapshot.Running)
	s.replay(confirmed)
	s.stepTo(present)
	s.hashes.epoch++
	s.stats.Resyncs++
	return nil
}

// rebase makes state the newest, the confirmed and the base state.
func (s *Session[S, I]) rebase(tick Tick, state *S, running Running) {
	s.tick, s.confirmed, s.mispredicted = tick, tick, noTick
	s.over = s.cfg.Game.Over(state)
	saved := s.states.claim(tick)
	s.copy(saved, state)
	h := &s.hashes
	*h.running.Claim(tick) = running
	h.base.borrow(tick, saved, running)
	h.base.agreed = false
	h.theirTick, h.mismatched = noTick, false
}

// replay simulates and confirms up to tick, for which both inputs are known.
func (s *Session[S, I]) replay(tick Tick) {
	for !s.over && s.tick < tick {
		s.step()
		s.confirm()
	}
}
