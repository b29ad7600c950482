package rollback

import "github.com/backtrack-game/backtrack/p2p/internal/input"

// baseAge is how old the base may get, in ticks. If the peer's hashes do not
// come, it moves on without them, because the inputs since then must stay in
// memory. It does so by a fresh simulation, since the live state may be the
// wrong one.
const baseAge = 512

// position is a state, and where it stands in a match.
type position[S any] struct {
	tick    Tick
	running Running
	state   S
}

// base is the last state known to be good: agreed with the peer, or the
// opening state, or a restored snapshot. It moves on every few ticks and is
// seldom used, so it borrows the history's state instead of copying it.
type base[S any] struct {
	position[S]
	borrowed *S   // stands in for state, unless nil
	agreed   bool // the peer's hash has vouched for it
}

// borrow moves the base to a confirmed state of the history.
func (b *base[S]) borrow(tick Tick, state *S, running Running) {
	b.tick, b.running, b.borrowed = tick, running, state
}

// ownBase returns the base with a state of its own, which the history cannot reuse.
func (s *Session[S, I]) ownBase() *position[S] {
	if b := &s.base; b.borrowed != nil {
		s.copy(&b.state, b.borrowed)
		b.borrowed = nil
	}
	return &s.base.position
}

// Base returns the tick and running hash of the last state known to be good,
// and whether the peer's hash has vouched for it.
func (s *Session[S, I]) Base() (tick Tick, running Running, agreed bool) {
	return s.base.tick, s.base.running, s.base.agreed
}

// agree moves the base to a tick on whose running hash the players agree.
func (s *Session[S, I]) agree(tick Tick, running Running) {
	if state := s.states.at(tick); state != nil {
		s.base.borrow(tick, state, running)
	} else {
		s.simulate(s.ownBase(), tick)
	}
	s.base.agreed = s.base.running == running
}

// refreshBase moves on a base that has waited too long for the peer's hashes.
func (s *Session[S, I]) refreshBase() {
	if s.confirmed-s.base.tick > baseAge {
		s.simulate(s.ownBase(), s.confirmed-baseAge/4)
		s.base.agreed = false
	}
}

// simulate plays confirmed inputs on p, apart from the live states, up to tick
// or to the end of the match if that comes first.
func (s *Session[S, I]) simulate(p *position[S], tick Tick) {
	for game := s.cfg.Game; p.tick < tick && !game.Over(&p.state); p.tick++ {
		inputs := s.inputs(p.tick)
		game.Step(&p.state, inputs)
		p.running = p.running.Next(game.Hash(&p.state), input.Hash(inputs))
	}
}
