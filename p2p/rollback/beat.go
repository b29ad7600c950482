package rollback

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

const (
	// longestPause is the longest pause that is made up for by running ticks back
	// to back. After a longer one, play goes on from where it stopped.
	longestPause = 6 * TickPeriod
	// longestFrame takes its place under Update, whose caller may be slow by
	// habit: the game keeps its speed down to five frames a second.
	longestFrame = 300 * time.Millisecond
	// frameSmoothing is how many frames their length is averaged over, so that one late frame is no habit.
	frameSmoothing = 8
)

// beats is the session's clock. A beat plays a tick unless the match is yet to
// start, stalled or over, and it sends a payload unless there is no news.
type beats struct {
	period     time.Duration
	count      int
	last, next time.Time
	// tickFrom and tickUntil are last and next as they were when a tick was last played.
	tickFrom, tickUntil time.Time
	// frame is when Update was last called, and zero under Advance.
	frame       time.Time
	frameLength time.Duration // on average
	// backlogUntil marks the end of the payloads that queued up during a
	// pause, whose arrival times say nothing about the network.
	backlogUntil time.Time
}

func (b *beats) framed() bool { return !b.frame.IsZero() }

// noteFrame returns how many beats a frame usually takes.
func (b *beats) noteFrame(now time.Time) int {
	if length := now.Sub(b.frame); length < longestFrame {
		b.frameLength += (length - b.frameLength) / frameSmoothing
	}
	b.frame = now
	return max(int(b.frameLength.Round(b.period)/b.period), 1)
}

func (b *beats) due(now time.Time) bool { return !now.Before(b.next) }

// overdue reports whether the next beat is a whole period late.
func (b *beats) overdue(now time.Time) bool { return now.Sub(b.next) >= b.period }

// paused reports whether this process has just been stopped for a while.
func (b *beats) paused(now time.Time) bool {
	limit := longestPause
	if b.framed() {
		limit = longestFrame
	}
	return !b.next.IsZero() && now.Sub(b.next) > limit
}

// sinceTick returns how far the simulation has run past its newest tick.
func (b *beats) sinceTick(now time.Time) time.Duration {
	if b.framed() {
		// A frame takes its beat up to two periods late: one, on average.
		return now.Sub(b.last) - b.period
	}
	return min(now.Sub(b.last), b.period)
}

// Advance plays whatever ticks are due. It returns a payload for the peer, at
// most one a tick and valid until the next call, and when to call it again. A
// program that cannot wake then calls [Session.Update] instead.
func (s *Session[S, I]) Advance(now time.Time) (payload []byte, wake time.Time) {
	s.beats.frame = time.Time{}
	s.windClock(now)
	if s.beats.due(now) {
		for s.beats.due(now) {
			s.beat(now)
		}
		payload = s.payloadIfDue(now)
	}
	if !s.start.begun && !s.start.at.IsZero() {
		return payload, pace.Earlier(s.beats.next, s.start.at)
	}
	return payload, s.beats.next
}

// Update is Advance for an engine that owns the loop and calls it once a frame,
// at any rate. At the game's own rate it plays exactly one tick a frame, however
// the frames wobble, but for the odd one that keeps the two players' clocks together.
func (s *Session[S, I]) Update(now time.Time) (payload []byte) {
	b := &s.beats
	usual := b.noteFrame(now)
	s.windClock(now)
	if !b.due(now) {
		return nil
	}
	// A beat beyond the frame's usual share waits until it is overdue. So a
	// frame that falls near a beat does not get none one time and two the next.
	for taken := 0; taken < usual && b.due(now); taken++ {
		s.beat(now)
	}
	for b.overdue(now) {
		s.beat(now)
	}
	return s.payloadIfDue(now)
}

// windClock sets the next beat at the start, and after a pause.
func (s *Session[S, I]) windClock(now time.Time) {
	b := &s.beats
	if !s.start.begun && s.start.due(now) {
		s.begin()
	}
	if b.paused(now) {
		s.thaw.stand(now, now.Sub(b.next))
		b.backlogUntil, b.next = now.Add(b.period), now
	}
	if b.next.IsZero() {
		b.next = now
	}
}

// begin aligns the beat with the peer's.
func (s *Session[S, I]) begin() {
	s.start.begun, s.beats.next = true, s.start.at
	s.delay.begin(&s.meter)
	s.catchUp()
}

func (s *Session[S, I]) beat(now time.Time) {
	b := &s.beats
	b.count++
	b.last, b.next = b.next, b.next.Add(b.period)
	switch {
	case s.start.begun:
		before := s.tick
		b.next = b.next.Add(s.playAndPace(now))
		if s.tick > before {
			b.tickFrom, b.tickUntil = b.last, b.next
		}
	case s.cfg.Player == Host:
		s.start.propose(now, &s.meter, b.period)
	}
}

// playAndPace plays a tick if it can, and returns how much longer than its period the beat should last.
func (s *Session[S, I]) playAndPace(now time.Time) time.Duration {
	if s.ResumesIn(now) > 0 {
		s.settle() // so that the count shows what really happened
		s.thaw.stand(now, s.beats.period)
		return 0
	}
	if !s.play() {
		s.noteStall(now)
		return 0
	}
	if gain := s.thaw.gain(&s.beats, now.Sub(s.meter.latestAt)); gain > 0 {
		s.sync.gained(gain)
		return -gain
	}
	return s.sync.stretch()
}

func (s *Session[S, I]) noteStall(now time.Time) {
	if s.cfg.MaxRollback == Lockstep {
		return // a wait is then routine, and leaves nobody ahead
	}
	if peerMayBeCounting := s.countIn.running(now); peerMayBeCounting {
		s.thaw.stand(now, s.beats.period)
	} else {
		s.thaw.stall(now, s.beats.period)
	}
}

// Beat returns when the newest tick was due and when the next is, for drawing
// between ticks. In a stall and at the end both are past, so the picture holds still.
func (s *Session[S, I]) Beat() (last, next time.Time) { return s.beats.tickFrom, s.beats.tickUntil }
