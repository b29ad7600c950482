package p2p

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/deal"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Leaving: the goodbyes. With Config.Stay, what would have ended a host's seat only parts
// it from this guest, and it then waits for the next on the same code.

const (
	// byePatience is how long a Bye is repeated to a silent player: eight tries.
	byePatience = 800 * time.Millisecond
	// resultPatience replaces it after a finished match, whose last inputs the
	// peer, the referee and spectators may all be waiting for. No goodbye takes longer.
	resultPatience = 2 * time.Second
)

// Leave gives up the seat and tells the other player. Keep the seat running
// until Done, which takes at most four seconds and usually one round trip.
func (s *Seat[S, I]) Leave() { s.move(quit) }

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

func (s *Seat[S, I]) stopReaching() {
	s.room.Post(s.turn.Now, s.reach.Stop())
}

func (s *Seat[S, I]) sayGoodbye() {
	// A host who parts from its guest ends their match, even one that it had yet to rejoin.
	bye := protocol.Bye{Playing: s.match != nil || s.parted != nil}
	if why := cmp.Or(s.parted, s.failure); why != nil {
		bye.Reason = string(why.Reason)
	}
	s.meeting.SayBye(bye)
}

// allTold reports whether the goodbye has arrived, and after a result whether
// the referee has that too; or whether there is no more time for either.
func (s *Seat[S, I]) allTold() bool {
	refereeHasAll := !s.in(ticking...) || s.match.repair.Reported(s.relay())
	arrived := s.meeting.ByeArrived() && refereeHasAll
	// A lost goodbye costs the other player a long wait, so one who can be heard is given more tries.
	peerSilent := s.turn.Waited(s.meeting.Heard(), byePatience)
	givenUp := peerSilent && s.phaseLasted(s.patience())
	return arrived || givenUp || s.phaseLasted(resultPatience)
}

// patience is how long each step of the way out may take.
func (s *Seat[S, I]) patience() time.Duration {
	if s.match != nil && s.match.session.Over() {
		return resultPatience
	}
	return byePatience
}

func (s *Seat[S, I]) leaveRoom() {
	if s.allTold() {
		s.meeting.Disconnect()
		s.room.Leave(s.turn.Now)
		s.move(saidGoodbye)
	}
}

func (s *Seat[S, I]) awaitDesertion() {
	if own := s.room.OwnStats(); s.phaseLasted(s.patience()) || own.Players+own.Spectators == 0 {
		s.move(deserted)
	}
}

func (s *Seat[S, I]) hearBye(bye protocol.Bye) *Failure {
	// An attempt to rejoin that fails does not end the match: the next may succeed.
	peerHadMatch := s.in(playing, finished, lingering, seeingOff) || s.meeting.PeerRejoins()
	if !bye.Playing && peerHadMatch {
		return nil
	}
	s.meeting.HearBye(s.turn.Now, bye)
	switch reason := Reason(bye.Reason); {
	case reason == SentAway && s.player == rollback.Guest:
		return failf(SentAway, "the host sent you away")
	case s.in(beforeMatch...) && s.expectsPeer():
		return departure(bye)
	case s.in(beforeMatch...):
		s.dismissPeer(departure(bye))
	case s.in(starting, playing) && shared[reason] != "":
		return sharedFailure(reason)
	}
	return nil
}

// awaitDeparture notices, after a result, that the other player has left or has been lost.
func (s *Seat[S, I]) awaitDeparture() *Failure {
	lost := s.turn.Waited(s.meeting.Heard(), OutageLimit)
	if !lost && !s.meeting.PeerLeft() {
		return nil
	}
	if !s.stays() {
		s.tell(PeerLeft{})
		s.move(quit)
		return nil
	}
	if lost {
		return sharedFailure(Timeout)
	}
	return failf(PeerQuit, "the other player left")
}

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

// reopenSeat forgets the guest, once all have been told, and waits for another.
func (s *Seat[S, I]) reopenSeat() {
	// A guest can finish and leave between two of the program's looks, and the match must not go before its last state is seen.
	resultUnseen := slices.ContainsFunc(s.events, func(e Event) bool { _, is := e.(Finished); return is })
	if !s.allTold() || resultUnseen && !s.phaseLasted(resultPatience) {
		return
	}
	s.tellVacated(s.parted)
	s.memo.ForgetGuest()
	s.meeting.Reopen()
	s.presentRoster()

	s.match, s.parted, s.votes = nil, nil, deal.Votes{}
	s.forgetChannel()
	s.dealer.Cancel()
	s.dealer.Prepare(s.memo.Match + 1)
	s.move(saidGoodbye)
}
