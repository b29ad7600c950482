package p2p

import (
	"cmp"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A host who comes back after a crash must first learn what it was doing. Its
// own memo knows, if it has one, and so does a relay that has kept the room.

// hadPlayed reports whether this seat is a host that was in a match before a crash.
func (s *Seat[S, I]) hadPlayed() bool {
	return s.route.Resume && s.memo.played()
}

// recall takes the relay's word about the guest's seat, as a resumed host first enters.
func (s *Seat[S, I]) recall() *Failure {
	grant := s.room.Grant()
	if grant.Seating == protocol.SeatGivenUp {
		return failf(MatchOver, "the match is over: the other player has left; start a new game")
	}
	// A memo that knows the guest also knows whether they had only met. One that
	// knows of an earlier guest outranks a relay, which may have taken them back.
	memoKnowsSeat := s.memo.seated() || s.hadEarlierGuest()
	unknownGuest := grant.Seating == protocol.SeatHeld && !memoKnowsSeat
	if unknownGuest {
		s.memo.Match = max(s.memo.Match, s.memo.Before+1) // a first match, at the least
	}
	if !s.hadPlayed() {
		s.dealer.Prepare(s.memo.Match + 1)
	}
	return nil
}

// peerPatience is how long to wait for a player who should be in the room. One
// whose seat the relay still holds may have crashed too, and one who must find
// the host by its internet code takes a while. One who has greeted may be in an
// engine that is loading a level. A relay that has lately been away may have
// kept them out, and forgotten their seat. All get a match's own limit.
func (s *Seat[S, I]) peerPatience() time.Duration {
	wasInLobby := s.memo.seated() && !s.memo.played()
	seatHeld := s.room.Grant().Seating == protocol.SeatHeld || wasInLobby
	relayWasAway := !s.turn.Waited(s.room.Faltered(), OutageLimit)
	if seatHeld || relayWasAway || s.room.OwnRelay() || s.meeting.Greeted() {
		return OutageLimit
	}
	return meetPatience
}

// recoverMatch is for a host whose guest has lost the match too. It takes the
// match up from the relay's snapshot, and hands it over as a survivor would.
// If no snapshot comes, it deals a new match on the same terms.
func (s *Seat[S, I]) recoverMatch() *Failure {
	checkpoint := s.rejoin.checkpoint
	if s.awaitsCheckpoint() {
		return nil
	}
	if checkpoint == nil {
		s.tellMatchLost()
		s.move(gaveUpMatch)
		return nil
	}
	tick := checkpoint.Snapshot.Tick
	// The referee rules once in each epoch. No match has had as many epochs as ticks.
	record := rollback.Handover[I]{Epoch: rollback.Epoch(tick) + 1, Base: checkpoint.Snapshot, Since: tick, Tick: tick}
	s.seatGuest()
	setup := protocol.Setup{Match: checkpoint.Match, ID: cmp.Or(s.memo.ID, secure.Uint64(s.route.Rand)), Roster: s.meeting.Roster()}
	if failure := s.resumeMatch(setup, record, origin{source: FromRelay}); failure != nil {
		return failure
	}
	return s.handOver()
}

func (s *Seat[S, I]) tellMatchLost() {
	s.tell(Notice{MatchLost, "both players lost the match, and the relay does not have it, so a new one starts"})
}
