package rollback

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/ring"
)

const (
	// catchUp is the longest pause that is made up for by running ticks back
	// to back. After a longer one, play goes on from where it stopped.
	catchUp = 6 * TickPeriod
	// noTick is later than every tick.
	noTick Tick = math.MaxInt32
)

// Session is one player's side of one match. It is not safe for concurrent use.
type Session[S any, I Input] struct {
	cfg Config[S, I]

	states    ring.Ring[Tick, S]
	tick      Tick // of the newest state
	confirmed Tick // of the newest state that no late input can change
	over      bool // the confirmed state ends the match

	local, remote inputLog[I]
	acked         Tick // the peer has every local input before this
	mispredicted  Tick // the first tick simulated with a wrong guess, or noTick

	// A beat is one turn of the clock. It plays a tick unless the match is
	// yet to start, stalled or over, and it always sends a payload.
	beats              int
	lastBeat, nextBeat time.Time
	// backlogUntil marks the end of the payloads that queued up during a
	// pause, whose arrival times say nothing about the network.
	backlogUntil time.Time

	hashes hashLog[S, I]
	start  starter
	sync   timeSync
	delay  delayTuner
	meter  meter
	costs  costLog
	stats  Stats

	in, out packet[I]
	payload []byte
}

// NewSession prepares a match that opens with what Game.Start makes of setup.
// Play starts by itself, on both sides at once, when they hear each other.
func NewSession[S any, I Input](cfg Config[S, I], setup []byte) (*Session[S, I], error) {
	s, err := newSession(cfg)
	if err != nil {
		return nil, err
	}
	state, err := cfg.Game.Start(setup)
	if err != nil {
		return nil, fmt.Errorf("starting the game: %w", err)
	}
	s.rebase(0, &state, Running(0).Next(cfg.Game.Hash(&state), [2]uint32{}))
	return s, nil
}

func newSession[S any, I Input](cfg Config[S, I]) (*Session[S, I], error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.MaxRollback = cmp.Or(cfg.MaxRollback, DefaultMaxRollback)
	cfg.HashEvery = cmp.Or(cfg.HashEvery, defaultHashEvery)
	return &Session[S, I]{
		cfg:    cfg,
		states: ring.New[Tick, S](stateHistory),
		local:  newInputLog[I](),
		remote: newInputLog[I](),
		hashes: hashLog[S, I]{running: ring.New[Tick, Running](inputHistory), base: Playhead[S, I]{game: cfg.Game}},
		delay:  delayTuner{setting: cfg.Delay},
	}, nil
}

// Advance plays whatever ticks are due. It returns a payload for the peer, at
// most one a tick and valid until the next call, and when to call it again.
func (s *Session[S, I]) Advance(now time.Time) (payload []byte, wake time.Time) {
	if !s.start.begun && s.start.due(now) {
		s.begin()
	}
	if s.paused(now) {
		s.backlogUntil = now.Add(TickPeriod)
		s.nextBeat = now
	}
	if s.nextBeat.IsZero() {
		s.nextBeat = now
	}
	if !now.Before(s.nextBeat) {
		for !now.Before(s.nextBeat) {
			s.beat(now)
		}
		payload = s.compose(now)
	}
	if !s.start.begun && !s.start.at.IsZero() {
		return payload, pace.Earlier(s.nextBeat, s.start.at)
	}
	return payload, s.nextBeat
}

// paused reports whether this process has just been stopped for a while.
func (s *Session[S, I]) paused(now time.Time) bool {
	return !s.nextBeat.IsZero() && now.Sub(s.nextBeat) > catchUp
}

// begin fills the ticks that the input delay skips, and aligns the beat with the peer's.
func (s *Session[S, I]) begin() {
	s.start.begun, s.nextBeat = true, s.start.at
	s.delay.choose(&s.meter)
	for s.local.next < s.tick+s.delay.ticks() {
		s.local.push(0)
	}
}

func (s *Session[S, I]) beat(now time.Time) {
	s.beats++
	s.lastBeat = s.nextBeat
	s.nextBeat = s.nextBeat.Add(TickPeriod)
	if !s.start.begun {
		if s.cfg.Player == Host {
			s.start.propose(now, &s.meter)
		}
		return
	}
	// The rollback comes first, so that it runs on a stalled tick too.
	s.settle()
	switch {
	case s.over:
	case s.stalled():
		s.stats.StalledTicks++
	default:
		s.delay.tune(&s.meter)
		s.takeInput()
		s.step()
		s.settle()
		s.nextBeat = s.nextBeat.Add(s.sync.stretch())
	}
}

