package p2p

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Rejoining after a crash: what each player keeps, what the survivor hands over, and how the other takes it up.

// presentMemo returns what should now be on disk.
func (s *Seat[S, I]) presentMemo() rejoin.Memo {
	present := s.memo
	if s.match != nil {
		present.Saved = s.match.keeper.Saved()
	}
	return present
}

// keepRejoinable also tells of a state that has outgrown its limit, before a rejoin needs it.
func (s *Seat[S, I]) keepRejoinable() {
	s.match.keeper.Advance()
	if err := s.match.keeper.CheckSize(s.turn.Now); err != nil {
		s.tell(Notice{StateTooLarge, fmt.Sprintf("a player could not rejoin now: %v", err)})
	}
}

// handOver is the survivor's half of a rejoin.
func (s *Seat[S, I]) handOver() *Failure {
	s.dealer.Cancel()
	if failure := s.settleAlone(); failure != nil {
		return failure
	}
	recent, err := s.match.keeper.Handover()
	if err != nil {
		return failf(StateTooLarge, "%v", err)
	}
	handover := protocol.Handover[I]{Setup: s.match.setup, Handover: recent}
	if handover.StateFollows = len(handover.Base.State) > protocol.MaxState; handover.StateFollows {
		s.transfer.Send(handover.Base.State)
		handover.Base.State = nil
	}
	s.meeting.SendReliably(&handover)
	return nil
}

// sendTransfer comes after the tick's inputs, so that they go first.
func (s *Seat[S, I]) sendTransfer() {
	bytesPerSecond := 0
	if s.meeting.ForwardsFrames(s.turn.Now) {
		// A relay drops what is beyond its allowance, inputs included.
		bytesPerSecond = s.room.Grant().BytesPerSecond() * 2 / 3
	}
	for _, frame := range s.transfer.Flush(&s.turn, bytesPerSecond) {
		s.meeting.SendFrame(s.turn.Now, frame.Data)
	}
	// A match that stands still for a transfer that is moving is not lost.
	if m := s.match; m != nil && m.progress.interrupted {
		m.progress.at = pace.Later(m.progress.at, s.transfer.Progressed())
	}
}

func (s *Seat[S, I]) hearTransferFrame(frame []byte) *Failure {
	s.transfer.HearFrame(s.turn.Now, frame)
	return nil
}

func (s *Seat[S, I]) hearHandover(handover protocol.Handover[I]) *Failure {
	// Only a guest is handed a match by one who was not in it: a host who has recovered it from the relay.
	mayHaveOne := s.in(awaitingHandover) || s.player == rollback.Guest
	if !mayHaveOne || !s.adoptRoster(handover.Setup.Roster) {
		return senseless()
	}
	s.handover = &handover
	s.move(gotHandover)
	return nil
}

// takeUpMatch goes on with the match of the other player's handover, if what was saved here bears that out.
func (s *Seat[S, I]) takeUpMatch() *Failure {
	if s.handover.StateFollows {
		return s.awaitTransfer()
	}
	setup, handover := s.handover.Setup, s.handover.Handover
	s.handover = nil
	saved := s.savedOf(setup)
	if saved == nil {
		return failf(Unvouched, "the match cannot be taken up, because this machine saved nothing of it; start a new game")
	}
	start, err := rejoin.Verify(s.cfg.Game, saved, s.player, handover)
	if err != nil {
		return failf(Unvouched, "the other player's record of the match %v, so it was not taken up; start a new game", err)
	}
	return s.resumeMatch(setup, handover, start, FromSelf)
}

// awaitTransfer completes the survivor's handover, or gives up once its state has stopped coming for as long as the survivor waits.
func (s *Seat[S, I]) awaitTransfer() *Failure {
	switch state, err := s.transfer.Take(); {
	case err != nil:
		return failf(ProtocolViolated, "the other player sent a state that cannot be read: %v", err)
	case state != nil:
		s.handover.Base.State, s.handover.StateFollows = state, false
		return s.takeUpMatch()
	case s.turn.Waited(pace.Later(s.meeting.Peer().Greeted, s.transfer.Progressed()), OutageLimit):
		return sharedFailure(Timeout)
	}
	return nil
}

