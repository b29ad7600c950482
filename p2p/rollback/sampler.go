package rollback

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// A longer delay needs one input more than was sampled, and a shorter delay one
// fewer. That is free while the input is steady. An analogue stick never is, so
// after a while any three samples in a row serve, if the middle one has no blip:
// no bit that differs from both of its neighbours, as the shortest press does.
// Failing that, the blips are moved so that each still lasts exactly one tick.
// Only a bit that flips on three ticks running, as no finger does, can lose a flip.
const (
	// changeTime is how long a change may take. One that is short of time waits
	// only where it would otherwise move a press twice.
	changeTime = 2 * time.Second
	// steadyWait is how long a change waits for the input to hold still, unless it
	// has already been restless for as long. Fingers on buttons rest many times in that while.
	steadyWait = 750 * time.Millisecond
	// blipWait is how long each tick of the change then waits for a sample with no blip.
	blipWait = 50 * time.Millisecond
	// leastBlipWait leaves a sample alone after one that took a blip. Moved twice,
	// a press could run into the next.
	leastBlipWait = 2
)

// sampler turns one sample a tick into the local inputs, and moves their delay
// toward a target without losing or doubling a press.
type sampler[I Input] struct {
	changeTime, steadyWait, blipWait int // in ticks

	restless    int // for how many ticks the input has not held still
	offTarget   int // for how many ticks the delay has been wrong
	waited      int // how many of them this tick of the change has taken
	shortOfTime bool
	moved       I // the blips that were last handed on
	// held is a sample that is kept back until the next shows whether it can be spared.
	held    I
	holding bool
}

func newSampler[I Input](rate traits.Rate) sampler[I] {
	return sampler[I]{
		changeTime: rate.Ticks(changeTime),
		steadyWait: rate.Ticks(steadyWait),
		blipWait:   max(rate.Ticks(blipWait), leastBlipWait),
	}
}

// blips returns the bits in which middle differs from both of its neighbours.
func blips[I Input](before, middle, after I) I { return (before ^ middle) & (middle ^ after) }

// take adds sample to log, whose delay is excess ticks longer than it should be.
func (s *sampler[I]) take(log *inputLog[I], sample I, excess Tick) {
	steady := sample == log.last && !s.holding
	if s.restless++; steady {
		s.restless = 0
	}
	if excess == 0 && !s.holding {
		s.offTarget, s.waited, s.moved = 0, 0, 0
		log.push(sample)
		return
	}
	s.offTarget++
	slowestChange := int(max(excess, -excess)) * (s.blipWait + 1)
	s.shortOfTime = s.offTarget+slowestChange >= s.changeTime
	mayYetRest := max(s.offTarget, s.restless) < s.steadyWait
	switch {
	case s.holding:
		s.shorten(log, sample, excess >= 0)
	case steady && excess < 0:
		log.push(sample)
		log.push(sample)
	case steady:
		s.waited = 0 // the sample is the one to spare
	case mayYetRest && !s.shortOfTime:
		log.push(sample)
	case excess < 0:
		s.lengthen(log, sample)
	default:
		s.held, s.holding = sample, true
	}
}

// lengthen repeats the last input before sample, less its blips.
func (s *sampler[I]) lengthen(log *inputLog[I], sample I) {
	if blips := blips(log.beforeLast, log.last, sample); s.ready(blips) {
		log.push(log.last ^ blips)
	}
	log.push(sample)
}

// shorten spares the held sample if that is still wanted, and hands its blips on to sample.
func (s *sampler[I]) shorten(log *inputLog[I], sample I, wanted bool) {
	blips := blips(log.last, s.held, sample)
	switch {
	case !wanted:
		log.push(s.held)
		log.push(sample)
		s.holding = false
	case s.ready(blips):
		log.push(sample ^ blips)
		s.holding, s.moved = false, blips
	default:
		log.push(s.held)
		s.held = sample
	}
}

// ready reports whether to move the delay at a sample with these blips, or wait for a better.
func (s *sampler[I]) ready(blips I) bool {
	if s.shortOfTime {
		blips &= s.moved
	}
	if s.waited++; blips != 0 && s.waited < s.blipWait {
		return false
	}
	s.waited = 0
	return true
}
