package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/placard"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func (s *Seat[S, I]) awaitEntry() *Failure {
	return s.route.entryFailure(&s.turn, s.room, protocol.Role(s.player))
}

// keepPlace tells of a relay that will not have the seat back, and keeps the
// link told of the ways to a direct path.
func (s *Seat[S, I]) keepPlace() {
	s.tellRefusal(s.room.Refusal)
	if !s.room.Grant().Embedded {
		s.meeting.Offer(s.reach.Addrs())
	} else if s.player == rollback.Guest {
		s.meeting.Suggest(s.room.Addr())
	}
}

// hearAdmitted starts afresh with the relay, which may have restarted or may see this seat at a new address.
func (s *Seat[S, I]) hearAdmitted([]byte) *Failure {
	firstTime := s.move(admitted)
	s.reach.Refresh()
	s.dealer.AskAgain()
	s.presentRoster()
	s.told.placard, s.recovery.asked = placard.Placard{}, time.Time{}
	if s.in(ticking...) {
		s.match.repair.Readmitted()
	}
	if firstTime && s.route.Resume {
		return s.recall()
	}
	return nil
}

// seatGuest has a host keep the seat for the peer.
func (s *Seat[S, I]) seatGuest() {
	if s.meeting.SeatGuest() {
		s.memo.Guest = s.meeting.PeerKey()
		s.presentRoster()
	}
}

// presentRoster has a host tell the relay who has the guest's seat.
func (s *Seat[S, I]) presentRoster() {
	if s.player != rollback.Host {
		return
	}
	s.room.SetRoster(s.meeting.Roster())
	if knowsSeat := s.memo.seated() || s.hadEarlierGuest(); knowsSeat {
		s.room.SendReliably(&protocol.Reseat{Guest: s.memo.Guest})
	}
}

// hearRefusal takes a refusal that came after the seat had its place.
func (s *Seat[S, I]) hearRefusal(refused protocol.Refused) *Failure {
	switch refused.Why {
	case protocol.TooManyBytes:
		s.overranRelay = true
	case protocol.RoomTooOld:
		if s.stays() || s.meeting.PeerOptions().Stays {
			return nil // the host's next handshake opens the room again
		}
		s.room.Leave(s.turn.Now)
		if s.in(beforeMatch...) {
			return failf(RoomExpired, "%s; host again", refusalText(refused.Why))
		}
	}
	s.tellRefusal(refused.Why)
	return nil
}

func (s *Seat[S, I]) tellRefusal(why protocol.Refusal) {
	if why == protocol.UnknownRoom {
		return // the host's next handshake opens the room again
	}
	if why != 0 && why != s.told.refusal {
		s.told.refusal = why
		s.tell(Notice{RelayRefused, refusalText(why)})
	}
}

func (s *Seat[S, I]) tellRelayLost(notice Notice) {
	if !s.told.relayLost {
		s.told.relayLost = true
		s.tell(notice)
	}
}

func (s *Seat[S, I]) tellRelayBack() {
	if s.told.relayLost {
		s.told.relayLost = false
		s.tell(Notice{RelayBack, "the relay is back"})
	}
}
