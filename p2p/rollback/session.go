package rollback

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/ring"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// noTick is later than every tick.
const noTick Tick = math.MaxInt32

// Session is one player's side of one match. It is not safe for concurrent use.
type Session[S any, I Input] struct {
	cfg  Config[S, I]
	rate traits.Rate
	copy traits.Copy[S]

	states    history[S]
	depth     Tick // the most states that are kept
	sparing   bool // even those are kept only while they are needed
	tick      Tick // of the newest state
	confirmed Tick // of the newest state that no late input can change
	over      bool // the confirmed state ends the match

	local, remote inputLog[I]
	asked         bool // the local player has been asked for all that this tick needs
	acked         Tick // the peer has every local input before this
	mispredicted  Tick // the first tick simulated with a wrong guess, or noTick

	beats  beats
	hashes hashLog[S, I]
	start  starter
	sync   timeSync
	thaw   thaw
	news   newsDesk
	delay  delayTuner
	meter  meter
	costs  costLog
	stats  Stats

	countIn countIn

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
	rate := traits.RateOf(cfg.Game)
	usualLimit := rate.Ticks(DefaultMaxRollback * TickPeriod)
	cfg.MaxRollback = cmp.Or(cfg.MaxRollback, usualLimit)
	cfg.HashEvery = cmp.Or(cfg.HashEvery, rate.Ticks(defaultHashGap))
	inputs := max(inputHistory, ring.SizeFor(baseAge+rate.Ticks(RepairTime)+maxUnacked))
	s := &Session[S, I]{
		cfg:     cfg,
		rate:    rate,
		copy:    traits.CopyOf[S](cfg.Game),
		sparing: traits.Costly[S](cfg.Game),
		local:   newInputLog[I](inputs),
		remote:  newInputLog[I](inputs),
		beats:   beats{period: rate.Period()},
		sync:    newTimeSync(rate),
		delay:   delayTuner{setting: cfg.Delay, rate: rate, lockstep: cfg.MaxRollback == Lockstep},
		meter:   newMeter(rate),
	}
	s.hashes.running, s.hashes.base.head = ring.New[Tick, Running](inputs), emptyPlayhead(cfg.Game)
	s.in.inputs, s.out.inputs = make([]I, 0, maxUnacked), make([]I, 0, maxUnacked)
	s.remote.predictor, _ = cfg.Game.(Predictor[I])
	if s.sparing {
		s.states, s.depth = newHistory[S](0), Tick(max(cfg.MaxRollback, usualLimit)+hashJourney)
	} else {
		s.states, s.depth = newHistory[S](stateHistory), stateHistory
	}
	return s, nil
}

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
	return predictedEnough || payloadFull || s.RepairOverdue()
}

// takeInput asks the local player for each input up to the one that is now due. That is
// one a tick: two while the delay grows, and none while it shrinks. So no input is made up or dropped.
func (s *Session[S, I]) takeInput() {
	s.delay.tune(s.beats.last, &s.meter, &s.thaw)
	for s.local.next <= s.tick+s.delay.ticks {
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
			s.cfg.OnConfirm(s.confirmed, s.inputs(s.confirmed-1), s.states.at(s.confirmed), hash)
		}
	}
	s.checkHashes()
}

func (s *Session[S, I]) rollBack() {
	present, depth := s.tick, int(s.tick-s.mispredicted)
	started := s.stopwatch()
	s.tick = s.mispredicted
	s.stepTo(present)
	s.costs.add(s.stopwatch() - started)
	s.stats.Rollbacks++
	s.stats.Resimulated += depth
	s.stats.MaxRollback = max(s.stats.MaxRollback, depth)
}

// stepTo simulates up to tick, or to the end of the match if that comes first.
func (s *Session[S, I]) stepTo(tick Tick) {
	for s.tick < tick && !s.atEnd() {
		s.step()
	}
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
	state := s.states.at(s.confirmed)
	hash := s.cfg.Game.Hash(state)
	*s.hashes.running.Claim(s.confirmed) = running.Next(hash, widen(inputs))
	s.over = s.cfg.Game.Over(state)
	return hash
}

// Started reports whether play has begun.
func (s *Session[S, I]) Started() bool { return s.start.begun }

// Tick returns the tick of the newest state. It never passes the one that ends the
// match, so it goes back if a rollback finds that the match ended sooner.
func (s *Session[S, I]) Tick() Tick { return s.tick }

// State returns the newest state, which may rest on predictions. It must not
// be changed, and is valid until the session is next handed anything.
func (s *Session[S, I]) State() *S { return s.states.at(s.tick) }

// StateAt is like State for a recent tick, as now believed, and nil for any
// other. It has the last 256 ticks. For a [Copier], or a [Sizer] above 16 KiB,
// count only on those from Confirmed()-1 on.
func (s *Session[S, I]) StateAt(tick Tick) *S {
	if tick > s.tick {
		return nil
	}
	return s.states.at(tick)
}

// Confirmed returns the newest tick that no late input can change.
func (s *Session[S, I]) Confirmed() Tick { return s.confirmed }

// NextInput returns the tick that the local player's next input is for.
func (s *Session[S, I]) NextInput() Tick { return s.local.next }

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
