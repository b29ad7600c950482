package relay

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A player may take the referee's state on its word. So that must never be one that
// the other player made up, and started the referee from. In play, a player's
// reports prove it within half a second. In a dispute they are asked for a checkpoint.

// provenTo reports whether m may be given the referee's state. The room must have a referee.
func (s *Server) provenTo(m *member) bool {
	// A spectator has no game to prove it by. A guest knows a relay inside the host for the host.
	takesHostsWord := m.role == protocol.Guest && s.embedded()
	if m.role == protocol.Watcher || takesHostsWord {
		return true
	}
	// The room's game is its host's word. By other rules, even a true checkpoint leads to a false state.
	return m.sharesRules && m.room.referee.Proven(rollback.Player(m.role))
}

// introduce tells the referee that m has taken a seat. If another had it before, the
// referee goes: that may have been the host under a second key, proving what it liked.
func (r *room) introduce(m *member) {
	last := r.players[m.role]
	r.players[m.role] = m.key
	changedHands := last != secure.PublicKey{} && last != m.key
	if changedHands {
		r.referee = nil
	} else if r.referee != nil {
		r.referee.Forget(rollback.Player(m.role))
	}
}

// needsProof reports whether a ruling would wait for m's checkpoint.
func (s *Server) needsProof(now time.Time, m *member) bool {
	r := m.room
	canRule := r.referee != nil && !r.resting() && r.referee.Standing() != referee.InputsDiffer
	return canRule && r.inDispute(now) && !s.provenTo(m)
}

// takeProof reports whether the referee could be compared with m's checkpoint. One that began later cannot.
func (s *Server) takeProof(now time.Time, m *member, checkpoint rollback.Snapshot) bool {
	r := m.room
	if !r.referee.Prove(rollback.Player(m.role), checkpoint) {
		return false
	}
	r.charge(now, int(r.referee.Tick()-checkpoint.Tick))
	if r.referee.Standing() == referee.Astray {
		s.stray(r)
	}
	return true
}
