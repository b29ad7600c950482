package p2p

import (
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// dealAhead has the host's next set-up dealt. The first is dealt while the
// host waits, so that it costs the guest no time.
func (s *Seat[S, I]) dealAhead() *Failure {
	if s.in(dealing) && s.player == rollback.Host {
		s.dealer.Prepare(s.memo.Match + 1)
	}
	ask, err := s.dealer.Advance(&s.turn, s.room.Grant().Referees && !s.room.Silent())
	if err != nil {
		return failf(BadConfig, "%v", err)
	}
	s.tellRefusedWish()
	if ask != nil {
		s.room.SendReliably(ask)
	}
	return nil
}

func (s *Seat[S, I]) hearDealt(answer protocol.Dealt) {
	if err := s.dealer.Hear(answer); err != nil {
		s.tell(Notice{RelayRefused, fmt.Sprintf("the relay could not deal this match (%v), so the host does", err)})
	}
}

// sendSetup gives the guest the seat and starts a match, once one has been dealt.
func (s *Seat[S, I]) sendSetup() *Failure {
	setup, ok := s.dealer.Take()
	if !ok {
		return nil
	}
	s.seatGuest()
	setup.Roster = s.meeting.Roster()
	s.meeting.SendReliably(&setup)
	return s.startMatch(setup)
}

func (s *Seat[S, I]) hearSetup(setup protocol.Setup) *Failure {
	asked := s.player == rollback.Guest
	if s.in(finished) {
		last := s.match.setup.Match
		asked = asked && s.votes.Wants(last) && setup.Match == last+1
	}
	if !asked || !s.adoptRoster(setup.Roster) {
		return senseless()
	}
	return s.startMatch(setup)
}

func (s *Seat[S, I]) startMatch(setup protocol.Setup) *Failure {
	session, err := rollback.NewSession(s.sessionConfig(setup.Match), setup.Setup)
	if err != nil {
		return failf(ProtocolViolated, "the host's set-up cannot be played: %v", err)
	}
	s.openMatch(setup, session, "", nil)
	return nil
}

func (s *Seat[S, I]) sessionConfig(match protocol.Match) rollback.Config[S, I] {
	cfg := rollback.Config[S, I]{
		Options: s.cfg.Options, Game: s.cfg.Game, Player: s.player, Input: s.cfg.Input,
		Match: uint32(match), Tamper: s.cfg.Tamper, Stopwatch: s.route.Stopwatch,
	}
	if s.cfg.Journal != nil {
		cfg.OnConfirm = s.cfg.Journal.Confirm
	}
	return cfg
}

// Rematch asks for another match on the same link, which starts once both
// players have asked. A wish, unless nil, replaces Config.Wish.
func (s *Seat[S, I]) Rematch(wish []byte) error {
	if !s.in(finished) {
		return errors.New("a rematch needs a finished match, and the other player still there")
	}
	if wish != nil {
		if err := s.SetWish(wish); err != nil {
			return err
		}
	}
	s.votes.Cast(s.match.setup.Match)
	return nil
}

// countVotes passes the player's vote on, once the referee has the end of this
// match for its spectators, and starts a rematch when both have voted.
func (s *Seat[S, I]) countVotes() *Failure {
	m := s.match
	if !s.meeting.Greeted() || !s.votes.Wants(m.setup.Match) {
		return nil
	}
	if m.repair.Reported(s.relay()) || s.turn.Waited(m.progress.at, resultPatience) {
		if vote, owed := s.votes.Tell(); owed {
			s.exchangeWishes()
			s.meeting.SendReliably(&vote)
		}
	}
	if s.player != rollback.Host || !s.votes.Agreed(m.setup.Match) {
		return nil
	}
	s.dealer.Prepare(m.setup.Match + 1)
	if failure := s.dealAhead(); failure != nil {
		return failure
	}
	return s.sendSetup()
}

func (s *Seat[S, I]) hearRematch(vote protocol.Rematch) {
	if s.votes.Hear(vote) {
		s.tell(RematchOffered{})
	}
}
