package rollback

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/ring"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback/internal/tuning"
)

// noTick is later than every tick.
const noTick Tick = math.MaxInt32

// Session is one player's side of one match. It is not safe for concurrent use.
type Session[S any, I Input] struct {
	cfg  Config[S, I]
	rate traits.Rate
	copy traits.Copy[S]

	states    history[S]
	tick      Tick // of the newest state
	confirmed Tick // of the newest state that no late input can change
	over      bool // the confirmed state ends the match

	local, remote inputLog[I]
	asked         bool // the local player has been asked for all that this tick needs
	mispredicted  Tick // the first tick simulated with a wrong guess, or noTick

	acked      Tick // the peer has every local input before this
	scanned    Tick // the local inputs before this have been searched for a change
	in, out    packet[I]
	payload    []byte
	quietUntil time.Time // after a large payload

	hashes   hashLog
	base     base[S]
	rejoinAt Tick // where play goes on, after a rejoin

	effects stepper[S, I]

	tuner tuning.Tuner
	costs tuning.Costs
	stats Stats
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
	s.rebase(0, &state, Running(0).Next(cfg.Game.Hash(&state), 0))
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
		cfg:    cfg,
		rate:   rate,
		copy:   traits.CopyOf[S](cfg.Game),
		states: newHistory[S](traits.Costly[S](cfg.Game), max(cfg.MaxRollback, usualLimit)),
		local:  newInputLog[I](inputs),
		remote: newInputLog[I](inputs),
	}
	s.hashes.running = ring.New[Tick, Running](inputs)
	s.in.inputs, s.out.inputs = make([]I, 0, maxUnacked), make([]I, 0, maxUnacked)
	s.effects.open(cfg.Game)
	s.remote.predictor, _ = cfg.Game.(Predictor[I])
	s.tuner = tuning.New(tuning.Config{
		Rate:          rate,
		Host:          cfg.Player == Host,
		MaxRollback:   max(cfg.MaxRollback, 0),
		OwnPrediction: s.remote.predictor != nil,
		HashEvery:     cfg.HashEvery,
		CountIn:       cfg.CountIn,
		RoundTrip:     cfg.RoundTrip,
	})
	s.tuner.SetDelay(cfg.Delay.Fixed())
	return s, nil
}

// rebase makes state the newest, the confirmed and the base state.
func (s *Session[S, I]) rebase(tick Tick, state *S, running Running) {
	s.tick, s.confirmed, s.mispredicted = tick, tick, noTick
	s.over = s.cfg.Game.Over(state)
	saved := s.states.claim(tick)
	s.copy(saved, state)
	h := &s.hashes
	*h.running.Claim(tick) = running
	s.base.borrow(tick, saved, running)
	s.base.agreed = false
	h.theirTick, h.mismatched = noTick, false
}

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
