package rollback

import "time"

// Advance plays whatever ticks are due. It returns a payload for the peer, at
// most one a tick and valid until the next call, and when to call it again. A
// program that cannot wake then calls [Session.Update] instead.
func (s *Session[S, I]) Advance(now time.Time) (payload []byte, wake time.Time) {
	if begins := s.tuner.Wake(now); begins {
		s.playMissedTicks()
	}
	// An input that is a moment too late makes one tick late, rather than lose it.
	if until, may := s.tuner.MayWait(now); may && s.outOfPredictions() {
		return nil, until
	}
	payload = s.run(now)
	return payload, s.tuner.NextWake()
}

// Update is Advance for an engine that owns the loop and calls it once a frame,
// at any rate. At the game's own rate it plays exactly one tick a frame, however
// the frames wobble, but for the odd one that keeps the two players' clocks together.
func (s *Session[S, I]) Update(now time.Time) (payload []byte) {
	if begins := s.tuner.Frame(now); begins {
		s.playMissedTicks()
	}
	return s.run(now)
}

// run takes every tick that is due, and then returns at most one payload.
func (s *Session[S, I]) run(now time.Time) []byte {
	ticked := false
	for s.tuner.TakeTick(now) {
		ticked = true
		s.spendTick(now)
	}
	if !ticked {
		return nil
	}
	return s.compose(now)
}

// spendTick plays a tick if it can, and tells the tuner how that went.
func (s *Session[S, I]) spendTick(now time.Time) {
	switch {
	case !s.Started():
	case s.ResumesIn(now) > 0:
		s.settle() // so that the count-in shows what really happened
		s.tuner.Held(now)
	case s.play():
		s.tuner.Played()
	default:
		s.tuner.Stalled(now)
	}
}

func (s *Session[S, I]) outOfPredictions() bool {
	return s.cfg.MaxRollback != Lockstep && s.tick-s.remote.next >= Tick(s.cfg.MaxRollback)
}

// Started reports whether play has begun.
func (s *Session[S, I]) Started() bool { return s.tuner.Started() }

// TickTimes returns when the newest tick was due and when the next is, for drawing
// between ticks. In a stall and at the end both are past, so the picture holds still.
func (s *Session[S, I]) TickTimes() (last, next time.Time) { return s.tuner.TickTimes() }

// ResumesIn returns how much is left of the count that [Options.CountIn] asks for, or zero outside one.
func (s *Session[S, I]) ResumesIn(now time.Time) time.Duration {
	if s.over {
		return 0
	}
	return s.tuner.ResumesIn(now)
}
