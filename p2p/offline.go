package p2p

import (
	"crypto/rand"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/deal"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Local is a match at one machine, with no network: on a couch, or against a bot. It
// is a [View], whose events are Started and Finished. It is not safe for concurrent use.
type Local[S any, I rollback.Input] struct {
	cfg    Config[S, I]
	second func(state *S) I
	paced  playhead.Paced[S, I]
	events []Event
	left   bool
}

// Offline sets up a match as a host would, from cfg's Game and Wish. The first input
// is cfg.Input's and the other is second's. Its Journal is told of the match, too.
func Offline[S any, I rollback.Input](cfg Config[S, I], second func(state *S) I) (*Local[S, I], error) {
	if err := cfg.validate(); err != nil {
		return nil, asFailure(err)
	}
	if second == nil {
		return nil, failf(BadConfig, "there is no input function for the second player")
	}
	opening, err := deal.New(cfg.Game, rand.Reader).StartAlone(cfg.Wish)
	if err != nil {
		return nil, asFailure(err)
	}
	l := &Local[S, I]{cfg: cfg, second: second}
	l.paced.Jump(playhead.Opening(cfg.Game, &opening))
	started := Started{Match: 1, ID: secure.Uint64(rand.Reader)}
	if cfg.Journal != nil {
		cfg.Journal.Begin(started, l.State())
	}
	l.events = []Event{started}
	l.tellResult()
	return l, nil
}

// Update plays what is due, as [Conn.Update] does. To pause, stop calling it.
func (l *Local[S, I]) Update() *Local[S, I] {
	l.paced.Frame(time.Now(), l.playTick)
	return l
}

func (l *Local[S, I]) playTick() (played bool) {
	if l.left || l.paced.Over() {
		return false
	}
	inputs := [2]I{l.cfg.Input(l.State()), l.second(l.State())}
	hash := l.paced.Step(inputs)
	if l.cfg.Journal != nil {
		l.cfg.Journal.Confirm(l.Tick(), inputs, l.State(), hash)
	}
	l.tellResult()
	return true
}

func (l *Local[S, I]) tellResult() {
	if l.paced.Over() {
		l.events = append(l.events, Finished{Tick: l.Tick(), Hash: l.cfg.Game.Hash(l.State())})
	}
}

// State implements [View].
func (l *Local[S, I]) State() *S { return l.StateAt(l.Tick()) }

// Tick implements [View].
func (l *Local[S, I]) Tick() rollback.Tick { return l.paced.Tick() }

// Confirmed implements [View]. It is Tick.
func (l *Local[S, I]) Confirmed() rollback.Tick { return l.Tick() }

// StateAt implements [View].
func (l *Local[S, I]) StateAt(tick rollback.Tick) *S { return l.paced.StateAt(tick) }

// Fraction implements [View].
func (l *Local[S, I]) Fraction() float64 { return l.paced.Fraction() }

// Effects implements [View].
func (l *Local[S, I]) Effects() []rollback.Effect[any] { return l.paced.Effects() }

// Events implements [View].
func (l *Local[S, I]) Events() (events []Event) {
	events, l.events = l.events, nil
	return events
}

// Leave implements [View].
func (l *Local[S, I]) Leave() { l.left = true }

// Done implements [View].
func (l *Local[S, I]) Done() bool { return l.left }

// Err implements [View]. It is nil.
func (l *Local[S, I]) Err() error { return nil }
