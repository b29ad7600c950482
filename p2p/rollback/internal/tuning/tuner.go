// Package tuning makes rollback feel good: it says when a tick is due, how long
// input is delayed, and when a payload is worth sending.
//
// It takes numbers and returns numbers. It never sees a state or an input, so no
// mistake in it can make two players disagree. Each file has one part, and the
// parts know nothing of each other: only the [Tuner] carries figures between them.
package tuning

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// usualTick is a tick at 60 a second. A span that is given in these is as long at any other rate.
const usualTick = time.Second / time.Duration(traits.UsualRate)

// Config is what a [Tuner] must know of its session.
type Config struct {
	Rate traits.Rate
	// Host is set for the side that is told the moment of tick 0.
	Host bool
	// RoundTrip, unless zero, stands in for one that has yet to be measured.
	RoundTrip time.Duration
	// MaxRollback is how many ticks may be predicted: none, in lockstep.
	MaxRollback int
	// OwnPrediction is set if the game may guess wrong about an input that has not changed.
	OwnPrediction bool
	// HashEvery is how many ticks pass between hashes sent.
	HashEvery int
	// CountIn asks for play to be held after a long outage.
	CountIn bool
}

func (c Config) lockstep() bool { return c.MaxRollback == 0 }

// Tuner paces one session. Each time the session runs, it calls Wake or Frame. Then, for as
// long as TakeTick says so, it tries to play a tick, and reports Played, Stalled or Held.
type Tuner struct {
	cfg    Config
	period time.Duration

	clock    clock
	start    start
	meter    meter
	sync     timeSync
	freezes  freezeLog
	catchUp  catchUp
	delay    inputDelay
	sendRate sendRate
	countIn  countIn
}

// New returns the tuner of a match that is yet to start, with an automatic delay.
func New(cfg Config) Tuner {
	return Tuner{
		cfg:      cfg,
		period:   cfg.Rate.Period(),
		clock:    clock{period: cfg.Rate.Period()},
		meter:    newMeter(cfg.Rate, cfg.RoundTrip),
		sync:     newTimeSync(cfg.Rate),
		delay:    inputDelay{rate: cfg.Rate, lockstep: cfg.lockstep()},
		sendRate: sendRate{quietTicks: cfg.Rate.Ticks(quietGap), hashEvery: cfg.HashEvery},
	}
}

// Wake opens a run by a caller who comes back at NextWake. It reports whether play has just begun.
func (t *Tuner) Wake(now time.Time) (begins bool) {
	t.clock.wake()
	return t.wind(now)
}

// Frame is Wake for a caller who comes once a frame.
func (t *Tuner) Frame(now time.Time) (begins bool) {
	t.clock.frame(now)
	return t.wind(now)
}

// wind sets the clock at the start, and after a pause.
func (t *Tuner) wind(now time.Time) (begins bool) {
	begins = !t.start.begun && t.start.due(now)
	if begins {
		t.start.begun, t.clock.next = true, t.start.at
		t.delay.begin(t.meter.trip)
	}
	if pause := t.clock.skipPause(now); pause > 0 {
		t.stand(now, pause)
	}
	return begins
}

// NextWake returns when there is next something to do.
func (t *Tuner) NextWake() time.Time {
	if !t.start.begun && t.start.known() && t.start.at.Before(t.clock.next) {
		return t.start.at
	}
	return t.clock.next
}

// Started reports whether play has begun. The clock ticks before that too, so that payloads flow.
func (t *Tuner) Started() bool { return t.start.begun }

// StartNow starts play without a countdown, for a player who rejoins.
func (t *Tuner) StartNow(now time.Time) { t.start.at = now }

// MayWait reports whether a tick that lacks an input should wait for it, rather than stall. It may
// until the next is due, which is returned. A frame cannot, and once play stands still there is no point.
func (t *Tuner) MayWait(now time.Time) (until time.Time, may bool) {
	until = t.clock.next.Add(t.period)
	return until, !t.clock.framed() && t.freezes.standing == 0 && !now.Before(t.clock.next) && now.Before(until)
}

// TakeTick reports whether a tick is due, and if so moves the clock past it.
func (t *Tuner) TakeTick(now time.Time) bool {
	if !t.clock.take(now) {
		return false
	}
	if hostIsThere := t.meter.samples > 0 || t.cfg.RoundTrip > 0; !t.cfg.Host && hostIsThere {
		t.start.propose(now, t.meter.trip.mean, t.leastNotice())
	}
	return true
}

// leastNotice is two ticks, for three payloads. Waiting for frames makes up one of them.
func (t *Tuner) leastNotice() time.Duration {
	if t.clock.framed() {
		return t.period
	}
	return 2 * t.period
}

// Played notes that the tick was played, and sets its length: much shorter
// while catching up, and otherwise as time sync would have it.
func (t *Tuner) Played() {
	t.freezes.played()
	if gain := t.catchUp.gain(t.period); gain > 0 {
		t.sync.gained(gain)
		t.clock.played(-gain)
	} else {
		t.clock.played(t.sync.stretch())
	}
}

// Stalled notes that the tick could not be played.
func (t *Tuner) Stalled(now time.Time) {
	if t.cfg.lockstep() {
		return // a wait is then routine, and leaves nobody ahead
	}
	if peerMayBeCounting := t.countIn.left(now) > 0; !peerMayBeCounting {
		t.freezes.blameLink(now, t.period)
	}
	t.stand(now, t.period)
}

// Held notes that the tick was not played, because of the count-in.
func (t *Tuner) Held(now time.Time) { t.stand(now, t.period) }

func (t *Tuner) stand(now time.Time, longer time.Duration) {
	t.freezes.stand(now, longer)
	t.catchUp.cancel()
}

// ResumesIn returns how much is left of the count-in, or zero outside one.
func (t *Tuner) ResumesIn(now time.Time) time.Duration {
	if !t.cfg.CountIn {
		return 0
	}
	return t.countIn.left(now)
}

// TickTimes returns when the newest tick that was played began, and when it ends.
func (t *Tuner) TickTimes() (from, until time.Time) { return t.clock.playedFrom, t.clock.playedUntil }

// SetDelay asks for an input delay of so many ticks, or if that is not fixed, an automatic one.
func (t *Tuner) SetDelay(ticks int, fixed bool) { t.delay.wanted, t.delay.fixed = ticks, fixed }

// NextDelay returns the input delay for the tick being played. Call it once for each.
func (t *Tuner) NextDelay() int {
	now := t.clock.last
	return t.delay.next(t.meter.trip, t.freezes.recent(now), t.freezes.unstable(now))
}

// Figures are the tuner's share of a session's statistics, which says what each means.
type Figures struct {
	RTT, Jitter, Ahead time.Duration
	Loss, RecentLoss   float64
	Delay              int
}

// Figures returns them as they stand.
func (t *Tuner) Figures() Figures {
	return Figures{
		RTT: t.meter.trip.mean, Jitter: t.meter.trip.jitter, Ahead: t.sync.ahead(),
		Loss: t.meter.loss(), RecentLoss: t.meter.recentLoss(), Delay: t.delay.ticks,
	}
}
