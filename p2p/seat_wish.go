package p2p

import (
	"bytes"
	"fmt"

	"github.com/backtrack-game/backtrack/internal/plain"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Negotiator is a [rollback.Game] in which the guest has a say in the set-up too,
// such as a character. Without it the guest's Config.Wish is ignored.
type Negotiator interface {
	// Negotiate makes one wish of both players'. It runs on the host, before any
	// [referee.Dealer]. guest comes from the network. It is nil if the guest has
	// no wish, or had one that was refused, and nil must be accepted.
	Negotiate(host, guest []byte) (wish []byte, err error)
}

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
	case s.dealer.Negotiates() && len(wish) > MaxState:
		return fmt.Errorf("the wish takes %d bytes, and at most %d can be sent", len(wish), MaxState)
	}
	s.memo.Wish = wish
	return nil
}

// Wish returns this player's wish as it stands. For a host who has resumed, that is
// the one that the room had, and not Config.Wish. It must not be changed.
func (s *Seat[S, I]) Wish() []byte { return s.memo.Wish }

// exchangeWishes follows each greeting, and comes before each vote for a rematch.
func (s *Seat[S, I]) exchangeWishes() {
	if !s.dealer.Negotiates() {
		return
	}
	switch both := s.meeting.PeerOptions().Negotiates; {
	case s.player == rollback.Guest && both:
		s.told.wish = s.Wish()
		s.meeting.SendReliably(&protocol.GuestWish{Wish: s.Wish()})
	case s.player == rollback.Guest:
		s.tell(Notice{WishIgnored, "the host's game does not take a guest's choices"})
	case !both:
		s.dealer.HearGuest(nil)
	}
}

// updateWish sends a guest's wish again when it has changed. It goes ahead of
// the program's next message, unless the link is backed up.
func (s *Seat[S, I]) updateWish() {
	hasSay := s.player == rollback.Guest && s.meeting.PeerOptions().Negotiates
	if hasSay && !bytes.Equal(s.Wish(), s.told.wish) && !s.meeting.Busy() {
		s.exchangeWishes()
	}
}

func (s *Seat[S, I]) hearGuestWish(theirs protocol.GuestWish) {
	if s.in(gathering) {
		// Any set-up dealt so far is of their last wish. Only Start deals again, so a guest cannot make work.
		s.dealer.Cancel()
	}
	s.dealer.HearGuest(theirs.Wish)
}

func (s *Seat[S, I]) tellRefusedWish() {
	if err := s.dealer.GuestRefused(); err != nil {
		s.tell(Notice{WishIgnored, "the other player's choices were left out: " + plain.Line(err.Error())})
	}
}
