package rollback

import "cmp"

// baseAge is how old the base may get, in ticks. If the peer's hashes do not
// come, it moves on without them, because the inputs since then must stay in
// memory. It does so by a fresh simulation, since the live state may be the
// wrong one.
const baseAge = 512

// base is the last state known to be good: agreed with the peer, or the
// opening state, or a restored snapshot. It moves on every few ticks and is
// seldom used, so it borrows the history's state instead of copying it.
type base[S any, I Input] struct {
	head     Playhead[S, I]
	borrowed *S   // stands in for head.State, unless nil
	agreed   bool // the peer's hash has vouched for it
}

func (b *base[S, I]) tick() Tick { return b.head.Tick }

// borrow moves the base to a confirmed state of the history.
func (b *base[S, I]) borrow(tick Tick, state *S, running Running) {
	b.head.Tick, b.head.Running, b.borrowed = tick, running, state
}

// own returns the base with a state of its own, which the history cannot reuse.
func (b *base[S, I]) own() *Playhead[S, I] {
	if b.borrowed != nil {
		b.head.copy(&b.head.State, b.borrowed)
		b.borrowed = nil
	}
	return &b.head
}

// Base returns the tick and running hash of the last state known to be good,
// and whether the peer's hash has vouched for it.
func (s *Session[S, I]) Base() (tick Tick, running Running, agreed bool) {
	b := &s.hashes.base
	return b.head.Tick, b.head.Running, b.agreed
}

// BaseSnapshot returns the base, with its state appended to dst.
func (s *Session[S, I]) BaseSnapshot(dst []byte) Snapshot {
	b := &s.hashes.base
	return Snapshot{Tick: b.head.Tick, Running: b.head.Running, State: s.cfg.Game.Encode(dst, cmp.Or(b.borrowed, &b.head.State))}
}

// agree moves the base to a tick on whose running hash the players agree.
func (s *Session[S, I]) agree(tick Tick, running Running) {
	b := &s.hashes.base
	if state := s.states.at(tick); state != nil {
		b.borrow(tick, state, running)
	} else {
		b.own().playTo(tick, s.inputs)
	}
	b.agreed = b.head.Running == running
}

// refreshBase moves on a base that has waited too long for the peer's hashes.
func (s *Session[S, I]) refreshBase() {
	if b := &s.hashes.base; s.confirmed-b.tick() > baseAge {
		b.own().playTo(s.confirmed-baseAge/4, s.inputs)
		b.agreed = false
	}
}
