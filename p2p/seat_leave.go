package p2p

import (
	"cmp"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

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

// patience is how long each step of the way out may take.
func (s *Seat[S, I]) patience() time.Duration {
	if s.match != nil && s.match.session.Over() {
		return resultPatience
	}
	return byePatience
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

// departure is the failure of a seat whose peer has said Bye too soon.
func departure(bye protocol.Bye) *Failure {
	if Reason(bye.Reason) == StateTooLarge {
		return sharedFailure(StateTooLarge)
	}
	if bye.Reason != "" {
		return failf(PeerQuit, "the other player's game gave up (%s)", bye.Reason)
	}
	if !bye.Playing {
		return failf(PeerQuit, "the other player left")
	}
	return failf(PeerQuit, "the other player left the match")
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
