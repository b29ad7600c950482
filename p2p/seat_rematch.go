package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Rematch asks for another match on the same link, which starts once both
// players have asked. A host's wish, unless nil, replaces Config.Wish.
func (s *Seat[S, I]) Rematch(wish []byte) error {
	m := s.match
	if m == nil || !m.finished || s.ending != nil {
		return errors.New("a rematch needs a finished match, and the other player still there")
	}
	if wish != nil && s.player == rollback.Host {
		if _, err := s.dealHere(wish); err != nil {
			return err
		}
		s.cfg.Wish = wish
	}
	m.wantsRematch = true
	return nil
}

// advanceRematch passes the player's wish on, once the referee has the end of
// this match for its spectators, and deals when both have asked.
func (s *Seat[S, I]) advanceRematch(now time.Time) {
	m := s.match
	if m.wantsRematch && s.peer.greeting != nil && s.peer.asked != m.setup.Match && (s.reported(now) || now.Sub(m.progress.at) >= resultPatience) {
		s.peer.asked = m.setup.Match
		s.link.SendReliably(&protocol.Rematch{Match: m.setup.Match})
	}
	if s.player == rollback.Host && s.deal == nil && s.peer.asked == m.setup.Match && s.peer.rematchAfter == m.setup.Match {
		s.deal = &deal{match: m.setup.Match + 1}
	}
}

func (s *Seat[S, I]) hearRematch(message []byte) {
	var rematch protocol.Rematch
	if wire.Unmarshal(message, &rematch) && rematch.Match > s.peer.rematchAfter {
		s.peer.rematchAfter = rematch.Match
		s.events.add(RematchOffered{})
	}
}