// savedOf returns what this player knows of a match, or nil. A guest who crashed as the
// set-up came has saved nothing, but can compute the opening state, as for any new match.
func (s *Seat[S, I]) savedOf(setup protocol.Setup) *rejoin.Saved {
	if saved := s.memo.Saved; saved != nil && saved.MatchID == setup.ID {
		return saved
	}
	if s.player == rollback.Host {
		return nil
	}
	cfg := s.sessionConfig(setup.Match)
	opening, err := rollback.NewSession(cfg, setup.Setup)
	if err != nil {
		return nil
	}
	return rejoin.NewKeeper(cfg, opening, setup.ID).Saved()
}

func (s *Seat[S, I]) resumeMatch(setup protocol.Setup, handover rollback.Handover[I], start rollback.Snapshot, source Source) *Failure {
	s.dealer.Cancel()
	session, err := rollback.Resume(s.sessionConfig(setup.Match), handover, start, s.turn.Now)
	if err != nil {
		return failf(ProtocolViolated, "the match cannot be taken up: %v", err)
	}
	s.openMatch(setup, session, source, handover.Base)
	return nil
}

// hadPlayed reports whether this seat is a host that was in a match before a crash.
func (s *Seat[S, I]) hadPlayed() bool {
	return s.route.Resume && s.memo.Played()
}

// recall takes the relay's word about the guest's seat, as a resumed host first enters.
func (s *Seat[S, I]) recall() *Failure {
	grant := s.room.Grant()
	if grant.Seating == protocol.SeatGivenUp {
		return failf(MatchOver, "the match is over: the other player has left; start a new game")
	}
	// A memo that knows the guest also knows whether they had only met. One that
	// knows of an earlier guest outranks a relay, which may have taken them back.
	memoKnowsSeat := s.memo.Seated() || s.hadEarlierGuest()
	unknownGuest := grant.Seating == protocol.SeatHeld && !memoKnowsSeat
	if unknownGuest {
		s.memo.Match = max(s.memo.Match, s.memo.Before+1) // a first match, at the least
	}
	if !s.hadPlayed() {
		s.dealer.Prepare(s.memo.Match + 1)
	}
	return nil
}

// recovery is a host's request for the relay's copy of a match that both players have lost.
type recovery struct {
	asked      time.Time // on the present channel
	checkpoint *protocol.Checkpoint
}

// recoverMatch is for a host whose guest has lost the match too. If the relay's copy bears
// out what was saved here, it takes the match up and hands it over as a survivor would.
// Otherwise it deals a new match on the same terms.
func (s *Seat[S, I]) recoverMatch() *Failure {
	if s.awaitsCheckpoint() {
		return nil
	}
	if checkpoint, saved := s.recovery.checkpoint, s.memo.Saved; checkpoint != nil && saved != nil {
		handover := rejoin.FromRelay[I](checkpoint)
		if start, err := rejoin.Verify(s.cfg.Game, saved, s.player, handover); err == nil {
			s.seatGuest()
			setup := protocol.Setup{Match: s.memo.Match, ID: saved.MatchID, Roster: s.meeting.Roster()}
			if failure := s.resumeMatch(setup, handover, start, FromRelay); failure != nil {
				return failure
			}
			return s.handOver()
		}
	}
	s.tellMatchLost()
	s.move(gaveUpMatch)
	return nil
}

// awaitsCheckpoint asks for the relay's copy, once on each channel, and reports whether it may yet come.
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

func (s *Seat[S, I]) tellMatchLost() {
	s.memo.Saved = nil
	s.tell(Notice{MatchLost, "the match that you were in cannot be taken up again, so it has no winner, and a new one starts"})
}
