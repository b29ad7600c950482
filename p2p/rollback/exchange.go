package rollback

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback/internal/tuning"
)

var (
	// ErrIgnored is returned for a payload or claim that is malformed, or from
	// another match or epoch. It has changed nothing, and play goes on.
	ErrIgnored = errors.New("malformed, or not of this match")
	// ErrInputsDiffer means that the two players hold different inputs for one
	// tick. No snapshot can repair that, so the match must end.
	ErrInputsDiffer = errors.New("the players hold different inputs for one tick")
)

// compose returns the payload to send now, or nil if it can be spared. It repeats
// inputs that the peer has not acknowledged, so one that is lost is made up for by the
// next, not after a round trip.
func (s *Session[S, I]) compose(now time.Time) []byte {
	if now.Before(s.quietUntil) {
		return nil
	}
	plan := s.tuner.Plan(now, tuning.Progress{
		Tick: int(s.tick), Acked: int(s.acked), Next: int(s.local.next), InputChanged: s.inputChanged(), Over: s.over,
	})
	if !plan.Send {
		return nil
	}
	p := &s.out
	first, inputs := s.fit(Tick(plan.From), plan.Report.Sequence)
	*p = packet[I]{
		match:  uint8(s.cfg.Match & matchMask),
		first:  uint16(first),
		ack:    int16(s.remote.next - first),
		inputs: inputs,
		timing: plan.Report,
	}
	if plan.Hash {
		p.hasHash, p.epoch = true, uint8(s.hashes.epoch)
		p.hashed, p.running = int16(s.confirmed-first), uint32(*s.hashes.running.At(s.confirmed))
	}
	c := wire.Writer(s.payload[:0])
	p.fields(&c)
	if s.payload = c.Data(); len(s.payload) > largePayload {
		s.quietUntil = now.Add(time.Duration(len(s.payload)) * time.Second / largeBytesPerSecond)
	}
	return s.payload
}

// fit returns the local inputs from first on. If they are too large for one payload, the oldest
// and the newest take turns. The newest keep play going, and the oldest fill any gap.
func (s *Session[S, I]) fit(first Tick, sequence uint8) (Tick, []I) {
	inputs := s.local.since(s.out.inputs[:0], first)
	fitting := input.Fitting(inputs, inputRoom)
	if fitting == len(inputs) || sequence%2 == 0 {
		return first, inputs[:fitting]
	}
	first = s.local.next - inputRoom/input.MaxRun
	return first, s.local.since(inputs[:0], first)
}

// inputChanged reports whether a local input since the last call differs from the one before it.
func (s *Session[S, I]) inputChanged() (changed bool) {
	for tick := max(s.scanned, s.acked); tick < s.local.next; tick++ {
		changed = changed || !s.local.has(tick-1) || !input.Same(s.local.at(tick), s.local.at(tick-1))
	}
	s.scanned = s.local.next
	return changed
}

// Receive takes a payload from the peer's Advance, in any order and any number
// of times. The error is nil, [ErrIgnored] or [ErrInputsDiffer].
func (s *Session[S, I]) Receive(now time.Time, payload []byte) error {
	p, c := &s.in, wire.Reader(payload)
	p.fields(&c)
	// Only the low bits of a tick travel. It is the nearest one that has them.
	first := s.remote.next + Tick(int16(p.first-uint16(s.remote.next)))
	end, ack := first+Tick(len(p.inputs)), first+Tick(p.ack)
	ofThisMatch := p.match == uint8(s.cfg.Match&matchMask)
	plausible := first >= 0 && end <= s.tick+maxUnacked && ack <= s.local.next
	if !c.OK() || !ofThisMatch || !plausible {
		return ErrIgnored
	}
	if leavesAGap := first > s.remote.next; leavesAGap {
		p.inputs = p.inputs[:0] // they come again, with those that are missing
	}
	if len(p.inputs) > 0 && end > s.remote.next || ack > s.acked {
		s.tuner.PeerAdvanced(now, s.confirmed > 0)
	}
	for i, theirs := range p.inputs {
		if err := s.takeRemote(first+Tick(i), theirs); err != nil {
			return err
		}
	}
	s.acked = max(s.acked, ack)
	if p.hasHash && p.epoch == uint8(s.hashes.epoch) {
		s.takeHash(first+Tick(p.hashed), p.running)
	}
	s.tuner.Hear(now, p.timing, int(s.tick), int(end))
	return nil
}

// takeRemote logs one of the peer's inputs, and notes whether it was guessed wrong.
func (s *Session[S, I]) takeRemote(tick Tick, theirs I) error {
	if tick < s.remote.next {
		if s.remote.has(tick) && !input.Same(theirs, s.remote.at(tick)) {
			return ErrInputsDiffer
		}
		return nil
	}
	if !input.Same(theirs, s.remote.at(tick)) && tick < s.tick {
		s.mispredicted = min(s.mispredicted, tick)
	}
	s.remote.push(theirs)
	return nil
}
