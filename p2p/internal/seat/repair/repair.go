// Package repair takes one match's desyncs from mismatch to snapshot, and keeps
// the relay's referee up to date so that it can rule on them.
//
// Each player who sees a mismatch tells the other, and the referee in every
// report. The referee sends both a ruling. A player restores it if they can
// vouch for it, or once the other player has. If neither can, or no ruling
// comes, the host rules from a fresh simulation.
//
// Outside a dispute it must never take a snapshot, so nobody can alter a healthy
// match. While a separate relay can be heard, it must never take one on the
// host's word alone.
package repair

import (
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Session is what a repair needs of a [rollback.Session], which hides the game's state from it.
type Session[I rollback.Input] interface {
	Confirmed() rollback.Tick
	Over() bool
	InputsAt(rollback.Tick) (inputs [2]I, ok bool)
	Base() (tick rollback.Tick, running rollback.Running, agreed bool)
	Epoch() rollback.Epoch
	Mismatch() (rollback.Mismatch, bool)
	HearMismatch(rollback.Mismatch) error
	Simulate(rollback.Tick) rollback.Snapshot
	Vouches(rollback.Snapshot) bool
	Restore(rollback.Snapshot) error
}

// Relay is what the seat knows of the relay at the moment.
type Relay struct {
	protocol.Admitted
	// InRoom says that the seat has its place there, and Idle that all it sent reliably has arrived.
	InRoom, Idle bool
	Silent       bool
	// Refusing says that it answers, but has not given this player their place back.
	Refusing bool
}

// Separate reports whether the match has a referee that is neither player, heard or not.
func (r Relay) Separate() bool { return r.Referees && !r.Embedded }

// ThirdParty reports whether a referee that is neither player can be heard. It
// may be in no state to rule, but a dishonest host can bring that about at will.
func (r Relay) ThirdParty() bool {
	answers := !r.Silent || r.Refusing
	return r.Separate() && answers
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
	// BadSnapshot means that the host's snapshot cannot be played.
	BadSnapshot
	// Unvouched means that the host has gone on from a state that neither this player nor a third party bears out.
	Unvouched
)

// Restored describes a snapshot that has ended a dispute.
type Restored struct {
	protocol.Repaired
	// ByRelay says that it is the relay's ruling, as this player heard it from the relay.
	ByRelay bool
	// Unvouched says that it was taken on the other player's word alone.
	Unvouched bool
	// Reference is, if the snapshot is too large for a message, the last state that both players agreed on.
	Reference rollback.Snapshot
}

// Ready is what a step of a repair has for the seat.
type Ready struct {
	// Tell is for the other player, in order.
	Tell []wire.Message
	// Opened is set when a dispute opens, and Restored when it ends. No step does both.
	// The other player must be told of what was restored too, after Tell.
	Opened   *rollback.Mismatch
	Restored *Restored
	Verdict  Verdict
}

// Repair looks after one match.
type Repair[I rollback.Input] struct {
	session Session[I]
	match   protocol.Match
	player  rollback.Player
	window  rollback.Tick // rollback.RepairTime

	reporter reporter
	dispute  *dispute        // nil unless a desync awaits repair
	recent   []rollback.Tick // the desyncs within a window of the last
	// stoodIn is the desync that a host ruled on in place of a separate relay, until the hashes agree again.
	stoodIn *rollback.Mismatch
	ready   Ready
}

// New returns the repair of a match that has just opened.
func New[I rollback.Input](session Session[I], match protocol.Match, player rollback.Player, rate traits.Rate) *Repair[I] {
	base, _, _ := session.Base()
	return &Repair[I]{session: session, match: match, player: player, window: rollback.Tick(rate.Ticks(rollback.RepairTime)), reporter: reporter{next: base}}
}

// Disputed reports whether a desync awaits repair.
func (r *Repair[I]) Disputed() bool { return r.dispute != nil }

func (r *Repair[I]) tell(message wire.Message) { r.ready.Tell = append(r.ready.Tell, message) }

func (r *Repair[I]) takeReady() Ready {
	ready := r.ready
	r.ready = Ready{}
	return ready
}
