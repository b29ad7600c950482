package rollback

import (
	"errors"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

var (
	// ErrIgnored is returned for a payload or claim that is malformed, or from
	// another match or epoch. It has changed nothing, and play goes on.
	ErrIgnored = errors.New("malformed, or not of this match")
	// ErrInputsDiffer means that the two players hold different inputs for one
	// tick. No snapshot can repair that, so the match must end.
	ErrInputsDiffer = errors.New("the players hold different inputs for one tick")
)

// timingEvery is how many beats pass between timing reports. Time sync loses
// nothing at half rate, and it saves two bytes a tick.
const timingEvery = 2

// compose writes this beat's payload. It repeats every input that the peer has
// not acknowledged, so one that is lost is made up for by the next, not after a
// round trip. One that ends a quiet spell always has a timing report.
func (s *Session[S, I]) compose(now time.Time, afterQuiet bool) []byte {
	p, first := &s.out, s.acked
	*p = packet[I]{
		flags:    flags(s.cfg.Match) & matchBits,
		sequence: s.meter.sent(now),
		first:    uint16(first),
		ack:      int16(s.remote.next - first),
		inputs:   s.local.since(p.inputs[:0], first),
	}
	if s.atEase(now) {
		p.flags |= isAtEase
	}
	if !s.start.begun || afterQuiet || p.sequence%timingEvery == 0 {
		s.composeTiming(now, p)
	}
	// In a quiet spell a hash goes a beat early, rather than two late.
	nearlyDue := afterQuiet && s.beats.count+1 >= s.hashes.nextBeat
	hashDue := s.over || nearlyDue || s.beats.count >= s.hashes.nextBeat
	if s.start.begun && hashDue {
		s.hashes.nextBeat = s.beats.count + s.cfg.HashEvery
		p.flags |= hasHash
		p.epoch, p.hashed = uint8(s.hashes.epoch), int16(s.confirmed-first)
		p.running = uint32(*s.hashes.running.At(s.confirmed))
	}
	c := wire.Writer(s.payload[:0])
	p.fields(&c)
	s.payload = c.Data()
	return s.payload
}

func (s *Session[S, I]) composeTiming(now time.Time, p *packet[I]) {
	if echo, ok := s.meter.echo(now); ok {
		p.flags |= hasEcho
		p.echo = echo
	}
	if s.sync.measured {
		p.flags |= hasLateness
		p.lateness = int16(units(s.sync.mine, math.MinInt16, math.MaxInt16))
	}
	if s.cfg.Player == Host && !s.start.begun && !s.start.at.IsZero() {
		p.flags |= hasStart
		p.startsIn = uint16(units(s.start.at.Sub(now), 0, math.MaxUint16))
	}
}

// Receive takes a payload from the peer's Advance, in any order and any number
// of times. The error is nil, [ErrIgnored] or [ErrInputsDiffer].
func (s *Session[S, I]) Receive(now time.Time, payload []byte) error {
	p, c := &s.in, wire.Reader(payload)
	p.fields(&c)
	first := s.remote.next + Tick(int16(p.first-uint16(s.remote.next)))
	end, ack := first+Tick(len(p.inputs)), first+Tick(p.ack)
	ofThisMatch := p.flags&matchBits == flags(s.cfg.Match)&matchBits
	leavesNoGap := first >= 0 && first <= s.remote.next
	plausible := end <= s.tick+maxUnacked && ack <= s.local.next
	if !c.OK() || !ofThisMatch || !leavesNoGap || !plausible {
		return ErrIgnored
	}
	if news := end > s.remote.next || ack > s.acked; news {
		s.countIn.hear(now, s.confirmed > 0)
	}
	for i, input := range p.inputs {
		if err := s.takeRemote(first+Tick(i), input); err != nil {
			return err
		}
	}
	s.acked = max(s.acked, ack)
	if p.flags&hasHash != 0 && p.epoch == uint8(s.hashes.epoch) {
		s.takeHash(first+Tick(p.hashed), p.running)
	}
	if !s.beats.paused(now) && !now.Before(s.beats.backlogUntil) {
		s.takeTiming(now, p, end)
	}
	return nil
}

func (s *Session[S, I]) takeRemote(tick Tick, input I) error {
	if tick < s.remote.next {
		if s.remote.has(tick) && s.remote.at(tick) != input {
			return ErrInputsDiffer
		}
		return nil
	}
	if input != s.remote.at(tick) && tick < s.tick {
		s.mispredicted = min(s.mispredicted, tick)
	}
	s.remote.push(input)
	return nil
}

// takeTiming learns what it can from when p arrived. The sender's inputs reached up to end.
func (s *Session[S, I]) takeTiming(now time.Time, p *packet[I], end Tick) {
	if !s.meter.arrived(now, p.sequence) {
		return
	}
	s.news.peerAtEase = p.flags&isAtEase != 0
	if p.flags&hasEcho != 0 {
		rtt, ok := s.meter.echoed(now, p.echo)
		if ok && p.flags&hasStart != 0 && s.cfg.Player == Guest {
			s.start.hear(now, time.Duration(p.startsIn)*timeUnit, rtt)
		}
	}
	if peerHasBegun := end != 0; !peerHasBegun {
		return
	}
	if !s.start.begun {
		s.start.hurry(now)
		return
	}
	lateness := time.Duration(s.tick-end)*s.beats.period + s.beats.sinceTick(now)
	s.sync.observe(lateness + s.delay.handicap(&s.meter))
	s.thaw.observe(now, lateness, s.sync.level())
	if p.flags&hasLateness != 0 {
		s.sync.hear(time.Duration(p.lateness) * timeUnit)
	}
}
