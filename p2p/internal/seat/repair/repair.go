// Package repair takes one match's desyncs from mismatch to snapshot, and keeps
// the relay's referee up to date so that it can rule on them.
//
//	each player:  tells the other, and the referee, the tick at which it saw the hashes differ
//	each player:  simulates afresh to the later of the two ticks, and sends the other that state's digest
//	the referee:  does the same, and sends both players the state
//	each player:  decides by the rule in rule.go
//
// Outside a dispute it must never take a snapshot, so nobody can alter a healthy match.
package repair

import (
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Relay is what the seat knows of the relay at the moment.
type Relay struct {
	// Separate says that this player came in by its name, and that it does not say it is inside the host.
	Separate bool
	// Referees says that it has the game, and can hold its state.
	Referees bool
	// InRoom says that the seat has its place there, and Idle that all it sent reliably has arrived.
	InRoom, Idle bool
	Silent       bool
}

// Verdict is why a match cannot go on.
type Verdict uint8

const (
	// PlayOn means that it can.
	PlayOn Verdict = iota
	// InputsDiffer means that the players disagree about what was pressed.
	InputsDiffer
	// Persists means that the desync keeps coming back, or was never repaired.
	Persists
	// BuildsDiffer means that the players' fresh states differ, and no relay decides between them.
	BuildsDiffer
)

// Restored describes a snapshot that has ended a dispute.
type Restored struct {
	Snapshot rollback.Snapshot
	// ByRelay says that it is the relay's, and Overruled that this player had computed another.
	ByRelay, Overruled bool
	// Wrong says, for each player, whether their live state was.
	Wrong      [2]bool
	RelayWrong bool
}

// Ready is what a step of a repair has for the seat.
type Ready struct {
	// Tell is for the other player, in order.
	Tell []wire.Message
	// Opened is set when a dispute opens, and Restored when it ends. No step does both.
	Opened   *rollback.Mismatch
	Restored *Restored
	Verdict  Verdict
}

// Repair looks after one match.
type Repair[S any, I rollback.Input] struct {
	game    rollback.Game[S, I]
	session *rollback.Session[S, I]
	match   protocol.Match
	player  rollback.Player
	window  rollback.Tick // rollback.RepairTime

	reporter reporter
	dispute  *dispute        // nil unless a desync awaits repair
	recent   []rollback.Tick // the desyncs within a window of the last
	ready    Ready
}

// New returns the repair of a match that has just opened.
func New[S any, I rollback.Input](game rollback.Game[S, I], session *rollback.Session[S, I], match protocol.Match, player rollback.Player) *Repair[S, I] {
	return &Repair[S, I]{
		game: game, session: session, match: match, player: player,
		window:   rollback.Tick(traits.RateOf(game).Ticks(rollback.RepairTime)),
		reporter: reporter{next: session.Confirmed()},
	}
}

// Disputed reports whether a desync awaits repair.
func (r *Repair[S, I]) Disputed() bool { return r.dispute != nil }

func (r *Repair[S, I]) tell(message wire.Message) { r.ready.Tell = append(r.ready.Tell, message) }

func (r *Repair[S, I]) takeReady() Ready {
	ready := r.ready
	r.ready = Ready{}
	return ready
}
