package referee

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/ring"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// dealer is what the public package shows as Dealer.
type dealer interface {
	Deal(wish []byte, seed uint64) (setup []byte, err error)
}

// Game is a [rollback.Game] with its types hidden, so that one relay can
// referee many. Make one with [For].
type Game struct {
	name    string
	version uint16
	dealer  dealer
	rate    traits.Rate
	large   bool
	problem error
	load    func(checkpoint rollback.Snapshot) (simulation, error)
	newLog  func(ticks int) inputLog
}

// For wraps game for a relay, which refuses it if it is nil or fails [Game.Check].
func For[S any, I rollback.Input](game rollback.Game[S, I]) Game {
	if game == nil {
		return Game{}
	}
	g := Game{load: func(checkpoint rollback.Snapshot) (simulation, error) {
		head, err := playhead.New(game, checkpoint)
		return typed[S, I]{head}, err
	}}
	g.newLog = func(ticks int) inputLog { return &typedLog[I]{ring.New[rollback.Tick, [2]I](ticks)} }
	g.name, g.version = game.ID()
	g.dealer, _ = game.(dealer)
	g.rate, g.large = traits.RateOf(game), traits.Large(game)
	g.problem = traits.Check[S, I](game)
	return g
}

// Check reports what the game says of itself that cannot be honoured.
func (g Game) Check() error { return g.problem }

// ID returns the game's name and rules version.
func (g Game) ID() (name string, version uint16) { return g.name, g.version }

// TicksPerSecond returns the game's rate.
func (g Game) TicksPerSecond() int { return int(g.rate) }

// Large reports whether the game is a [rollback.Sizer] whose state may take more
// than 16 KiB. A relay deals such a game, but cannot referee it.
func (g Game) Large() bool { return g.large }

// history returns how many ticks of inputs and hashes a referee keeps: enough
// for the oldest dispute, and for a spectator as far behind.
func (g Game) history() int {
	return ring.SizeFor(g.rate.Ticks(rollback.RepairTime+time.Second) + maxLead)
}

// Deal returns the set-up for a match.
func (g Game) Deal(wish []byte, seed uint64) ([]byte, error) {
	if g.dealer == nil {
		return wish, nil
	}
	return g.dealer.Deal(wish, seed)
}

// simulation is a [playhead.Playhead] of any game.
type simulation interface {
	step(inputs [2]input.Packed) rollback.Running
	Over() bool
	Snapshot() rollback.Snapshot
}

type typed[S any, I rollback.Input] struct {
	*playhead.Playhead[S, I]
}

func (t typed[S, I]) step(inputs [2]input.Packed) rollback.Running {
	pair, _ := input.UnpackPair[I](inputs) // they have been through the log
	t.Step(pair)
	return t.Running
}

// inputLog holds a match's recent inputs. It keeps them in their own type, which is often a few bytes.
type inputLog interface {
	put(tick rollback.Tick, inputs [2]input.Packed)
	at(tick rollback.Tick) (inputs [2]input.Packed, ok bool)
}

type typedLog[I rollback.Input] struct {
	ring ring.Ring[rollback.Tick, [2]I]
}

func (l *typedLog[I]) put(tick rollback.Tick, inputs [2]input.Packed) {
	*l.ring.Claim(tick), _ = input.UnpackPair[I](inputs)
}

func (l *typedLog[I]) at(tick rollback.Tick) (inputs [2]input.Packed, ok bool) {
	pair := l.ring.At(tick)
	if pair == nil {
		return inputs, false
	}
	return input.PackPair(*pair), true
}
