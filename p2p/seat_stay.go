package p2p

import (
	"errors"

	"github.com/backtrack-game/backtrack/p2p/internal/placard"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/deal"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// With Config.Stay, a host outlasts its guests. What would have ended the seat
// only parts it from this guest, and it then waits for the next on the same code.

func (s *Seat[S, I]) stays() bool { return s.cfg.Stay && s.player == rollback.Host }

// hadEarlierGuest reports whether this host has opened the seat again, before a crash or since.
// A former guest still has a roster that names them, so only the host's word on the seat counts.
func (s *Seat[S, I]) hadEarlierGuest() bool { return s.meeting.Reopened() || s.memo.Before > 0 }

func (s *Seat[S, I]) partFromGuest(why *Failure) {
	s.parted = why
	if s.stays() {
		s.move(lostGuest)
	} else {
		s.Leave()
	}
}

func (s *Seat[S, I]) tellVacated(why *Failure) {
	s.tell(Vacated{Reason: why.Reason, Message: why.Message})
}

// SendAway parts a host from its guest, who fails with [SentAway]. With
// Config.Stay the seat then opens again, and otherwise the host leaves too. The
// guest can come back by the same code.
func (s *Seat[S, I]) SendAway() error {
	if s.player != rollback.Host || !s.in(met...) {
		return errors.New("only a host can send a player away, and only when it has a guest")
	}
	s.partFromGuest(failf(SentAway, "you sent the other player away"))
	return nil
}

// reopenSeat forgets the guest, once all have been told, and waits for another.
func (s *Seat[S, I]) reopenSeat() {
	if !s.allTold() {
		return
	}
	s.tellVacated(s.parted)
	s.memo.forgetGuest()
	s.meeting.Reopen()
	s.presentRoster()

	s.match, s.parted, s.votes = nil, nil, deal.Votes{}
	s.forgetChannel()
	s.dealer.Cancel()
	s.dealer.Prepare(s.memo.Match + 1)
	s.move(saidGoodbye)
}

// postPlacard keeps the relay's placard for spectators up to date. A host with nothing to say posts none.
func (s *Seat[S, I]) postPlacard() {
	if s.player != rollback.Host {
		return
	}
	if guestIsReturning := s.in(inMatch...) && !s.meeting.Greeted(); guestIsReturning {
		return
	}
	present := placard.Placard{Names: [2]string{s.cfg.Name, s.meeting.Peer().Greeting.Name}}
	present.SeatOpen = s.stays() && s.in(waiting) && !s.expectsPeer()
	if present != s.told.placard && s.room.Idle() {
		s.told.placard = present
		s.room.SendReliably(placard.Seal(present, s.route.WatchKeys, s.route.Rand))
	}
}
