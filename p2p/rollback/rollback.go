package rollback

import "github.com/backtrack-game/backtrack/p2p/internal/input"

// This file is the whole algorithm. Three ticks divide a session's history:
//
//	         confirmed      mispredicted           tick
//	─────────────┼───────────────┼──────────────────┤
//	    final       guessed, and    guessed wrong:
//	                maybe right     simulate again
//
// Receiving an input only logs it, and may set mispredicted. All the work is done in play.

// play plays one tick if it can, and reports whether it did.
func (s *Session[S, I]) play() bool {
	// The rollback comes first, so that it runs on a stalled tick too.
	s.settle()
	if s.atEnd() {
		return false
	}
	if !s.asked && !s.stalled() {
		s.takeInput()
	}
	// In lockstep the input goes out before the wait, or each side could wait for the other's.
	awaitsPeer := s.cfg.MaxRollback == Lockstep && s.remote.next <= s.tick
	if !s.asked || awaitsPeer {
		s.stats.StalledTicks++
		return false
	}
	s.asked = false
	s.step()
	s.settle()
	return true
}

// atEnd reports whether the newest state ends the match, though a rollback may yet undo that.
func (s *Session[S, I]) atEnd() bool { return s.cfg.Game.Over(s.State()) }

// stalled reports whether one more tick would outrun a bound.
func (s *Session[S, I]) stalled() bool {
	predictedEnough := s.tick-s.confirmed >= Tick(max(s.cfg.MaxRollback, 1))
	payloadFull := s.local.next-s.acked >= maxUnacked-1
	return predictedEnough || payloadFull || s.repairOverdue()
}

// takeInput asks the local player for each input up to the one that is now due. That is
// one a tick: two while the delay grows, and none while it shrinks. So no input is made up or dropped.
func (s *Session[S, I]) takeInput() {
	delay := Tick(s.tuner.NextDelay())
	for s.local.next <= s.tick+delay {
		s.local.push(s.cfg.Input(s.State()))
	}
	s.asked = true
}

// step simulates one tick with the best inputs known.
func (s *Session[S, I]) step() {
	s.makeRoom()
	from, inputs := s.State(), s.inputs(s.tick)
	s.tick++
	state := s.states.claim(s.tick)
	s.copy(state, from)
	s.effects.step(s.tick, state, inputs)
	if s.cfg.Tamper != nil {
		s.cfg.Tamper(s.tick, state)
	}
}

// inputs returns both inputs of tick, the peer's predicted if need be.
func (s *Session[S, I]) inputs(tick Tick) (pair [2]I) {
	pair[s.cfg.Player] = s.local.at(tick)
	pair[s.cfg.Player.Other()] = s.remote.at(tick)
	return pair
}

// settle runs any rollback that is due, and then confirms what it can.
func (s *Session[S, I]) settle() {
	if s.mispredicted < s.tick && !s.over {
		s.rollBack()
	}
	s.mispredicted = noTick
	for !s.over && s.confirmed < min(s.tick, s.remote.next) {
		hash := s.confirm()
		if s.cfg.OnConfirm != nil {
			s.cfg.OnConfirm(s.confirmed, s.inputs(s.confirmed-1), s.states.at(s.confirmed), hash)
		}
	}
	s.checkHashes()
}

// rollBack goes back to the first wrong guess, and simulates to the present again.
// The state there is still in the history, so to load it is only to point at it.
func (s *Session[S, I]) rollBack() {
	present, depth, started := s.tick, s.tick-s.mispredicted, s.stopwatch()
	s.tick = s.mispredicted
	s.stepTo(present)
	s.countRollback(int(depth), s.stopwatch()-started)
}

// stepTo simulates up to tick, or to the end of the match if that comes first.
func (s *Session[S, I]) stepTo(tick Tick) {
	for s.tick < tick && !s.atEnd() {
		s.step()
	}
}

// confirm makes one more tick final and returns its hash.
func (s *Session[S, I]) confirm() uint64 {
	running, inputs := *s.hashes.running.At(s.confirmed), s.inputs(s.confirmed)
	s.confirmed++
	state := s.states.at(s.confirmed)
	hash := s.cfg.Game.Hash(state)
	*s.hashes.running.Claim(s.confirmed) = running.Next(hash, input.Hash(inputs))
	s.over = s.cfg.Game.Over(state)
	return hash
}
