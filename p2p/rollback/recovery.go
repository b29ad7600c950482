package rollback

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

// RepairTime is how much play may be confirmed after a mismatch. The
// session then stalls until it is repaired.
const RepairTime = 10 * time.Second

// Recovery is a session's means to repair a desync, and to let a crashed peer
// rejoin. Package p2p does both by itself.
//
// For a repair, each side sends the other its [Session.Mismatch], for HearMismatch.
// Both then Simulate to the later of the two ticks, and if their snapshots have the
// same [Digest], Restore them. For a rejoin, see Handover.
type Recovery[S any, I Input] struct{ session *Session[S, I] }

// Recovery returns the methods that a healthy match never needs.
func (s *Session[S, I]) Recovery() Recovery[S, I] { return Recovery[S, I]{s} }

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

// BaseSnapshot returns [Session.Base], with its state appended to dst.
func (r Recovery[S, I]) BaseSnapshot(dst []byte) Snapshot {
	b := &r.session.base
	return Snapshot{Tick: b.tick, Running: b.running, State: r.session.cfg.Game.Encode(dst, cmp.Or(b.borrowed, &b.state))}
}

// HearMismatch takes the peer's Mismatch, which counts as seeing it here. The
// error is nil, [ErrIgnored] or [ErrInputsDiffer].
func (r Recovery[S, I]) HearMismatch(m Mismatch) error {
	s := r.session
	h := &s.hashes
	if m.Epoch != h.epoch || m.Tick > s.confirmed || h.running.At(m.Tick) == nil {
		return ErrIgnored
	}
	if inputs, ok := s.digestInputs(m.Since, m.Tick); ok && inputs != m.Inputs {
		return ErrInputsDiffer
	}
	if !h.mismatched {
		s.noteMismatch(m.Tick)
	}
	return nil
}

// Overdue reports whether the session has stalled because a mismatch has
// waited RepairTime for [Recovery.Restore].
func (r Recovery[S, I]) Overdue() bool { return r.session.repairOverdue() }

func (s *Session[S, I]) repairOverdue() bool {
	h := &s.hashes
	return h.mismatched && int(s.confirmed-h.mismatch.Tick) >= s.rate.Ticks(RepairTime)
}

// Simulate runs the match afresh from the base to tick, or as near to it as
// the confirmed inputs and the end of the match allow. Whatever has gone wrong
// with the live state since the base is not in the result.
func (r Recovery[S, I]) Simulate(tick Tick) Snapshot {
	s := r.session
	from := s.ownBase()
	fresh := &position[S]{tick: from.tick, running: from.running}
	s.copy(&fresh.state, &from.state)
	s.simulate(fresh, min(tick, s.confirmed))
	return Snapshot{Tick: fresh.tick, Running: fresh.running, State: s.cfg.Game.Encode(nil, &fresh.state)}
}

// Recheck does without the peer's hash of the confirmed state, for a peer who has gone.
// It simulates afresh instead, and a difference counts as a mismatch.
func (r Recovery[S, I]) Recheck() {
	s := r.session
	switch {
	case s.hashes.mismatched:
	case r.Simulate(s.confirmed).Running != *s.hashes.running.At(s.confirmed):
		s.noteMismatch(s.confirmed)
	default:
		s.effects.settled = max(s.effects.settled, s.confirmed)
	}
}

// Restore repairs a mismatch: it takes snapshot as the truth, plays the inputs
// since then again, and starts a new epoch. OnConfirm is not called for ticks
// that it has already seen. After an error nothing has changed.
func (r Recovery[S, I]) Restore(snapshot Snapshot) error {
	s := r.session
	if !s.hashes.mismatched {
		return errors.New("there is no mismatch to repair")
	}
	var state S
	if err := s.cfg.Game.Decode(&state, snapshot.State); err != nil {
		return fmt.Errorf("reading the snapshot: %w", err)
	}
	_, kept := s.InputsAt(snapshot.Tick)
	hasInputs := kept || snapshot.Tick == s.confirmed
	coversMismatch := snapshot.Tick >= s.hashes.mismatch.Tick || s.cfg.Game.Over(&state)
	if !hasInputs || !coversMismatch {
		return fmt.Errorf("the snapshot's tick %d is not between the mismatch at %d and the confirmed tick %d",
			snapshot.Tick, s.hashes.mismatch.Tick, s.confirmed)
	}
	confirmed, present := s.confirmed, s.tick
	s.reviseEffects(snapshot.Tick)
	s.rebase(snapshot.Tick, &state, snapshot.Running)
	s.confirmTo(confirmed)
	s.stepTo(present)
	s.hashes.epoch++
	s.stats.Resyncs++
	return nil
}

// confirmTo simulates and confirms up to tick, for which both inputs are known.
func (s *Session[S, I]) confirmTo(tick Tick) {
	for !s.over && s.tick < tick {
		s.step()
		s.confirm()
	}
}
