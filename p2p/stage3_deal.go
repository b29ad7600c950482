package p2p

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Dealing: from the players' wishes to a match's set-up, and from a result to a rematch.

// SetWish replaces Config.Wish for the matches that are yet to be set up. After an error the last wish stands.
func (s *Seat[S, I]) SetWish(wish []byte) error {
	wish = bytes.Clone(wish) // the caller may use it again
	switch unopened := s.dealer == nil; {
	case unopened:
		// It is tried when the seat is opened.
	case s.player == rollback.Host:
		if err := s.dealer.SetWish(wish); err != nil {
			return err
		}
	case (s.dealer.Negotiates() || s.cfg.Lobby) && len(wish) > protocol.MaxState:
		return fmt.Errorf("the wish takes %d bytes, and at most %d can be sent", len(wish), protocol.MaxState)
	}
	s.memo.Wish = wish
	return nil
}

// Wish returns this player's wish as it stands. For a host who has resumed, that is
// the one that the room had, and not Config.Wish. It must not be changed.
func (s *Seat[S, I]) Wish() []byte { return s.memo.Wish }

// GuestWish returns to a host the guest's wish as it stands, or nil. A guest sends it in a
// lobby, and at any time if the game is a [Negotiator]. It is a stranger's bytes, and must not be changed.
func (s *Seat[S, I]) GuestWish() []byte { return s.guestWish }

// Start ends the lobby, and starts the first match. Only the host can. A wish,
// unless nil, replaces Config.Wish.
func (s *Seat[S, I]) Start(wish []byte) error {
	if s.player != rollback.Host || !s.in(inLobby) {
		return errors.New("only a host can start a match, and only with a guest in its lobby")
	}
	if wish != nil {
		if err := s.SetWish(wish); err != nil {
			return err
		}
	}
	s.move(hostStarted)
	return nil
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

// exchangeWishes follows each greeting, and comes before each vote for a rematch.
func (s *Seat[S, I]) exchangeWishes() {
	if !s.dealer.Negotiates() {
		s.told.wish = nil // so that it goes again in a lobby
		return
	}
	switch both := s.meeting.PeerOptions().Negotiates; {
	case s.player == rollback.Guest && both:
		s.sendWish()
	case s.player == rollback.Guest:
		s.tell(Notice{WishIgnored, "the host's game does not take a guest's choices"})
	case !both:
		s.dealer.HearGuest(nil)
	}
}

// updateWish sends a guest's wish again when it has changed. It goes ahead of
// the program's next message, unless the link is backed up.
func (s *Seat[S, I]) updateWish() {
	wanted := s.in(inLobby) || s.dealer.Negotiates() && s.meeting.PeerOptions().Negotiates
	if s.player == rollback.Guest && wanted && !bytes.Equal(s.Wish(), s.told.wish) && !s.meeting.Busy() {
		s.sendWish()
	}
}

func (s *Seat[S, I]) sendWish() {
	s.told.wish = s.Wish()
	s.meeting.SendReliably(&protocol.GuestWish{Wish: s.Wish()})
}

func (s *Seat[S, I]) hearGuestWish(theirs protocol.GuestWish) {
	if s.player == rollback.Host {
		s.guestWish = theirs.Wish
	}
	if s.in(inLobby) && s.dealer.Negotiates() {
		// Any set-up dealt so far is of their last wish. Only Start deals again, so a guest cannot make work.
		s.dealer.Cancel()
	}
	s.dealer.HearGuest(theirs.Wish)
}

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

func (s *Seat[S, I]) tellRefusedWish() {
	if err := s.dealer.GuestRefused(); err != nil {
		s.tell(Notice{WishIgnored, "the other player's choices were left out: " + plain.Line(err.Error())})
	}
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
	s.keepLink() // so that it leaves ahead of the first payload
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
	s.openMatch(setup, session, "")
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
