package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// meetPatience is how long a player who has entered a room waits for the other,
// who should be there already, to set up a match. The host keeps a silent
// newcomer's channel for as long.
const meetPatience = 15 * time.Second

// advanceMeeting does all that leads up to a match, and keeps the way to the peer open during one.
func (s *Seat[S, I]) advanceMeeting(now time.Time) {
	failure := s.findAddresses()
	if failure == nil {
		failure = s.route.entryFailure(&s.turn, s.room)
	}
	if failure != nil {
		s.end(failure)
		return
	}
	if s.room.Entered().IsZero() {
		return
	}
	s.noteRefusal(s.room.Refusal)
	if !s.room.Grant().Embedded {
		s.meeting.Offer(s.reach.Addrs())
	} else if s.player == rollback.Guest {
		s.meeting.Suggest(s.room.Addr())
	}
	if s.match == nil {
		s.advanceWaiting(now)
	} else {
		s.fail(s.countVotes())
	}
	if s.match == nil && s.ending == nil {
		s.fail(s.dealAhead())
		if s.meeting.Greeted() && !s.meeting.Peer().Greeting.Playing {
			s.fail(s.sendSetup())
		}
	}
}

// expectsPeer reports whether the other player should be in the room already.
func (s *Seat[S, I]) expectsPeer() bool { return s.player == rollback.Guest || s.route.Resume }

func (s *Seat[S, I]) advanceWaiting(now time.Time) {
	switch expectsPeer := s.expectsPeer(); {
	case s.rejoin.handover != nil:
		s.advanceRejoin(now)
	case expectsPeer && now.Sub(s.room.Entered()) > meetPatience:
		s.end(failf(NoAnswer, "game %s is open, but the other player does not answer; try again, or start a new game", s.route.Keys.Code))
	case !expectsPeer && s.meeting.Connected() && (now.Sub(s.meeting.Heard()) > meetPatience || s.meeting.Broken()):
		s.meeting.Disconnect()
		s.meeting.Dismiss()
	case !expectsPeer && s.room.Refusal == 0:
		if !s.room.Silent() {
			s.noteRelayBack()
			return
		}
		s.noteRelayLost(Notice{RelayUnreachable, "the relay has stopped answering; the code will work again when it is back"})
	}
}

// noteRelayLost tells the player once that the relay is lost, and noteRelayBack once that it is back.
func (s *Seat[S, I]) noteRelayLost(notice Notice) {
	if !s.relayLost {
		s.relayLost = true
		s.events.add(notice)
	}
}

func (s *Seat[S, I]) noteRelayBack() {
	if s.relayLost {
		s.relayLost = false
		s.events.add(Notice{RelayBack, "the relay is back"})
	}
}

// admitted starts afresh with the relay, which may have restarted or may see this seat at a new address.
func (s *Seat[S, I]) admitted() {
	s.reach.Refresh()
	s.dealer.AskAgain()
	if s.match != nil {
		s.match.repair.Readmitted()
	}
	s.presentRoster()
}

// hearRefusal takes a refusal that came after the seat had its place.
func (s *Seat[S, I]) hearRefusal(now time.Time, message []byte) {
	var refused protocol.Refused
	if !wire.Unmarshal(message, &refused) || s.ending != nil || refused.Why == protocol.UnknownRoom {
		return
	}
	if refused.Why == protocol.RoomTooOld {
		s.room.Leave(now)
		if s.match == nil {
			s.end(failf(RoomExpired, "%s; host again", refusalText(refused.Why)))
			return
		}
	}
	s.noteRefusal(refused.Why)
}

// noteRefusal tells the player of each kind of refusal once in a row.
func (s *Seat[S, I]) noteRefusal(why protocol.Refusal) {
	if why != 0 && why != s.refusalTold {
		s.refusalTold = why
		s.events.add(Notice{RelayRefused, refusalText(why)})
	}
}

func (s *Seat[S, I]) hearHandshake() {
	s.meeting.Greet(s.match != nil)
	s.votes.ForgetPeer()
	s.rejoin = rejoin[I]{}
}

func (s *Seat[S, I]) hearGreeting(now time.Time, message []byte) {
	g, clash := s.meeting.HearGreeting(now, message)
	if failure := s.clashFailure(clash, g); failure != nil {
		if s.match == nil && s.expectsPeer() {
			s.end(failure)
		} else {
			s.events.add(Notice{failure.Reason, "someone could not join: " + failure.Message})
		}
		return
	}
	switch {
	case s.match != nil:
		s.handOver()
	case g.Playing:
		s.room.SendReliably(protocol.Signal(protocol.KindFetch))
	case s.player == rollback.Host:
		// A host came to resume a match that the guest has lost too.
		s.dealer.Prepare(1)
	}
}

// clashFailure says why the peer cannot be played with, if there is a reason.
func (s *Seat[S, I]) clashFailure(clash meeting.Clash, theirs protocol.Greeting) *Failure {
	const who = "the other player"
	game, rules := s.cfg.Game.ID()
	switch clash {
	case meeting.OtherProtocol:
		return versionMismatch(who, "protocol", theirs.Protocol, protocol.Version)
	case meeting.Malformed:
		return failf(ProtocolViolated, "%s sent a greeting that makes no sense", who)
	case meeting.OtherGame:
		return failf(VersionMismatch, "%s is playing %q and you are playing %q", who, theirs.Game, game)
	case meeting.OtherRules:
		return versionMismatch(who, "rules", theirs.Rules, rules)
	}
	return nil
}

// adoptRoster reports whether roster names these two players.
func (s *Seat[S, I]) adoptRoster(roster protocol.Roster) bool {
	adopted := s.meeting.AdoptRoster(roster)
	if adopted {
		s.room.SetRoster(roster)
	}
	return adopted
}

// presentRoster has a host tell the relay that the guest's seat is taken for good.
func (s *Seat[S, I]) presentRoster() {
	if roster := s.meeting.Roster(); s.player == rollback.Host && roster.Full() {
		s.room.SetRoster(roster)
		s.room.SendReliably(&roster)
	}
}
