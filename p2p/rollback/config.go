package rollback

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback/internal/tuning"
)

const (
	// TickRate is how many ticks make a second, unless the game is a [Pacer].
	TickRate = 60
	// TickPeriod is the length of such a tick when neither peer is ahead.
	TickPeriod = time.Second / TickRate

	// DefaultMaxRollback rides out a 300 ms round trip with a fifth of all
	// datagrams lost, without a stall. At another rate the default is as many
	// ticks as last as long.
	DefaultMaxRollback = 16
	// MaxRollbackLimit is the largest Options.MaxRollback: a second at TickRate.
	MaxRollbackLimit = 60
	// Lockstep is the Options.MaxRollback that never predicts, and so never rolls back.
	// An automatic delay then covers the whole of an input's journey.
	Lockstep = -1
	// ResumeCount is how long [Options.CountIn] holds play: a second and a half.
	ResumeCount = tuning.CountInLength

	// defaultHashGap costs 90 bytes a second, and adds half as long on average
	// to the time a desync takes to be noticed.
	defaultHashGap = 4 * TickPeriod
	// maxHashEvery lets a hash come before the base must move on without one.
	maxHashEvery = baseAge / 2

	// inputHistory is the fewest inputs kept. At TickRate it covers the oldest
	// base (baseAge) and the longest wait for a snapshot (RepairTime) on top of it.
	inputHistory = 2048
	// maxUnacked is the most inputs in one payload. Honest peers stay within
	// twice the sum of the largest prediction and the largest delay.
	maxUnacked = 2*(MaxRollbackLimit+MaxDelay) + 10
	// inputRoom is the most bytes of input in one payload, which then fits the narrowest tunnels. It
	// holds 22 of the largest inputs, all different.
	inputRoom = 840
	// Payloads above largePayload, which only large inputs make, are spaced out to keep to
	// largeBytesPerSecond. That leaves room for reports within a stock relay's allowance.
	largePayload        = 400
	largeBytesPerSecond = 28_000
	// maxTick is 207 days of play at TickRate. Ticks from the network are held below it so
	// that no sum of two overflows.
	maxTick Tick = 1 << 30
)

// Options are the settings that a player may choose. The two sides need not
// choose alike, and the zero value is a good default.
type Options struct {
	// Delay is how long local input waits before it takes effect.
	Delay Delay
	// MaxRollback is how many ticks may be predicted before play stalls, up to
	// MaxRollbackLimit. Zero means DefaultMaxRollback; see also Lockstep.
	MaxRollback int
	// HashEvery is how many ticks pass between hashes sent, up to 256. Zero
	// means 15 hashes a second. Every hash covers all ticks so far, so a rarer
	// one is later, not blinder.
	HashEvery int
	// CountIn holds play for [ResumeCount] after an outage of two seconds or more,
	// so that it does not resume under a player who has looked away.
	CountIn bool
}

// Validate reports the first option that is out of range.
func (o Options) Validate() error {
	switch {
	case o.MaxRollback < Lockstep || o.MaxRollback > MaxRollbackLimit:
		return fmt.Errorf("the prediction limit is %d ticks; it must be from 1 to %d", o.MaxRollback, MaxRollbackLimit)
	case o.HashEvery < 0 || o.HashEvery > maxHashEvery:
		return fmt.Errorf("HashEvery is %d; it must be from 1 to %d", o.HashEvery, maxHashEvery)
	}
	return o.Delay.validate()
}

// Config describes one side of a match. Its functions are called from within
// the session's methods, and must neither change nor keep the state they are
// shown, Tamper excepted.
type Config[S any, I Input] struct {
	Options
	Game   Game[S, I]
	Player Player
	// Input returns the local player's next input, given the newest state. Step gets
	// exactly what it returned, in order. It is called once a tick, but not in a stall,
	// and a few times more or fewer as the input delay is first filled and as it changes.
	Input func(state *S) I

	// Match tells apart successive matches on one channel. Payloads from the
	// last seven are recognised and refused.
	Match uint32
	// RoundTrip, if a guest knows it, lets play start a round trip sooner. The host's session must be running already.
	RoundTrip time.Duration
	// OnConfirm, if set, is given each tick once both inputs are known for
	// good: the inputs that led to it, and its state and hash.
	OnConfirm func(tick Tick, inputs [2]I, state *S, hash uint64)
	// Tamper, if set, may corrupt each state as it is simulated, to try desync repair.
	Tamper func(tick Tick, state *S)
	// Stopwatch, if set, times re-simulation for Stats. It affects nothing else.
	Stopwatch func() time.Duration
}

// Validate reports the first thing that is missing or out of range.
func (c Config[S, I]) Validate() error {
	switch {
	case c.Game == nil:
		return errors.New("the configuration has no Game")
	case c.Input == nil:
		return errors.New("the configuration has no Input function")
	case c.Player > Guest:
		return fmt.Errorf("there is no player %d; use Host or Guest", c.Player)
	}
	return errors.Join(c.Options.Validate(), traits.Check[S, I](c.Game))
}