// stalled reports whether one more tick would outrun a bound: the prediction
// limit, the room in a payload, or the inputs kept for a repair.
func (s *Session[S, I]) stalled() bool {
	return s.tick-s.confirmed >= Tick(s.cfg.MaxRollback) ||
		s.local.next-s.acked >= maxUnacked-1 ||
		s.hashes.mismatched && s.confirmed-s.hashes.mismatch.Tick >= RepairWindow
}

// takeInput samples the local player. It moves the delay toward its target
// only while the input is steady, so no press is lost or doubled.
func (s *Session[S, I]) takeInput() {
	input := s.cfg.Input(s.State())
	if delay := s.local.next - s.tick; input == s.local.last {
		if delay > s.delay.ticks() {
			return
		}
		if delay < s.delay.ticks() {
			s.local.push(input)
		}
	}
	s.local.push(input)
}

// step simulates one tick with the best inputs known.
func (s *Session[S, I]) step() {
	from, inputs := s.State(), s.inputs(s.tick)
	s.tick++
	state := s.states.Claim(s.tick)
	*state = *from
	if s.cfg.Game.Over(state) {
		return
	}
	s.cfg.Game.Step(state, inputs)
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
			s.cfg.OnConfirm(s.confirmed, s.inputs(s.confirmed-1), s.states.At(s.confirmed), hash)
		}
	}
	s.checkHashes()
}

func (s *Session[S, I]) rollBack() {
	present, depth := s.tick, int(s.tick-s.mispredicted)
	started := s.stopwatch()
	for s.tick = s.mispredicted; s.tick < present; {
		s.step()
	}
	s.costs.add(s.stopwatch() - started)
	s.stats.Rollbacks++
	s.stats.Resimulated += depth
	s.stats.MaxRollback = max(s.stats.MaxRollback, depth)
}

func (s *Session[S, I]) stopwatch() time.Duration {
	if s.cfg.Stopwatch == nil {
		return 0
	}
	return s.cfg.Stopwatch()
}

// confirm makes one more tick final and returns its hash.
func (s *Session[S, I]) confirm() uint64 {
	running, inputs := *s.hashes.running.At(s.confirmed), s.inputs(s.confirmed)
	s.confirmed++
	state := s.states.At(s.confirmed)
	hash := s.cfg.Game.Hash(state)
	*s.hashes.running.Claim(s.confirmed) = running.Next(hash, widen(inputs))
	s.over = s.cfg.Game.Over(state)
	return hash
}

// Started reports whether play has begun.
func (s *Session[S, I]) Started() bool { return s.start.begun }

// Tick returns the tick of the newest state.
func (s *Session[S, I]) Tick() Tick { return s.tick }

// State returns the newest state, which may rest on predictions. It must not
// be changed, and is valid until the session is next handed anything.
func (s *Session[S, I]) State() *S { return s.states.At(s.tick) }

// StateAt is like State for one of the last 256 ticks, as now believed. It
// returns nil for any other.
func (s *Session[S, I]) StateAt(tick Tick) *S {
	if tick > s.tick {
		return nil
	}
	return s.states.At(tick)
}

// Confirmed returns the newest tick that no late input can change.
func (s *Session[S, I]) Confirmed() Tick { return s.confirmed }

// InputsAt returns both inputs of a recent tick before the confirmed one.
func (s *Session[S, I]) InputsAt(tick Tick) (inputs [2]I, ok bool) {
	if tick >= s.confirmed || !s.local.has(tick) || !s.remote.has(tick) {
		return inputs, false
	}
	return s.inputs(tick), true
}

// Over reports whether the confirmed state ends the match. Keep the session
// running until [Session.Base] has reached it too, or the peer has left.
func (s *Session[S, I]) Over() bool { return s.over }

// Beat returns when the newest tick was due and when the next will be, for
// drawing between ticks.
func (s *Session[S, I]) Beat() (last, next time.Time) { return s.lastBeat, s.nextBeat }
