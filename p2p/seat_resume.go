package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A host who comes back after a crash must first learn what it was doing. Its
// own memo knows, if it has one, and so does a relay that has kept the room.

// recovery is a host's request for the relay's record of a match that both players have lost.
type recovery struct {
	asked      time.Time // on the present channel
	checkpoint *protocol.Checkpoint
}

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

// recoverMatch is for a host whose guest has lost the match too. If the relay's record bears
// out what was saved here, it takes the match up and hands it over as a survivor would.
// Otherwise it deals a new match on the same terms.
func (s *Seat[S, I]) recoverMatch() *Failure {
	if s.awaitsCheckpoint() {
		return nil
	}
	if checkpoint, saved := s.recovery.checkpoint, s.memo.Saved; checkpoint != nil && saved != nil {
		record := recordOf[I](checkpoint)
		if start, err := rejoin.Verify(s.cfg.Game, saved, s.player, record); err == nil {
			s.seatGuest()
			setup := protocol.Setup{Match: s.memo.Match, ID: saved.MatchID, Roster: s.meeting.Roster()}
			if failure := s.resumeMatch(setup, record, start, FromRelay); failure != nil {
				return failure
			}
			return s.handOver()
		}
	}
	s.tellMatchLost()
	s.move(gaveUpMatch)
	return nil
}

// awaitsCheckpoint asks for the relay's record, once on each channel, and reports whether it may yet come.
func (s *Seat[S, I]) awaitsCheckpoint() bool {
	r, relay := &s.recovery, s.relay()
	if r.checkpoint != nil || !relay.Separate || !relay.Referees {
		return false
	}
	if r.asked.IsZero() {
		r.asked = s.turn.Now
		s.room.SendReliably(protocol.Signal(protocol.KindFetch))
	}
	return !s.turn.Waited(r.asked, protocol.RelayPatience)
}

func (s *Seat[S, I]) hearCheckpoint(checkpoint protocol.Checkpoint) {
	s.recovery.checkpoint = &checkpoint
}

func recordOf[I rollback.Input](checkpoint *protocol.Checkpoint) rollback.Handover[I] {
	record := rollback.Handover[I]{Base: checkpoint.Snapshot}
	for player, inputs := range checkpoint.Inputs {
		for _, input := range inputs {
			record.Inputs[player] = append(record.Inputs[player], I(input))
		}
	}
	record.Tick = min(record.End(rollback.Host), record.End(rollback.Guest))
	// The referee rules once in each epoch. No match has had as many epochs as ticks.
	record.Epoch = rollback.Epoch(record.Tick) + 1
	return record
}

func (s *Seat[S, I]) tellMatchLost() {
	s.memo.Saved = nil
	s.tell(Notice{MatchLost, "the match that you were in cannot be taken up again, so it has no winner, and a new one starts"})
}
